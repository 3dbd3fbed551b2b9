//! Close memories, and replacing one that no longer holds. These go by keywords; `model` has the same by meaning.

use insta::assert_snapshot;
use serde_json::json;

use super::{NOTHING, column};
use crate::support::Sandbox;

const NPM: &str = "Install packages with npm";
const PNPM: &str = "We moved from npm to pnpm";

impl Sandbox {
    fn pairs(&self, args: &[&str]) -> Vec<String> {
        let pairs = self.json(&[&["memory", "review", "--json"], args].concat());
        let pair =
            |pair: &serde_json::Value| format!("{} < {}", pair["older"]["content"], pair["newer"]["content"]);
        pairs.as_array().unwrap().iter().map(pair).collect()
    }
}

#[test]
fn storing_names_the_close_ones_and_merges_nothing() {
    let sandbox = Sandbox::new();
    let old = sandbox.remember(&[NPM]);
    sandbox.remember(&["We run the tests before we push"]);
    assert_snapshot!(sandbox.run(&["remember", PNPM]), @"
    exit: 0
    --- stdout
    Remembered as 61339ef302, for the project `~/code/app`.
    Close to 5600f7c22d (2027-01-02): Install packages with npm
    --- stderr
    hint: if one of those no longer holds, `signet memory forget ID` takes it away
    ");
    assert_eq!(sandbox.live_memories().len(), 3);

    let mut tools = sandbox.tools();
    assert_eq!(column(&tools.json("memory_store", json!({"content": PNPM}))["close"], "id"), [old.as_str()]);
    let again = tools.json("memory_store", json!({"content": PNPM, "supersedes": old}));
    assert_eq!((again.get("close"), sandbox.recalled(&["npm"])), (None, vec![PNPM.into()]));

    for number in 0..5 {
        sandbox.remember(&[&format!("Kestrel deploys need flag {number}")]);
    }
    let answer = sandbox.json(&["remember", "Kestrel deploys need no flag", "--json"]);
    assert_eq!(answer["close"].as_array().unwrap().len(), 3);
}

#[test]
fn another_projects_and_another_agents_memories_are_never_named() {
    let sandbox = Sandbox::new();
    sandbox.repository("code/other");
    sandbox.run_in("code/other", &["remember", NPM]).success();
    let private = json!({"content": "npm is slow", "agent": "reviewer", "private": true});
    sandbox.run_with(&["memory", "import", "-"], private.to_string()).success();
    assert_eq!(sandbox.json(&["remember", PNPM, "--json"])["close"], json!([]));
    assert_eq!(sandbox.pairs(&["--all-projects"]), NOTHING);
}

#[test]
fn a_replacement_takes_the_scope_and_the_pin() {
    let sandbox = Sandbox::new();
    let old = sandbox.remember(&[NPM, "--global", "--critical"]);
    assert_snapshot!(sandbox.run(&["remember", PNPM, "--supersedes", "nothing"]), @"
    exit: 1
    --- stderr
    error: there is no memory `nothing` here
    hint: `signet memory list` shows ids, and `--all-projects` reaches other projects
    ");
    assert_eq!(sandbox.live_memories(), [NPM]);
    assert_snapshot!(sandbox.run(&["remember", PNPM, "--supersedes", &old]), @"
    exit: 0
    --- stdout
    Remembered as 61339ef302, for every project. It replaces 5600f7c22d.
    ");
    assert_eq!(column(&sandbox.json(&["memory", "list", "--pinned", "--json"]), "content"), [PNPM]);
    assert!(sandbox.ok(&["remember", PNPM, "--supersedes", &old]).contains("forgotten or replaced before"));
    sandbox.ok(&["memory", "restore", &old]);
    assert_eq!(sandbox.live_memories(), [NPM, PNPM]);
}

#[test]
fn a_review_lists_each_pair_until_it_is_settled() {
    let sandbox = Sandbox::new();
    assert_snapshot!(sandbox.run(&["memory", "review"]), @"
    exit: 0
    --- stderr
    No two memories here are close.
    ");
    let texts = [
        NPM,
        "Staging listens on port 5432",
        PNPM,
        "Staging listens on port 6543",
        "Releases are cut on Tuesdays",
    ];
    let ids = texts.map(|text| sandbox.remember(&[text]));
    assert_snapshot!(sandbox.run(&["memory", "review"]), @"
    exit: 0
    --- stdout
    older c846c3f070 (2027-01-02): Staging listens on port 5432
    newer 2468a45520 (2027-01-02): Staging listens on port 6543

    older 5600f7c22d (2027-01-02): Install packages with npm
    newer 61339ef302 (2027-01-02): We moved from npm to pnpm

    --- stderr
    hint: `signet memory forget ID` drops one that no longer holds, and `signet memory review --keep ID ID` keeps both
    ");

    sandbox.ok(&["memory", "forget", &ids[1]]);
    sandbox.ok(&["memory", "review", "--keep", &ids[2], &ids[0]]);
    assert_eq!(sandbox.pairs(&[]), NOTHING);
    sandbox.ok(&["memory", "edit", &ids[2], "--content", "We moved from npm to bun"]);
    assert_eq!(sandbox.pairs(&[]), [format!("{NPM:?} < \"We moved from npm to bun\"")]);
}

#[test]
fn a_projects_notes_leave_room_for_global_preferences() {
    let sandbox = Sandbox::new();
    let old = |content: String, kind: &str| json!({"content": content, "type": kind, "created_at": "2025-01-01T00:00:00Z"});
    let mut rows = vec![old("Answer in British English".into(), "preference")];
    rows.extend(
        (0..15).map(|number| old(format!("An old global fact of some length, number {number}"), "fact")),
    );
    rows.extend((0..300).map(
        |number| json!({"content": format!("Project note {number}"), "project": sandbox.path("code/app")}),
    ));
    sandbox
        .run_with(&["memory", "import", "-"], rows.iter().map(|row| format!("{row}\n")).collect::<String>())
        .success();

    let briefing = sandbox.ok(&["prompt"]);
    let section = briefing.split("signet-memory>").nth(1).unwrap();
    assert!(section.contains("British English") && section.chars().count() < 2_800, "{section}");
    let (notes, facts) = (section.matches("Project note").count(), section.matches("global fact").count());
    assert!(notes > 3 * facts && section.contains(&format!("[{} more", 315 - notes - facts)), "{section}");
}

#[test]
fn a_small_number_in_common_makes_no_pair() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["Ward 8 has new linen"]);
    let stored = sandbox.run(&["remember", "The clinic opens at 8"]);
    assert!(!(stored.stdout + &stored.stderr).contains("Close to"));
}
