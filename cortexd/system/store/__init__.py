"""cortexd's own state, in one SQLite file. Each module here owns its tables."""

from cortexd.system.store.database import Store, StoreError, decoded

__all__ = ["Store", "StoreError", "decoded"]
