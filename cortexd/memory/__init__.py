"""Is what we remember still true?

`extraction` finds the claims in an entry, `checks` judges each against an observation of the machine, `ledger` dates
the entries, and `report` puts them together. `service` runs the probes that the claims call for.
"""
