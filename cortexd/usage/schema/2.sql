CREATE TABLE usage_totals (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    home TEXT NOT NULL,
    day TEXT NOT NULL, -- In UTC
    model TEXT NOT NULL,
    effort TEXT NOT NULL,
    record BLOB NOT NULL, -- JSON
    UNIQUE (home, day, model, effort)
);
