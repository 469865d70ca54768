CREATE TABLE trust (
    digest TEXT PRIMARY KEY, -- SHA-256 of the decoded text
    path TEXT NOT NULL, -- Where it was at the time. Trust does not depend on it.
    granted_at TEXT NOT NULL -- RFC 3339
);
