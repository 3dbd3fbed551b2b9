-- Who may see a row. '' stands for every project, and for every agent. See `shelf.rs`.
CREATE TABLE shelves (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    owner TEXT NOT NULL COLLATE NOCASE,
    memories INTEGER NOT NULL DEFAULT 0,
    turns INTEGER NOT NULL DEFAULT 0,
    UNIQUE (project, owner)
);

-- Times are milliseconds since 1970. `history` is JSON.
CREATE TABLE memories (
    doc INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    shelf INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    standing REAL NOT NULL,
    pinned INTEGER NOT NULL,
    importance REAL NOT NULL,
    type TEXT NOT NULL,
    tags TEXT NOT NULL,
    agent TEXT,
    who TEXT NOT NULL,
    session TEXT,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    forgotten INTEGER,
    content TEXT NOT NULL,
    history TEXT NOT NULL
);
CREATE UNIQUE INDEX memories_by_text ON memories (shelf, fingerprint) WHERE forgotten IS NULL;
CREATE INDEX memories_by_standing ON memories (shelf, pinned, standing) WHERE forgotten IS NULL;
CREATE INDEX memories_by_age ON memories (created, doc, shelf, forgotten);
CREATE INDEX memories_by_session ON memories (session) WHERE session IS NOT NULL;

-- The graph. An entity exists while something is asserted of it; `entity` and `target` are folded names.
CREATE TABLE assertions (
    fingerprint INTEGER NOT NULL UNIQUE,
    shelf INTEGER NOT NULL,
    memory TEXT,
    entity TEXT NOT NULL,
    target TEXT,
    assertion TEXT NOT NULL
);
CREATE INDEX assertions_by_entity ON assertions (entity);
CREATE INDEX assertions_by_target ON assertions (target) WHERE target IS NOT NULL;
CREATE INDEX assertions_by_memory ON assertions (memory);

-- The ids of erased memories and sessions, so that nothing brings them back unasked.
CREATE TABLE erased (id TEXT PRIMARY KEY) WITHOUT ROWID;
