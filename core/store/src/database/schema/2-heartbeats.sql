-- How each job's last run went. A run under format 1 has no row.
CREATE TABLE heartbeat_results (job TEXT PRIMARY KEY, result TEXT NOT NULL) WITHOUT ROWID;
