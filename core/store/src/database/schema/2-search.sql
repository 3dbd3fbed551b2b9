-- Which turns are commands and edits. See `index/work.rs`. Format 1 has none.
CREATE TABLE work_turns (block INTEGER PRIMARY KEY, places INTEGER NOT NULL);

-- The terms of the keyword index, in order. These tables store nothing.
CREATE VIRTUAL TABLE memories_vocabulary USING fts5vocab(memories_terms, row);
CREATE VIRTUAL TABLE turns_vocabulary USING fts5vocab(turns_terms, row);
