//! Which project a past session belongs to.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::DECEMBER;
use crate::support::Sandbox;

impl Sandbox {
    fn thread_in(&self, folder: &str, thread: &str, git: Value) {
        let rollout = self.codex_rollout(folder, thread, json!({"git": git}), DECEMBER, &[thread]);
        self.write(&format!(".codex/sessions/{thread}.jsonl"), rollout);
    }

    /// A session of Claude Code, which names no repository, from a month ago.
    fn old_session_in(&self, folder: &str, session: &str) {
        let file = std::fs::File::open(self.claude_session(folder, session, DECEMBER, &[session])).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(30 * 86_400)).unwrap();
    }

    fn keys_in(&self, folder: &str) -> String {
        let listed = self.run_in(folder, &["session", "list", "--json"]).success();
        let mut keys = crate::memory::column(&serde_json::from_str(&listed).unwrap(), "key");
        keys.sort();
        keys.join(" ")
    }
}

#[test]
fn a_remote_or_a_commit_tells_an_earlier_repository_from_todays() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo work; origin work $SHOP; git -C work rev-parse HEAD > head; repo blog; origin blog git@example.com:acme/blog.git");
    let (head, unknown) = (sandbox.read("head").trim().to_owned(), "f".repeat(40));
    sandbox.thread_in(
        "work",
        "same",
        json!({"repository_url": "https://example.com/acme/shop", "commit_hash": unknown}),
    );
    sandbox.thread_in(
        "work",
        "renamed",
        json!({"repository_url": "git@example.com:old/shop.git", "commit_hash": head}),
    );
    sandbox.thread_in("gone/worktree", "gone", json!({"repository_url": "git@example.com:acme/shop.git"}));
    sandbox.thread_in(
        "work",
        "moved",
        json!({"repository_url": "git@example.com:acme/blog.git", "commit_hash": unknown}),
    );
    sandbox.thread_in(
        "work",
        "client",
        json!({"repository_url": "git@example.com:client/site.git", "commit_hash": unknown}),
    );
    sandbox.thread_in("work", "local", json!({"commit_hash": unknown}));
    sandbox.run_in("blog", &["remember", "Known"]).success();
    sandbox.run_in("work", &["remember", "Known"]).success();

    assert!(sandbox.ok(&["session", "import", "--dry-run"]).contains("~/work (an earlier repository)"));
    sandbox.import_history(&[]);
    assert_eq!(
        (sandbox.keys_in("work"), sandbox.keys_in("blog")),
        ("gone renamed same".into(), "moved".into())
    );
    sandbox.sh("repo site; origin site git@example.com:client/site.git");
    assert_eq!(sandbox.keys_in("site"), "client");
    assert_eq!(sandbox.turns("local"), ["local"]);
}

#[test]
fn a_first_import_tells_them_apart_with_no_store() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo work; origin work $SHOP");
    sandbox.thread_in("work", "shop", json!({"repository_url": "git@example.com:acme/shop.git"}));
    sandbox.thread_in("work", "client", json!({"repository_url": "git@example.com:client/site.git"}));
    sandbox.thread_in("gone", "worktree", json!({"repository_url": "git@example.com:acme/shop.git"}));
    sandbox.import_history(&[]);
    assert_eq!(sandbox.keys_in("work"), "shop worktree");
}

#[test]
fn without_either_a_repository_that_is_younger_than_the_session_is_another() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo new; export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z; repo cloned-again");
    sandbox.old_session_in("new", "earlier");
    sandbox.old_session_in("cloned-again", "same");
    sandbox.claude_session("new", "today", DECEMBER, &["today"]);
    sandbox.import_history(&[]);
    assert_eq!((sandbox.keys_in("new"), sandbox.keys_in("cloned-again")), ("today".into(), "same".into()));
    assert_eq!(sandbox.turns("earlier"), ["earlier"]);
}
