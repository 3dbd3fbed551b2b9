//! The table in `docs/projects.md`, row by row.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Sandbox;
use crate::support::system::set_mode;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Project {
    Same,
    Different,
}
use Project::{Different, Same};

/// Runs `before`, stores a memory in the folder `a`, runs `after`, and looks for the memory from `folder`.
#[track_caller]
fn check(before: &str, after: &str, folder: &str, expected: Project) {
    let sandbox = Sandbox::new();
    sandbox.sh(before);
    sandbox.mark("a");
    sandbox.sh(after);
    let briefing = sandbox.hook("session-start", json!({"session_id": "s", "cwd": sandbox.path(folder)}));
    let told = if briefing.lines().any(|line| line.starts_with("- a ")) { Same } else { Different };
    assert_eq!(told, expected, "{briefing}");
    assert_eq!(sandbox.seen_from(folder), if expected == Same { "a" } else { "" });
}

const WITH_ORIGIN: &str = "repo a; origin a $SHOP";

#[test]
fn a_renamed_or_moved_repository_is_the_same() {
    check(WITH_ORIGIN, "mv a b", "b", Same);
    check("repo a", "mkdir deep; mv a deep/b; mkdir deep/b/src", "deep/b/src", Same);
    check("git init -q a", "mv a b", "b", Same);
    check(WITH_ORIGIN, "mv a b; origin b https://example.com/new/name", "b", Same);
    // As between two disks.
    check(WITH_ORIGIN, "cp -r a b; rm -rf a", "b", Same);
}

#[test]
fn a_second_clone_joins_and_that_is_said_once() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; origin a $SHOP; clone a b https://user:hunter2@Example.com/acme/shop/");
    sandbox.mark("a");
    sandbox.hook("session-start", json!({"cwd": sandbox.path("b")}));
    assert_snapshot!(sandbox.run_in("b", &["remember", "b"]).stderr, @"The clone `~/b` joined the project `~/a`, and shares its memories and sessions.");
    assert_eq!(sandbox.run_in("b", &["memory", "list"]).stderr, "");
    assert_eq!([sandbox.seen_from("a"), sandbox.seen_from("b")], ["a b", "a b"]);
    assert_eq!(sandbox.files_holding("hunter2"), ["b/.git/config"]);
}

#[test]
fn with_no_origin_a_copy_is_the_same_only_once_the_original_has_gone() {
    check("repo a", "cp -r a b", "b", Different);
    check("repo a", "cp -r a b; rm -rf a", "b", Same);
    check("repo a", "cp -r a b; rm -rf a; repo a another", "b", Same);
}

#[test]
fn a_repository_that_grows_or_changes_stays_the_same() {
    check("repo a", "origin a $SHOP", "a", Same);
    check(WITH_ORIGIN, "origin a https://example.com/other/name", "a", Same);
    check("git init -q a", "commit a", "a", Same);
    check("mkdir a", "repo a", "a", Same);
    let rewrite = "git -C a checkout -q --orphan fresh; commit a rewritten";
    check("repo a", rewrite, "a", Same);
    check(WITH_ORIGIN, &format!("{rewrite}; clone a b $SHOP --single-branch"), "b", Same);
    check(WITH_ORIGIN, "rm -rf a; repo a rewritten; origin a $SHOP", "a", Same);
    check(WITH_ORIGIN, "rm -rf a; repo b rewritten; origin b $SHOP", "b", Same);
    check("repo a", &format!("{rewrite}; cp -r a b; rm -rf a"), "b", Same);
}

#[test]
fn what_a_repository_gains_later_is_learned() {
    for (before, later) in
        [("git init -q a", "commit a"), ("mkdir a", "repo a"), ("repo a", "origin a $SHOP")]
    {
        let sandbox = Sandbox::new();
        sandbox.sh(before);
        sandbox.mark("a");
        sandbox.sh(later);
        assert_eq!(sandbox.seen_from("a"), "a");
        sandbox.sh("cp -r a b; rm -rf a");
        assert_eq!(sandbox.seen_from("b"), "a", "{later}");
    }
    check("repo a", "origin a $SHOP; clone a b $SHOP", "b", Same);
}

#[test]
fn every_kind_of_worktree_is_the_same() {
    let add = "git -C a worktree add -q ../tree";
    let submodule = "repo lib; repo top; git -C top -c protocol.file.allow=always submodule -q add ../lib; ln -s top/lib a";
    let apart = "git init -q -b main --separate-git-dir apart a; commit a";
    let bare_layout = "repo up; git clone -q --bare up a/.bare; echo 'gitdir: ./.bare' > a/.git";
    check("repo a", add, "tree", Same);
    check(submodule, "git -C a worktree add -q \"$HOME/tree\"", "tree", Same);
    check(submodule, "", "top", Different);
    check(apart, add, "tree", Same);
    check(apart, "mv a b", "b", Same);
    check(bare_layout, "git -C a worktree add -q main", "a/main", Same);
    check(bare_layout, add, "tree", Same);
    // Seen from the worktree first.
    check(
        "git init -q -b main --separate-git-dir apart b; commit b; git -C b worktree add -q ../a",
        "",
        "b",
        Same,
    );
    check("repo up; git clone -q --bare up b.git; git -C b.git worktree add -q ../a", "", "b.git", Same);
    // Moving the repository breaks the worktree's link.
    check("repo a", &format!("{add}; mv a b"), "tree", Same);
}

