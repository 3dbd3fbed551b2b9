-- See `migrate/import/ledger.rs`.
CREATE TABLE imported (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
