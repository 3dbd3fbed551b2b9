CREATE TABLE agents (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    harness TEXT NOT NULL,
    model TEXT,
    type TEXT,
    description TEXT NOT NULL,
    appendix TEXT NOT NULL
);

-- How a hook in another process learns what `signet run` asked for.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    ticket TEXT NOT NULL UNIQUE,
    harness TEXT NOT NULL,
    project TEXT NOT NULL,
    cwd TEXT NOT NULL,
    agent TEXT,
    role TEXT NOT NULL,
    session TEXT
);

CREATE TABLE heartbeats (job TEXT PRIMARY KEY, first_seen INTEGER NOT NULL, last_run INTEGER) WITHOUT ROWID;