#[test]
fn another_repository_at_a_used_path_is_new() {
    check(WITH_ORIGIN, "rm -rf a; repo a another", "a", Different);
    check("repo a", "rm -rf a/.git; repo a another", "a", Different);
    check("repo a", "rm -rf a; git init -q a", "a", Different);
    check("repo a", "mv a b; mkdir a", "a", Different);
    check("mkdir a", "mv a b; repo a", "a", Different);
    check("mkdir a", "mv a b; mkdir a", "a", Different);
    // As when a home is put back from a backup.
    check("mkdir a", "rmdir a; mkdir a", "a", Same);
    check(WITH_ORIGIN, "mv a b; clone b a https://example.com/other/name", "a", Different);

    let sandbox = Sandbox::new();
    sandbox.sh("repo a; repo b");
    sandbox.mark("a");
    sandbox.mark("b");
    for (seen_from_a, seen_from_b) in [("b", "a"), ("a", "b")] {
        sandbox.sh("mv a c; mv b a; mv c b");
        assert_eq!([sandbox.seen_from("a"), sandbox.seen_from("b")], [seen_from_a, seen_from_b]);
    }
}

#[test]
fn a_copied_starter_and_a_like_name_are_different() {
    check(WITH_ORIGIN, "clone a b https://example.com/acme/blog", "b", Different);
    check(WITH_ORIGIN, "clone a b https://example.com/acme/blog; rm -rf a", "b", Different);
    check(WITH_ORIGIN, "origin a https://example.com/mine/first; clone a b $SHOP", "b", Different);
    check("repo a", "repo other/a", "other/a", Different);
}

#[test]
fn a_later_clone_that_gets_an_origin_of_its_own_leaves() {
    const FORK: &str = "https://example.com/mine/shop";
    let cases = [
        (format!("origin b {FORK}"), ""),
        ("git -C b remote remove origin".into(), ""),
        (format!("origin b {FORK}; git -C a remote add fork {FORK}"), "a b"),
        (format!("origin b {FORK}; origin a {FORK}"), "a b"),
        ("git -C b remote rename origin upstream".into(), "a b"),
    ];
    for (change, seen_from_clone) in cases {
        let sandbox = Sandbox::new();
        sandbox.sh("repo a; origin a $SHOP; clone a b $SHOP");
        sandbox.mark("a");
        sandbox.mark("b");
        sandbox.sh(&change);
        assert_eq!([sandbox.seen_from("b"), sandbox.seen_from("a")], [seen_from_clone, "a b"], "{change}");
    }
}

#[test]
fn a_shallow_clone_is_judged_by_its_origin() {
    let long = "repo a; commit a second; origin a $SHOP";
    check(long, "clone a b $SHOP --depth=1", "b", Same);
    check(long, "clone a b https://example.com/acme/blog --depth=1", "b", Different);
    check("repo up; commit up second; clone up a $SHOP --depth=1", "clone up b $SHOP", "b", Same);
}

#[test]
fn an_empty_git_folder_is_no_repository() {
    check("repo a", "mkdir -p a/src/.git", "a/src", Same);
    check("repo a", "mkdir a/src; touch a/src/.git", "a/src", Same);
}

#[test]
fn a_repository_at_the_home_claims_nothing_below_it() {
    check("repo .; mkdir a b", "", "b", Different);
    check("repo .; mkdir a", "", ".", Different);
}

#[test]
fn a_plain_folder_sees_the_memories_above_it_and_never_a_siblings() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p work/a/deep work/b; repo work/code");
    for folder in ["work/a", "work", "work/b"] {
        sandbox.mark(folder);
    }
    sandbox.speak_in("work", "confidential");
    assert_eq!(sandbox.seen_from("work"), "work");
    assert_eq!(sandbox.seen_from("work/a/deep"), "work work/a");
    assert_eq!(sandbox.seen_from("work/code"), "");
    assert_eq!(sandbox.sessions_in("work/a"), "");
    assert_eq!(sandbox.run_in("work/a", &["recall", "confidential"]).success(), "");

    // Once a repository has taken them in, each still has its own.
    sandbox.sh("repo work");
    assert_eq!([sandbox.seen_from("work/a"), sandbox.seen_from("work")], ["work work/a", "work"]);
}

#[test]
fn memories_are_global_in_the_home_and_in_openclaws_workspace() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo .openclaw/workspace; mkdir chosen");
    sandbox.mark(".");
    sandbox.mark(".openclaw/workspace");
    sandbox.write(".openclaw/openclaw.json", "{agents: {defaults: {workspace: '~/chosen'}}}");
    sandbox.mark("chosen");
    assert_eq!(sandbox.seen_from("code/app"), ". .openclaw/workspace chosen");
}

