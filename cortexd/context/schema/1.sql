CREATE TABLE context_sessions (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    home TEXT NOT NULL,
    session_id TEXT NOT NULL,
    record BLOB NOT NULL, -- JSON
    UNIQUE (home, session_id)
);
