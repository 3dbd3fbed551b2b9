//! Claude Code's own memory, as the other harnesses get it.

use std::time::{Duration, UNIX_EPOCH};

use insta::assert_snapshot;
use serde_json::json;

use crate::memory::transcript::Claude;
use crate::memory::{NOTHING, STORE, column, eventually};
use crate::support::Sandbox;

const NOTE: &str = "---\r\nname: deploys\r\nmetadata:\r\n  type: feedback\r\n---\r\n\r\nDeploys to kestrel need the canary flag.\r\n";

impl Sandbox {
    /// Writes a file of the memory that Claude Code keeps for a folder in which it has run.
    pub(in crate::memory) fn own_note(&self, folder: &str, name: &str, text: &str) -> std::path::PathBuf {
        let folder = self.path(folder).display().to_string();
        let mut state: serde_json::Value =
            serde_json::from_slice(&fs_err::read(self.path(".claude.json")).unwrap_or_default())
                .unwrap_or_default();
        state["projects"][&folder] = json!({});
        self.write(".claude.json", state.to_string());
        let slug = folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self.write(&format!(".claude/projects/{slug}/memory/{name}"), text)
    }

    /// The memories in a new session's briefing.
    fn briefed_notes(&self, harness: &str) -> Vec<String> {
        let payload = json!({"session_id": format!("s{}", fastrand::u64(..)), "cwd": self.path("code/app")});
        let briefing =
            self.run_with(&["hook", "session-start", "-H", harness, "--json"], payload.to_string()).success();
        let briefing: serde_json::Value = serde_json::from_str(&briefing).unwrap();
        let notes =
            briefing["inject"].as_str().unwrap().lines().filter(|line| line.contains("from the memory of"));
        let mut notes: Vec<_> = notes.map(|note| note.rsplit_once(" (").unwrap().0[2..].to_owned()).collect();
        notes.sort();
        notes
    }

    fn mirrored_id(&self) -> String {
        column(&self.json(&["memory", "list", "--json"]), "id").pop().unwrap()
    }
}

