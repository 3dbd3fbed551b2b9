-- A session's turns are numbered on from its own `doc`, so they lie together and in order.
CREATE TABLE sessions (
    doc INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    shelf INTEGER NOT NULL,
    harness TEXT NOT NULL,
    key TEXT NOT NULL,
    agent TEXT,
    started INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    turns INTEGER NOT NULL DEFAULT 0,
    asked TEXT NOT NULL DEFAULT '',
    outcome TEXT NOT NULL DEFAULT '',
    -- JSON: how far the harness's transcript has been read, and ours written.
    progress TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX sessions_by_shelf ON sessions (shelf, ended);
CREATE INDEX sessions_to_expire ON sessions (ended) WHERE turns > 0;

CREATE TABLE turns (doc INTEGER PRIMARY KEY, kind TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX summaries ON turns (doc) WHERE kind IN ('compaction', 'summary');

CREATE TABLE lineage (child TEXT, parent TEXT, relation TEXT NOT NULL, PRIMARY KEY (child, parent)) WITHOUT ROWID;
CREATE INDEX lineage_by_parent ON lineage (parent);

-- Fingerprints of the entries captured so far. They outlive their turns, which therefore never return.
CREATE TABLE captured (fingerprint INTEGER PRIMARY KEY);
