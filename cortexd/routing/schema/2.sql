CREATE TABLE session_caches (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    home TEXT NOT NULL,
    session_id TEXT NOT NULL,
    record BLOB NOT NULL, -- JSON
    UNIQUE (home, session_id)
);

CREATE TABLE cache_behaviours (
    number INTEGER PRIMARY KEY,
    home TEXT NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    record BLOB NOT NULL, -- JSON
    UNIQUE (home, provider, model)
);
