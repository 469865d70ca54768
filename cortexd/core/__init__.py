"""What every feature stands on: dispatch, freshness, files, SQLite, the journal and health. It knows no feature."""
