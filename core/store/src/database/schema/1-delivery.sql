-- What each recent session has been given, for each role that it was briefed in.
CREATE TABLE live_sessions (
    id INTEGER PRIMARY KEY,
    harness TEXT NOT NULL,
    session TEXT NOT NULL,
    role TEXT NOT NULL,
    project TEXT NOT NULL,
    cwd TEXT NOT NULL,
    agent TEXT,
    state TEXT NOT NULL,
    UNIQUE (harness, session, role)
);

-- Apart from the row above, so that a prompt's small update does not rewrite a long text.
CREATE TABLE frozen_briefings (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
