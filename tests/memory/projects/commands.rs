//! `signet project`, and moving one memory.

use insta::assert_snapshot;
use serde_json::json;

use crate::memory::NOTHING;
use crate::support::Sandbox;

/// With each project's id, which comes from its path, as its place in the list.
fn portable(sandbox: &Sandbox, output: impl ToString) -> String {
    let ids = super::column(&sandbox.json(&["project", "list", "--json"]), "id");
    let mut output = sandbox.portable(&output.to_string());
    for (place, id) in ids.iter().enumerate() {
        output = output.replace(id, &format!("[ID {place}]  "));
    }
    output
}

#[test]
fn list_shows_folders_and_counts_and_doctor_notes_what_is_gone() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; origin a $SHOP; clone a b $SHOP; mkdir notes");
    for folder in ["a", "b", "notes"] {
        sandbox.mark(folder);
    }
    sandbox.speak_in("b", "s");
    sandbox.sh("mv a shop; rmdir notes");
    assert_eq!(sandbox.seen_from("shop"), "a b");
    assert_snapshot!(portable(&sandbox, sandbox.run(&["project", "list"])), @"
    exit: 0
    --- stdout
    ID        MEMORIES  SESSIONS  FOLDERS         ORIGIN
    [ID 0]    2         1         ~/shop          example.com/acme/shop
                                  ~/b (joined)
                                  ~/a (gone)
    [ID 1]    1         0         ~/notes (gone)
    ");
    let report = portable(&sandbox, sandbox.run(&["doctor"]));
    let notes: Vec<_> = report.lines().filter(|line| line.contains("project")).collect();
    assert_snapshot!(notes.join("\n"), @"note: store: the project `~/notes` has 1 memory and 0 sessions, but its folder is gone, is on another machine, or has become another project (signet project merge [ID 1]   FOLDER)");
}

#[test]
fn a_merge_keeps_all_and_doubles_nothing() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir old");
    sandbox.mark("old");
    sandbox.run_in("old", &["remember", "both", "--critical", "--tags", "kept"]).success();
    sandbox.speak_in("old", "pomegranate");
    sandbox.sh("mv old new");
    sandbox.run_in("new", &["remember", "both"]).success();
    sandbox.speak_in("new", "later");

    assert_snapshot!(sandbox.run(&["project", "merge", "~/old", "~/new"]), @"
    exit: 1
    --- stderr
    `~/old` holds 2 memories and 1 session. A merge cannot be undone.
    error: nothing was changed, since that needs your consent
    hint: answer at a terminal, or add `--yes`
    ");
    assert_eq!(sandbox.seen_from("new"), "both");
    assert_snapshot!(sandbox.ok(&["project", "merge", "~/old", "~/new", "--yes"]), @"Merged `~/old`, with 2 memories and 1 session, into `~/new`.");
    assert_snapshot!(sandbox.ok(&["project", "merge", "~/old", "~/new", "--yes"]), @"Both are the project `~/new` already.");

    assert_eq!([sandbox.seen_from("new"), sandbox.sessions_in("new")], ["both old", "later pomegranate"]);
    let pins = sandbox.json(&["memory", "list", "--pinned", "--json", "--project", "~/new"]);
    assert_eq!(pins[0]["tags"], json!(["kept"]));
    sandbox.speak_in("new", "pomegranate");
    assert_eq!(sandbox.recalled(&["pomegranate", "--project", "~/new"]), ["pomegranate"]);
    assert_eq!(sandbox.turns("pomegranate"), ["pomegranate"]);
    let files = sandbox.files_holding("> pomegranate");
    assert!(files.len() == 1 && files[0].starts_with(".agents/sessions/new-"), "{files:?}");
}

#[test]
fn an_id_names_a_project_whose_folder_another_has_taken() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a");
    sandbox.mark("a");
    let id = sandbox.json(&["project", "list", "--json"])[0]["id"].as_str().unwrap().to_owned();
    sandbox.sh("rm -rf a/.git; repo a another");
    assert_eq!(sandbox.seen_from("a"), "");
    sandbox.ok(&["project", "merge", &id, "~/a", "--yes"]);
    assert_eq!(sandbox.seen_from("a"), "a");
}

