"""Is what we remember still true?

`extraction` finds the claims in an entry, `checks` judges each against an observation of the machine, `ledger` dates
the entries, and `report` puts them together. Import those modules by name: this one stays empty so that it is cheap.
"""
