"""cortexd's own state, in one SQLite file. Each module here owns its tables."""

from cortexd.system.store.database import Store, StoreError

__all__ = ["Store", "StoreError"]