#[test]
fn forget_shows_what_goes_and_leaves_no_copy() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; repo b");
    sandbox.mark("b");
    sandbox.run_in("a", &["remember", "confidential memory"]).success();
    let said = json!([{"by": "user", "text": "confidential turn", "at": 1}]);
    let session = json!({"session_id": "s", "cwd": sandbox.path("a"), "said": said});
    sandbox.hook("session-start", session.clone());
    sandbox.hook("session-end", session.clone());
    sandbox.take_snapshot();
    sandbox.ok(&["store", "backup", "~/backup.db"]);

    assert_snapshot!(sandbox.run_in("a", &["project", "forget", "mistyped", "--yes"]), @"
    exit: 1
    --- stderr
    error: `mistyped` is not the folder or the id of a project
    hint: `signet project list` shows them
    ");
    assert_snapshot!(sandbox.run(&["project", "forget", "~/a"]), @"
    exit: 1
    --- stderr
    This erases 1 memory and 1 session, from ~/a.
    error: nothing was changed, since that needs your consent
    hint: answer at a terminal, or add `--yes`
    ");
    assert_snapshot!(sandbox.run(&["project", "forget", "~/a", "--yes"]), @"
    exit: 0
    --- stdout
    Erased the project `~/a`.
    --- stderr
    This erases 1 memory and 1 session, from ~/a.
    ");
    assert!(!sandbox.ok(&["project", "list"]).contains("~/a"));
    sandbox.hook("session-end", session);
    assert_eq!(sandbox.files_holding("confidential"), ["backup.db"]);
    sandbox.ok(&["store", "restore", "~/backup.db", "--yes"]);
    assert_eq!(sandbox.recalled(&["confidential", "--all-projects"]), NOTHING);
    assert_eq!(sandbox.seen_from("b"), "b");
}

#[test]
fn edit_moves_a_memory_between_a_project_and_the_global_ones() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo b");
    let id = sandbox.remember(&["kestrel"]);
    let places = || [sandbox.seen_from("code/app"), sandbox.seen_from("b")];
    sandbox.ok(&["memory", "edit", &id, "--global"]);
    assert_eq!(places(), ["kestrel", "kestrel"]);
    assert!(sandbox.read(".agents/MEMORY.md").contains("kestrel"));
    assert_snapshot!(sandbox.run_in(".", &["memory", "edit", &id, "--local"]), @"
    exit: 1
    --- stderr
    error: `~` is no project
    hint: name a project's folder with `--project`
    ");
    sandbox.ok(&["memory", "edit", &id, "--local", "--project", "~/b"]);
    assert_eq!(places(), ["", "kestrel"]);
    assert_eq!(sandbox.recalled(&["kestrel", "--project", "~/b"]), ["kestrel"]);
    assert_eq!(sandbox.files_holding("- kestrel"), NOTHING);
}

#[test]
fn a_folder_never_names_the_repository_around_it() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p work/a work/docs");
    sandbox.mark("work");
    sandbox.mark("work/a");
    sandbox.sh("repo work");
    assert_snapshot!(sandbox.run(&["project", "forget", "~/work/docs", "--yes"]), @"
    exit: 1
    --- stderr
    error: `~/work/docs` is only a part of the project `~/work`
    hint: name the project by its own folder
    ");
    sandbox.ok(&["project", "forget", "~/work/a", "--yes"]);
    assert_eq!(sandbox.seen_from("work/a"), "work");
    sandbox.ok(&["project", "forget", "~/work", "--yes"]);
    assert_snapshot!(sandbox.run(&["project", "forget", "~/work", "--yes"]), @"
    exit: 1
    --- stderr
    error: nothing is stored for `~/work`
    hint: `signet project list` shows the projects
    ");
}

#[test]
fn a_restore_undoes_a_merge_and_a_later_erasure_finds_every_file() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; repo b");
    for folder in ["a", "b"] {
        sandbox.run_in(folder, &["remember", "same"]).success();
    }
    sandbox.speak_in("a", "confidential");
    sandbox.ok(&["store", "backup", "~/backup.db"]);
    sandbox.ok(&["project", "merge", "~/a", "~/b", "--yes"]);
    sandbox.ok(&["store", "restore", "~/backup.db", "--yes"]);
    assert_eq!([sandbox.seen_from("a"), sandbox.seen_from("b")], ["same", "same"]);
    let report = sandbox.ok(&["project", "forget", "~/a", "--yes"]);
    assert!(report.contains("copies of its text remain") && report.contains("replaced.db"), "{report}");
    sandbox.sh("rm -r backup.db .agents/.signet/replaced");
    assert_eq!(sandbox.files_holding("confidential"), NOTHING);
}

#[test]
fn a_running_session_of_an_erased_project_goes_to_no_other() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a");
    sandbox.hook("session-start", json!({"session_id": "running", "cwd": sandbox.path("a")}));
    sandbox.mark("a");
    sandbox.sh("mv a b; repo a another");
    sandbox.ok(&["project", "forget", "~/b", "--yes"]);
    sandbox.mark("a");
    sandbox.speak_in("b", "running");
    assert_eq!([sandbox.sessions_in("a"), sandbox.sessions_in("b")], ["", "running"]);
}

#[test]
fn a_project_takes_in_any_number_of_others() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["remember", "The first"]);
    for number in 0..70 {
        let folder =
            sandbox.write(&format!("spare-{number}/file"), "").parent().unwrap().display().to_string();
        let note = sandbox.write("note.jsonl", format!(r#"{{"content": "Note {number}"}}"#));
        sandbox.ok(&["memory", "import", note.to_str().unwrap(), "--project", &folder]);
        sandbox.ok(&["project", "merge", &folder, ".", "--yes"]);
    }
    assert_eq!(sandbox.json(&["project", "list", "--json"])[0]["memories"], 71);
}