/// Puts a `git` on the path that logs its calls and then runs `script`.
fn with_stand_in_for_git(sandbox: &Sandbox, script: &str, args: &[&str], folder: &str) -> String {
    let git = sandbox.write("bin/git", format!("#!/bin/sh\necho >> \"$HOME/calls\"\n{script}\n"));
    set_mode(git, 0o755);
    let mut command = sandbox.command(args);
    command.current_dir(sandbox.path(folder)).env("PATH", sandbox.path("bin"));
    sandbox.finish(command, "{}").success()
}

const START: [&str; 4] = ["hook", "session-start", "-H", "opencode"];

#[test]
fn git_is_not_asked_about_a_known_folder() {
    let sandbox = Sandbox::new();
    sandbox.sh(WITH_ORIGIN);
    sandbox.mark("a");
    sandbox.sh("commit a more; git -C a worktree add -q ../tree");
    for folder in ["a", "tree"] {
        assert!(with_stand_in_for_git(&sandbox, "exit 1", &START, folder).contains("\n- a "));
    }
    assert!(!sandbox.path("calls").exists());
}

#[test]
fn a_git_that_hangs_is_waited_for_once_and_the_path_decides() {
    let sandbox = Sandbox::new();
    sandbox.sh(WITH_ORIGIN);
    sandbox.mark("a");
    sandbox.sh("git -C a config some.setting changed");
    for _ in 0..2 {
        assert!(with_stand_in_for_git(&sandbox, "exec /bin/sleep 60", &START, "a").contains("\n- a "));
    }
    assert_eq!(sandbox.read("calls"), "\n");
}

#[test]
fn without_git_the_path_decides_until_there_is_one() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; origin a $SHOP; clone a b $SHOP; git -C a worktree add -q ../tree");
    let without_git = |folder: &str, args: &[&str]| {
        let mut command = sandbox.command(args);
        command.current_dir(sandbox.path(folder)).env("PATH", "/nowhere");
        sandbox.finish(command, "").success()
    };
    without_git("a", &["remember", "kestrel"]);
    assert!(without_git("tree", &["memory", "list"]).contains("kestrel"));
    assert!(!without_git("b", &["memory", "list"]).contains("kestrel"));
    assert_eq!(sandbox.seen_from("b"), "kestrel");
}

#[test]
fn processes_that_meet_a_new_folder_at_once_agree() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a");
    sandbox.mark("a");
    sandbox.sh("rm -rf a; repo a another");
    std::thread::scope(|scope| {
        for text in ["1", "2", "3", "4", "5", "6"] {
            let sandbox = &sandbox;
            scope.spawn(move || sandbox.run_in("a", &["remember", text]).success());
        }
    });
    assert_eq!(sandbox.seen_from("a"), "1 2 3 4 5 6");
}

#[test]
fn nothing_is_written_into_a_repository() {
    let sandbox = Sandbox::new();
    sandbox.sh(WITH_ORIGIN);
    let before = crate::support::tree(&sandbox.path("a"), &[]);
    sandbox.mark("a");
    sandbox.speak_in("a", "s");
    assert_eq!(crate::support::tree(&sandbox.path("a"), &[]), before);
}

#[test]
fn a_renamed_original_keeps_its_project_whoever_is_used_first() {
    let starter = "origin a https://example.com/client/shop; mv a renamed; clone up b $SHOP";
    let later_clone = "mv a renamed; origin c https://example.com/other/name; mv c b";
    for (script, seen_from_b) in [(starter, ""), (later_clone, ""), ("mv a renamed; clone up b $SHOP", "a")] {
        let sandbox = Sandbox::new();
        sandbox.sh("repo up; clone up a $SHOP; clone up c $SHOP");
        sandbox.mark("a");
        if script == later_clone {
            assert_eq!(sandbox.seen_from("c"), "a");
        }
        sandbox.sh(script);
        sandbox.seen_from("b");
        assert_eq!([sandbox.seen_from("renamed"), sandbox.seen_from("b")], ["a", seen_from_b], "{script}");
    }
}

#[test]
fn a_hook_with_no_time_for_git_takes_no_repository_for_another() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a");
    sandbox.mark("a");
    sandbox.sh("mv a b; repo a another");
    for (folder, is_told) in [("a", false), ("b", true)] {
        let briefing = with_stand_in_for_git(&sandbox, "exec /bin/sleep 60", &START, folder);
        assert_eq!(briefing.contains("\n- a "), is_told, "{folder}");
    }
    assert_eq!([sandbox.seen_from("a"), sandbox.seen_from("b")], ["", "a"]);
}

#[test]
fn clones_that_are_met_at_once_are_one_project() {
    let (sandbox, clones) = (&Sandbox::new(), ["a", "b", "c", "d"]);
    sandbox.sh("repo up; for name in a b c d; do clone up $name $SHOP; done");
    sandbox.ok(&["remember", "There is a store"]);
    std::thread::scope(|scope| {
        for clone in clones {
            scope.spawn(move || sandbox.mark(clone));
        }
    });
    assert_eq!(sandbox.seen_from("a"), "a b c d");
}
