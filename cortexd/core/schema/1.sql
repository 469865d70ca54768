CREATE TABLE journal (
    number INTEGER PRIMARY KEY,
    event TEXT NOT NULL,
    record BLOB NOT NULL -- JSON
);
