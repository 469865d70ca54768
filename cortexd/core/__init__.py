"""What all features build on: dispatch, config, freshness, files, SQLite, journal, health. It knows no feature."""
