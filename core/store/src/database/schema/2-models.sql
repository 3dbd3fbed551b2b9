-- The embedding models that have vectors here. See `index/models.rs`.
CREATE TABLE models (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    fingerprint TEXT UNIQUE,
    has_caught_up INTEGER NOT NULL,
    used INTEGER
);

-- Format 1 had one model, and knew it by name alone.
INSERT INTO models (number, name, has_caught_up) SELECT 0, name, TRUE FROM vector_model LIMIT 1;
DROP TABLE vector_model;

-- See `index/sketches.rs`. The columns are in another order than those of `vectors`, so a repair can tell their pages apart.
CREATE TABLE sketches (block INTEGER NOT NULL, corpus TEXT NOT NULL, signs BLOB NOT NULL, UNIQUE (corpus, block));
