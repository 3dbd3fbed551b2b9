-- Posting lists alone: `index/terms.rs` makes the terms, and `index/keywords.rs` ranks.
CREATE VIRTUAL TABLE memories_terms USING fts5(terms, content='', columnsize=0, detail=none, tokenize=ascii);
CREATE VIRTUAL TABLE turns_terms USING fts5(terms, content='', columnsize=0, detail=none, tokenize=ascii);
INSERT INTO memories_terms (memories_terms, rank) VALUES ('secure-delete', 1);
INSERT INTO turns_terms (turns_terms, rank) VALUES ('secure-delete', 1);

-- See `index/vectors.rs`.
CREATE TABLE vectors (corpus TEXT NOT NULL, block INTEGER NOT NULL, records BLOB NOT NULL, UNIQUE (corpus, block));
CREATE TABLE vector_model (name TEXT NOT NULL);

-- A ticket is never used twice, so a vector of text that has changed meanwhile is not kept.
CREATE TABLE unembedded (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus TEXT NOT NULL,
    doc INTEGER NOT NULL,
    UNIQUE (corpus, doc)
);
