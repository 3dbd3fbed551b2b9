-- Made when a folder is first joined, so that a store which never syncs pays nothing. A repair drops them, and
-- the next sync starts anew from the folder.

-- All that this machine knows, as it stands in its files. `project` is the local one, or ''.
CREATE TABLE sync_records (
    key TEXT NOT NULL UNIQUE,
    part TEXT NOT NULL,
    project TEXT NOT NULL,
    -- For a memory: the one with the same text that stands for it here.
    folded_into TEXT,
    -- For a session: whether it was captured elsewhere.
    is_foreign INTEGER NOT NULL,
    record TEXT NOT NULL,
    -- A part's records lie together, since they are read together.
    PRIMARY KEY (part, key)
) WITHOUT ROWID;
CREATE INDEX sync_records_by_fold ON sync_records (folded_into) WHERE folded_into NOT NULL;

-- Each part's file, and how often the part has changed since that was written.
CREATE TABLE sync_parts (part TEXT NOT NULL UNIQUE, file TEXT, changes INTEGER NOT NULL);
-- The files that have been taken in. A name stands for its contents.
CREATE TABLE sync_files (name TEXT NOT NULL UNIQUE);
CREATE TABLE sync_machines (id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, listing INTEGER NOT NULL, heard INTEGER NOT NULL);
CREATE TABLE sync_settings (fingerprint INTEGER NOT NULL);
-- The pins that have arrived, and how the user has yet to be told of each.
CREATE TABLE sync_pins (id TEXT NOT NULL, channel TEXT NOT NULL, UNIQUE (channel, id));

-- What has changed here, and is not yet in `sync_records`.
CREATE TABLE sync_changes (kind TEXT NOT NULL, id TEXT NOT NULL, UNIQUE (kind, id));
CREATE TRIGGER sync_memory_saved AFTER INSERT ON memories BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('memory', NEW.id); END;
CREATE TRIGGER sync_memory_gone AFTER DELETE ON memories BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('memory', OLD.id); END;
CREATE TRIGGER sync_asserted AFTER INSERT ON assertions BEGIN
    INSERT OR IGNORE INTO sync_changes VALUES (iif(NEW.memory IS NULL, 'fact', 'memory'), coalesce(NEW.memory, NEW.fingerprint));
END;
CREATE TRIGGER sync_erased AFTER INSERT ON erased BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('erased', NEW.id); END;
CREATE TRIGGER sync_session_saved AFTER INSERT ON sessions BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('session', NEW.id); END;
CREATE TRIGGER sync_agent_added AFTER INSERT ON agents BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('agent', lower(NEW.name)); END;
CREATE TRIGGER sync_agent_set AFTER UPDATE ON agents BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('agent', lower(NEW.name)); END;
CREATE TRIGGER sync_agent_gone AFTER DELETE ON agents BEGIN INSERT OR IGNORE INTO sync_changes VALUES ('agent', lower(OLD.name)); END;

-- The last step of a merge. The records that have no memory here to move with go to the project that stays.
CREATE TRIGGER sync_projects_merged AFTER UPDATE OF project ON checkouts
WHEN NEW.project != OLD.project AND OLD.project NOT IN (SELECT project FROM shelves) BEGIN
    UPDATE sync_records SET project = NEW.project
    WHERE project = OLD.project AND key NOT IN (SELECT 'memory ' || id FROM memories);
END;

INSERT INTO sync_changes
SELECT 'memory', id FROM memories UNION ALL SELECT 'fact', fingerprint FROM assertions WHERE memory IS NULL
UNION ALL SELECT 'erased', id FROM erased UNION ALL SELECT 'session', id FROM sessions
UNION ALL SELECT 'agent', lower(name) FROM agents;
