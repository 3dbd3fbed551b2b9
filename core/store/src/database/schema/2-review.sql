-- Close pairs of memories of which the user keeps both, by a fingerprint of their texts. See `search/close.rs`.
CREATE TABLE settled_pairs (fingerprint INTEGER PRIMARY KEY);
