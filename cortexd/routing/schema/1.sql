CREATE TABLE conversations (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    home TEXT NOT NULL,
    session_id TEXT NOT NULL,
    record BLOB NOT NULL, -- JSON
    UNIQUE (home, session_id)
);

CREATE TABLE route_records (
    number INTEGER PRIMARY KEY,
    home TEXT NOT NULL,
    record BLOB NOT NULL -- JSON, as a row of the audit
);
