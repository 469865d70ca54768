"""Is what we remember still true?

`extraction` finds the claims in an entry, `checks` judges each against an observation of the machine, `ledger` dates
the entries, and `report` puts them together. Import those modules by name, so that importing this one stays cheap.
"""

from msgspec import Struct


class MemorySettings(Struct, frozen=True):
    automatic_checkpoints: bool = True
