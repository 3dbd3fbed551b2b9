//! Workspaces as the TypeScript Signet leaves them.

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::Sandbox;

/// The value of the secret `API_KEY`.
pub const OLD_SECRET: &str = "q7Zk2LmX";

const VAULT: &str = r#"{"version": 1, "secrets": {
    "API_KEY": {"ciphertext": "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXP8yVeg9hFtNyL90t8XurSGfMkL5yGCmw"},
    "ELSEWHERE": {"ciphertext": "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="}}}"#;

impl Sandbox {
    /// Runs `sql` on an old database, where `APP` is the project's folder. What it writes stays in the
    /// write-ahead log, as when the daemon has stopped.
    pub fn old_store(&self, path: &str, sql: &str) {
        fs_err::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        let db = Connection::open(self.path(path)).unwrap();
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        let app = self.path("code/app").to_str().unwrap().replace('\'', "''");
        db.execute_batch(&format!("PRAGMA journal_mode = WAL; {}", sql.replace("APP", &app))).unwrap();
        drop(db);
        fs_err::remove_file(self.path(format!("{path}-shm"))).unwrap();
    }

    /// A workspace of release 0.58.
    pub fn old_workspace(&self) {
        self.old_store(".agents/memory/memories.db", include_str!("../fixtures/old-store.sql"));
        self.write(".agents/.secrets/secrets.enc", VAULT);
        self.write(".agents/.secrets/.machine-id", "0123456789abcdef0123456789abcdef\n");
        self.write(
            ".agents/MEMORY.md",
            "<!-- generated 2026-03-01 10:00 -->\n\n# Working Memory\n\nStale.\n",
        );
        self.write(".agents/AGENTS.md", "Mine.\n<!-- SIGNET:START -->\nOld.\n<!-- SIGNET:END -->\n");
        self.write(
            ".agents/agent.yaml",
            "version: 1\nmemory: {database: memory/memories.db}\nembedding: {provider: ollama}\n",
        );
        self.write(".agents/skills/recall/SKILL.md", "---\nname: recall\nbuiltin: true\n---\n");
        self.write(".agents/skills/onboarding/SKILL.md", "---\nname: onboarding\n---\nThe user's own.");
        self.write(
            ".agents/memory/2026-02-01-fonts.md",
            "# 2026-02-01 Session Notes\n\nWe chose a serif typeface.",
        );
        self.write(".agents/memory/2026-02-02-diary.md", "# My diary\n\nNot a session.");
    }
}