#[test]
fn with_consent_the_notes_reach_every_other_harness_and_follow_their_files() {
    let sandbox = Sandbox::new();
    let note = sandbox.own_note("code/app", "deploys.md", NOTE);
    sandbox.own_note("code/app", "MEMORY.md", "# Memory\n\n- [Deploys](deploys.md) — the flag\n");
    sandbox.own_note("code/app", "team/shared.md", "Shared by the team");
    assert_eq!(sandbox.briefed_notes("codex"), NOTHING);
    assert_snapshot!(sandbox.run(&["session", "import", "--yes"]), @"
    exit: 0
    --- stdout
    HARNESS      PROJECT     SESSIONS  MEMORIES
    claude-code  ~/code/app  0         1
    --- stderr
    Mirrored 1 memory.
    Claude Code's own notes are mirrored from now on. `capture: {mirror: false}` in `agent.yaml` stops that.
    ");
    assert_eq!(sandbox.briefed_notes("codex"), ["Deploys to kestrel need the canary flag."]);
    let memory = &sandbox.json(&["memory", "list", "--json"])[0];
    assert_eq!(
        json!([memory["who"], memory["mirrored"], memory["type"]]),
        json!(["claude-code", true, "feedback"])
    );

    assert_eq!(sandbox.briefed_notes("claude-code"), NOTHING);
    let asked = json!({"prompt": "Which flag do deploys to kestrel need?"});
    assert_eq!(Claude::new(&sandbox, "s").hook("user-prompt-submit", asked.clone()), "");
    assert!(sandbox.hook("user-prompt-submit", asked).contains("canary"));
    assert_eq!(sandbox.ok(&["memory", "export"]), "");

    sandbox.own_note("code/app", "deploys.md", "Deploys use AKIAIOSFODNN7EXAMPLQ now.");
    sandbox.own_note(
        "code/app",
        "MEMORY.md",
        "# Memory\n- Tests need a database.\n- [Deploys](deploys.md)\n",
    );
    assert_snapshot!(sandbox.briefed_notes("codex").join("\n"), @"
    # Memory - Tests need a database.
    Deploys use [REDACTED] now.
    ");
    fs_err::remove_file(&note).unwrap();
    assert_eq!(sandbox.recalled(&["deploys"]), NOTHING);
    fs_err::remove_dir_all(sandbox.path(".claude/projects")).unwrap();
    let _server = sandbox.tools();
    eventually(|| sandbox.json(&["memory", "list", "--json"]) == json!([]));
}

#[test]
fn a_note_cannot_be_changed_and_stays_hidden_once_forgotten() {
    let sandbox = Sandbox::new();
    sandbox.own_note("code/app", "deploys.md", NOTE);
    sandbox.import_history(&[]);
    let id = sandbox.mirrored_id();
    for change in [&["--pin"][..], &["--content", "Other"], &["--global"]] {
        let refused = sandbox.run(&[&["memory", "edit", &id], change].concat());
        assert!(refused.stderr.contains("cannot be changed here"), "{refused}");
    }
    sandbox.ok(&["memory", "forget", &id]);
    sandbox.own_note("code/app", "deploys.md", "Deploys changed.");
    assert_eq!(sandbox.briefed_notes("codex"), NOTHING);
    for settings in ["capture: {mirror: false}", ""] {
        sandbox.write(".agents/agent.yaml", settings);
        assert_eq!(sandbox.briefed_notes("codex"), NOTHING);
    }
    sandbox.ok(&["memory", "restore", &id]);
    assert_eq!(sandbox.briefed_notes("codex"), ["Deploys changed."]);

    // The user's own copy of the words is no mirror, and outlasts it.
    sandbox.remember(&["Deploys changed."]);
    sandbox.run(&["memory", "forget", "--purge", &id]).success();
    sandbox.own_note("code/app", "deploys.md", "Deploys changed again.");
    assert_eq!(sandbox.recalled(&["deploys"]), ["Deploys changed."]);
}

#[test]
fn a_setting_or_an_exclusion_takes_the_mirror_away() {
    let sandbox = Sandbox::new();
    sandbox.own_note("code/app", "deploys.md", NOTE);
    sandbox.import_history(&[]);
    for settings in ["capture: {mirror: false}", "capture: {exclude: [~/code]}"] {
        sandbox.write(".agents/agent.yaml", settings);
        assert_eq!(sandbox.briefed_notes("codex"), NOTHING);
        sandbox.write(".agents/agent.yaml", "");
        assert_eq!(sandbox.briefed_notes("codex").len(), 1);
    }
    sandbox.write(".agents/agent.yaml", "capture: {enabled: false}");
    sandbox.own_note("code/app", "private.md", "Written while capture was off");
    assert_eq!(sandbox.briefed_notes("codex").len(), 1);
}

#[test]
fn a_folder_of_uncertain_project_and_a_note_from_off_the_record_are_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.own_note("code/a-b", "one.md", "Of one of two");
    sandbox.own_note("code/a/b", "two.md", "Of one of two");
    sandbox.write(".claude/projects/-nowhere/memory/three.md", "Of no known folder");
    let claude = Claude::new(&sandbox, "private");
    claude.is_bypassed.set(true);
    claude.turn("Remember this");
    sandbox.own_note("code/app", "four.md", "---\noriginSessionId: private\n---\nFrom off the record");
    sandbox.import_history(&[]);
    assert_eq!(sandbox.json(&["memory", "list", "--all-projects", "--json"]), json!([]));
}

#[test]
fn a_note_goes_with_its_forgotten_session_and_one_edited_off_the_record_never_comes() {
    let sandbox = Sandbox::new();
    Claude::new(&sandbox, "author").turn("Remember the flag");
    sandbox.own_note("code/app", "flag.md", "---\noriginSessionId: author\n---\nUse the flag.");
    sandbox.own_note("code/app", "other.md", "Stays.");
    sandbox.import_history(&[]);
    assert_eq!(sandbox.briefed_notes("codex"), ["Stays.", "Use the flag."]);
    sandbox.ok(&["session", "forget", "author"]);
    assert_eq!(sandbox.import_history(&[]), "There is nothing new to import.");
    assert_eq!(sandbox.briefed_notes("codex"), ["Stays."]);

    let private = Claude::new(&sandbox, "private");
    private.is_bypassed.set(true);
    private.failing_turn("Remember this");
    private.edit(&sandbox.own_note("code/app", "MEMORY.md", "- A private fact").to_string_lossy());
    private.reply("Noted.");
    assert_eq!(sandbox.briefed_notes("codex"), ["Stays."]);
}

#[test]
fn a_restore_revives_no_hidden_note_and_a_repair_brings_back_a_lost_one() {
    let sandbox = Sandbox::new();
    Claude::new(&sandbox, "s").turn("Start");
    let backup = sandbox.path("backup.db").display().to_string();
    sandbox.ok(&["store", "backup", &backup]);
    sandbox.own_note("code/app", "deploys.md", NOTE);
    sandbox.import_history(&[]);
    sandbox.ok(&["memory", "forget", &sandbox.mirrored_id()]);
    sandbox.ok(&["store", "restore", &backup, "--yes"]);
    sandbox.own_note("code/app", "other.md", "Stays.");
    assert_eq!(sandbox.briefed_notes("codex"), ["Stays."]);

    let place = "SELECT (rootpage - 1) * page_size, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'memories'";
    let store = sandbox.store();
    let (start, size): (u32, u32) = store.query_row(place, [], |row| row.try_into()).unwrap();
    store.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    drop(store);
    let mut bytes = fs_err::read(sandbox.path(STORE)).unwrap();
    bytes[start as usize..][..size as usize].fill(0xff);
    sandbox.write(STORE, bytes);
    sandbox.ok(&["store", "repair", "--yes"]);
    assert_eq!(sandbox.briefed_notes("codex"), ["Stays."]);
}

#[test]
fn a_forgotten_project_gets_only_the_notes_that_are_written_afterwards() {
    let sandbox = Sandbox::new();
    Claude::new(&sandbox, "s").turn("Start");
    sandbox.ok(&["project", "forget", ".", "--yes"]);
    for (name, time) in [("before", "2026-12-01T10:00:00Z"), ("after", "2027-01-02T09:45:00Z")] {
        let file = fs_err::File::open(sandbox.own_note("code/app", &format!("{name}.md"), name)).unwrap();
        let second = time.parse::<jiff::Timestamp>().unwrap().as_second();
        file.file().set_modified(UNIX_EPOCH + Duration::from_secs(second as u64)).unwrap();
    }
    assert_eq!(sandbox.import_history(&[]), "Mirrored 1 memory.");
    assert_eq!(sandbox.briefed_notes("codex"), ["after"]);
}
