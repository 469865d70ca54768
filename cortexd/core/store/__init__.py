"""cortexd's own state, in one SQLite file. Each module here owns its tables."""
