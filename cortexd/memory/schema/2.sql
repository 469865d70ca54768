-- From this format on, a record in `ledgers` also holds each entry's links. An older record gains them at its next check.
CREATE TABLE memory_reminders (
    number INTEGER PRIMARY KEY, -- Rises with each save, so the lowest was used longest ago.
    home TEXT NOT NULL UNIQUE,
    at REAL NOT NULL, -- When the agent was last told, unasked, of memories that no longer hold.
    session TEXT -- A hash of the session that was told.
);
