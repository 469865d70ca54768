CREATE TABLE ledgers (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    home TEXT NOT NULL UNIQUE,
    record BLOB NOT NULL -- JSON
);
