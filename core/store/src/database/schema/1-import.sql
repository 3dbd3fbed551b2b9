-- See `imported.rs`.
CREATE TABLE imported (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
