//! What the harnesses have kept by themselves: their past sessions, and Claude Code's memory.

use std::path::Path;

use crate::rig::gateway::{GROUP, Gateway, OWNER, VISITOR};
use crate::rig::{Harness, Request, Step, Terminal, User, eventually};

const BEFORE: [&str; 2] = ["Let us call the release Pomegranate.", "Noted, and a fine name it is."];
const AFTER: [&str; 2] = ["And the one after it Quince.", "Quince it shall be."];

fn import(user: &User) {
    user.ok(&["signet", "session", "import", "--yes"]);
}

#[track_caller]
fn assert_nothing_to_import(user: &User) {
    let before = user.captured();
    assert_eq!(user.ok(&["signet", "session", "import", "--dry-run"]), "");
    import(user);
    assert_eq!(user.captured(), before);
}

pub fn what_was_said_before_install_is_imported_once(harness: Harness) {
    let user = User::with_real_clock();
    user.start(harness, BEFORE[0], [Step::say(BEFORE[1])]);
    user.install();
    assert!(user.ok(&["signet", "recall", "pomegranate", "--all-projects"]).contains(BEFORE[0]));
    assert_eq!(user.captured(), [BEFORE]);
    assert_nothing_to_import(&user);

    assert!(user.resume(harness, AFTER[0], [Step::say(AFTER[1])])[0].has_message(BEFORE[1]));
    assert_eq!(user.captured(), [[BEFORE, AFTER].concat()]);
    assert_nothing_to_import(&user);
}

/// A plugin hands over only the turns that it has seen, so the import has to fit the others in, and know again
/// those that were refused.
pub fn an_import_after_a_resumed_turn_puts_the_earlier_one_first(harness: Harness) {
    let user = User::with_real_clock();
    user.start(harness, BEFORE[0], [Step::say(BEFORE[1])]);
    // Without `--yes`, install declines both the import and this grant.
    let grant = "{ plugins: { entries: { signet: { hooks: { allowConversationAccess: true } } } },";
    user.edit(".openclaw/openclaw.json", "{", grant);
    user.ok(&["signet", "install", harness.id(), "--offline"]);
    user.resume(harness, AFTER[0], [Step::say(AFTER[1])]);
    assert_eq!(user.captured(), [AFTER]);
    user.write(".agents/agent.yaml", "capture: {enabled: false}");
    user.resume(harness, "said-off-the-record", []);
    user.write(".agents/agent.yaml", "");

    import(&user);
    assert_eq!(user.captured(), [[BEFORE, AFTER].concat()]);
    assert_nothing_to_import(&user);
}

pub fn an_import_takes_the_owners_turns_alone(_: Harness) {
    let user = User::with_real_clock();
    user.edit(".openclaw/openclaw.json", r#"every: "0m""#, r#"every: "24h", target: "last""#);
    let gateway = Gateway::run(&user);
    gateway.message(OWNER, OWNER, "owner-first", []);
    gateway.message(VISITOR, VISITOR, "visitor-asks", []);
    gateway.message(OWNER, GROUP, "said-in-a-group", []);

    user.model.script([Step::say("web-reply")]);
    gateway.web_chat("from-the-web-chat");
    user.model.wait_for(|request| request.has("from-the-web-chat"));
    gateway.message(OWNER, OWNER, "owner-again", []);

    user.model.script([Step::say("heartbeat-reply")]);
    user.ok(&["openclaw", "system", "event", "--text", "wake-up", "--mode", "now"]);
    user.model.wait_for(|request| request.has("wake-up"));
    assert!(gateway.message(OWNER, OWNER, "owner-last", [])[0].has("heartbeat-reply"));

    import(&user);
    let owners = [
        ["owner-first", "Reply1"],
        ["from-the-web-chat", "web-reply"],
        ["owner-again", "Reply4"],
        ["owner-last", "Reply5"],
    ];
    assert_eq!(user.captured(), [owners.concat()]);
}

pub fn a_session_copied_from_claude_code_is_not_doubled(_: Harness) {
    let user = User::with_real_clock();
    user.start(Harness::ClaudeCode, BEFORE[0], [Step::say(BEFORE[1])]);
    user.install();

    user.model.script([Step::say(AFTER[1])]);
    let terminal = Terminal::run(&user, &["omp", "--from-claude"]);
    terminal.wait_for("Enter select");
    terminal.press("Enter");
    terminal.wait_for(BEFORE[1]);
    terminal.submit(AFTER[0]);
    assert!(user.model.wait_for(|request| request.has(AFTER[0])).has_message(BEFORE[1]));
    eventually("the turn is captured", || user.files_under(".agents/sessions").contains(AFTER[1]));
    assert_eq!(user.captured(), [AFTER, BEFORE]);
    assert_nothing_to_import(&user);
}

pub fn its_own_memory_reaches_codex_from_any_folder_of_the_repository(harness: Harness) {
    let user = User::with_real_clock();
    user.let_git_commit();
    user.ok(&["git", "commit", "--allow-empty", "--message", "Start"]);
    user.ok(&["git", "worktree", "add", "../side"]);
    user.write("code/app/src/lib.rs", "");
    user.install();

    let notes = [
        ("code/app", "The staging database listens on port 6543."),
        ("code/app/src", "Deployments to the kestrel cluster need the canary flag."),
        ("code/side", "Releases are cut on Thursdays."),
    ];
    for (number, (folder, fact)) in notes.iter().enumerate() {
        let turn = |script: Vec<Step>| {
            user.model.script(script);
            let mut command = user.command(&["claude", "--print", "note-it-down"]);
            command.current_dir(user.path(folder));
            user.finish(command, "");
            user.model.requests().remove(0)
        };
        let first = turn(Vec::new());
        let file = memory_folder_in(&first, &user.home).join(format!("note-{number}.md"));
        let note = format!("---\nname: note-{number}\ndescription: A note\ntype: project\n---\n\n{fact}\n");
        turn(vec![harness.write_file(&file, &note)]);
        assert!(file.is_file(), "{}", user.model.requests()[1].tool_result());
    }

    let in_codex = &user.start(Harness::Codex, "carry-on", [])[0];
    let in_claude = &user.start(harness, "carry-on", [])[0];
    for (_, fact) in notes {
        in_codex.assert_count(fact, 1);
        in_claude.assert_count(fact, 0);
    }
}

/// Where Claude Code tells its model to keep its memory.
fn memory_folder_in<'a>(request: &'a Request, home: &Path) -> &'a Path {
    let quoted = request.texts().into_iter().flat_map(|text| text.split('`'));
    let mut folders = quoted.map(Path::new).filter(|path| path.starts_with(home));
    folders.find(|path| path.ends_with("memory")).expect("the request names no memory folder")
}
