-- A project is the rows that share its id. See `project.rs`.
CREATE TABLE checkouts (
    number INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    folder TEXT NOT NULL,
    git_dir TEXT,
    is_former INTEGER NOT NULL DEFAULT 0,
    root_commit TEXT,
    origin TEXT,
    disk_id TEXT,
    stamp TEXT NOT NULL DEFAULT '',
    examined TEXT NOT NULL DEFAULT 'never',
    arrival TEXT NOT NULL DEFAULT 'founded',
    -- A fingerprint of the excluded folders that have been searched for a clone of it, and held none.
    searched INTEGER
);
CREATE INDEX checkouts_by_project ON checkouts (project, is_former);
CREATE INDEX checkouts_by_folder ON checkouts (folder);

-- With the folder by which each one's project is shown.
CREATE VIEW placed_shelves AS SELECT id, project, owner, coalesce(
    (SELECT folder FROM checkouts WHERE checkouts.project = shelves.project ORDER BY is_former, number LIMIT 1), project
) AS folder FROM shelves;

-- In format 1 a project was its folder.
INSERT INTO checkouts (project, folder)
SELECT project, project FROM shelves WHERE project != '' GROUP BY project ORDER BY min(id);
