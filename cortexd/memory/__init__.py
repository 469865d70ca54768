"""Is what we remember still true?

`extraction` reads the claims in an entry, and `linking` looks its names up among the things that exist. `assessment`
judges both against the machine and keeps what held as `links`, in the `ledger`. `archive`, `refusals` and `tidy` make
room. `service` runs the probes and changes the files.
"""
