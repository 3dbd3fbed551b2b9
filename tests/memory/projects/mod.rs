//! Which project a folder is, with real git.

mod commands;
mod following;
mod identity;

use std::process::Command;

use serde_json::{Value, json};

use super::column;
use crate::support::{Output, Sandbox};

const SHOP: &str = "git@example.com:acme/shop.git";

/// The test's own tools, where a script runs in the home folder.
const SHELL_FUNCTIONS: &str = r#"
set -e
commit() { git -C "$1" commit -q --allow-empty -m "${2:-$1}"; }
repo() { git init -q -b main "$1"; commit "$1" "${2:-$1}"; }
origin() { git -C "$1" remote remove origin 2>/dev/null || true; git -C "$1" remote add origin "$2"; }
clone() { git clone -q $4 "file://$HOME/$1" "$2"; origin "$2" "$3"; }
"#;

impl Sandbox {
    #[track_caller]
    pub(super) fn sh(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("{SHELL_FUNCTIONS}{script}")).current_dir(&self.home).env_clear();
        shell.env("HOME", &self.home).env("PATH", "/usr/bin:/bin").env("SHOP", SHOP);
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        self.finish(shell, "").success();
    }

    pub(super) fn run_in(&self, folder: &str, args: &[&str]) -> Output {
        let mut command = self.command(args);
        command.current_dir(self.path(folder));
        self.finish(command, "")
    }

    /// Stores the folder's own name there as a memory.
    #[track_caller]
    fn mark(&self, folder: &str) {
        self.run_in(folder, &["remember", folder]).success();
    }

    /// The memories that are seen from a folder, in order and with spaces between.
    #[track_caller]
    fn seen_from(&self, folder: &str) -> String {
        let listed = self.run_in(folder, &["memory", "list", "--json"]).success();
        let mut contents = column(&serde_json::from_str(&listed).unwrap(), "content");
        contents.sort();
        contents.join(" ")
    }

    /// Format 2 only added to format 1.
    pub(super) fn go_back_to_format_1(&self) {
        self.store()
            .execute_batch(
                "DROP VIEW placed_shelves; DROP TABLE checkouts; DROP TABLE heartbeat_results; PRAGMA user_version = 1;
                 DROP TABLE work_turns; DROP TABLE memories_vocabulary; DROP TABLE turns_vocabulary;
                 DROP TABLE settled_pairs; DROP TABLE models; DROP TABLE sketches; CREATE TABLE vector_model (name TEXT NOT NULL)",
            )
            .unwrap();
    }

    /// Captures one turn, which says the session's name.
    fn speak_in(&self, folder: &str, session: &str) {
        let said = json!([{"by": "user", "text": session, "at": 1_798_880_000_000_i64}]);
        self.hook("session-end", json!({"session_id": session, "cwd": self.path(folder), "said": said}));
    }

    #[track_caller]
    pub(super) fn sessions_in(&self, folder: &str) -> String {
        let listed = self.run_in(folder, &["session", "list", "--json"]).success();
        let mut keys = column(&serde_json::from_str::<Value>(&listed).unwrap(), "key");
        keys.sort();
        keys.join(" ")
    }
}
