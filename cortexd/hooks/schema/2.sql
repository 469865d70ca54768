CREATE TABLE hook_sessions (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    session TEXT NOT NULL UNIQUE, -- A hash of its id.
    record BLOB NOT NULL -- JSON
);
