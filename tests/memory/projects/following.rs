//! What follows a project: its sessions, its settings, its exports and its backups.

use serde_json::json;

use crate::memory::{NOTHING, STORE};
use crate::support::Sandbox;
use crate::support::system::symlink;

#[test]
fn a_session_belongs_to_the_project_where_it_started() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; repo a/vendor/lib; git -C a worktree add -q ../tree");
    for (session, start) in [("nested", "a"), ("removed", "tree")] {
        sandbox.hook("session-start", json!({"session_id": session, "cwd": sandbox.path(start)}));
    }
    sandbox.sh("git -C a worktree remove ../tree");
    sandbox.speak_in("a/vendor/lib", "nested");
    sandbox.speak_in("tree", "removed");
    assert_eq!([sandbox.sessions_in("a"), sandbox.sessions_in("a/vendor/lib")], ["nested removed", ""]);
}

#[test]
fn a_scope_and_the_session_files_follow_a_rename() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; origin a $SHOP; repo other");
    sandbox.write(".agents/agent.yaml", "prompt: {scopes: {project: {~/a: {persona: Kestrel}}}}");
    sandbox.speak_in("a", "before");
    sandbox.sh("mv a b; clone b c $SHOP");
    for (folder, applies) in [("b", true), ("c", true), ("other", false)] {
        assert_eq!(sandbox.run_in(folder, &["prompt"]).success().contains("Kestrel"), applies, "{folder}");
    }
    sandbox.speak_in("c", "after");
    let folders = fs_err::read_dir(sandbox.path(".agents/sessions"))
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    assert_eq!(folders.map(|folder| folder.path().read_dir().unwrap().count()).collect::<Vec<_>>(), [4]);
}

#[test]
fn an_exclusion_holds_for_every_clone_and_worktree() {
    let cases = [
        ("~/clients/a", "clone clients/a b $SHOP", "b"),
        ("~/clients", "clone clients/a b $SHOP", "b"),
        ("~/clients", "git clone -q clients/a b", "b"),
        ("~/clients", "git -C clients/a worktree add -q ../../b", "b"),
        ("~/clients", "clone clients/a c $SHOP; git -C c worktree add -q ../b", "b"),
        ("~/clients", "git clone -q clients/a c; git clone -q c b", "b"),
        ("~/clients", "clone clients/a b $SHOP; repo b/nested", "b/nested"),
        ("~/clients", "repo clients/local; cp -r clients/local b", "b"),
        ("~/clients/a/private", "clone clients/a b $SHOP; mkdir b/private", "b/private"),
    ];
    for (excluded, script, folder) in cases {
        let sandbox = Sandbox::new();
        sandbox.sh(&format!("repo clients/a; origin clients/a $SHOP; {script}; clone clients/a own https://example.com/mine/shop"));
        sandbox.write(".agents/agent.yaml", format!("capture: {{exclude: [{excluded}]}}"));
        for round in ["first", "second"] {
            sandbox.speak_in(folder, &format!("confidential-{round}"));
            sandbox.speak_in("own", round);
        }
        assert_eq!(sandbox.files_holding("confidential"), NOTHING, "{script}");
        assert_eq!(sandbox.sessions_in("own"), "first second", "{script}");
    }
}

#[test]
fn an_exclusion_outlasts_a_rename_and_an_erasure() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a");
    sandbox.write(".agents/agent.yaml", "capture: {exclude: [~/a]}");
    sandbox.mark("a");
    sandbox.sh("mv a b");
    sandbox.speak_in("b", "renamed");
    sandbox.ok(&["project", "forget", "~/b", "--yes"]);
    sandbox.speak_in("b", "erased");
    assert_eq!(sandbox.sessions_in("b"), "");
}

#[test]
fn an_export_finds_its_projects_under_another_home() {
    let (here, there) = (Sandbox::new(), Sandbox::new());
    here.sh("repo shop; origin shop $SHOP; repo local; cp -r local twin; repo later; origin later example.com:later; mkdir notes");
    for folder in ["shop", "local", "twin", "later", "notes"] {
        here.mark(folder);
    }
    let copy = |from: &str, to: &str| there.sh(&format!("cp -r \"$(dirname \"$HOME\")/from/{from}\" {to}"));
    symlink(&here.home, there.home.with_file_name("from")).unwrap();
    copy("shop", "elsewhere");
    there.sh("mkdir notes; repo shop stranger");
    there.mark("elsewhere");
    for added in [5, 0] {
        let imported =
            there.run_with(&["memory", "import", "-", "--json"], here.ok(&["memory", "export"])).success();
        assert!(imported.contains(&format!("\"added\": {added}")), "{imported}");
    }
    copy("later", "cloned");
    copy("twin", "twin");
    copy("local", "local");
    let seen =
        ["elsewhere", "shop", "cloned", "twin", "local", "notes"].map(|folder| there.seen_from(folder));
    assert_eq!(seen, ["elsewhere shop", "", "later", "twin", "local", "notes"]);
}

#[test]
fn a_repair_from_the_snapshot_keeps_projects_apart() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a");
    sandbox.run_in("a", &["remember", "first"]).success();
    sandbox.speak_in("a", "confidential");
    sandbox.sh("mv a b; repo a another");
    sandbox.mark("a");
    sandbox.mark("b");
    sandbox.take_snapshot();
    sandbox.write(STORE, "not a database");
    sandbox.sh("rm -f .agents/.signet/signet.db-*");
    let without_store = sandbox.hook("session-start", json!({"cwd": sandbox.path("a")}));
    assert!(!without_store.contains("confidential"), "{without_store}");
    sandbox.ok(&["store", "repair", "--yes"]);
    assert_eq!([sandbox.seen_from("a"), sandbox.seen_from("b")], ["a", "b first"]);
}

#[test]
fn format_1_keeps_clones_with_rows_apart_and_learns_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir a b");
    sandbox.mark("a");
    sandbox.mark("b");
    sandbox.go_back_to_format_1();
    sandbox.sh("repo a; origin a $SHOP; clone a b $SHOP; clone a c $SHOP");
    assert_eq!(sandbox.seen_from("c"), "a");
    sandbox.sh("mv b moved");
    assert_eq!([sandbox.seen_from("a"), sandbox.seen_from("moved")], ["a", "b"]);
}

#[test]
fn format_1_worktrees_that_were_a_project_apart_join_their_checkout() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p a/.bare");
    for folder in ["a", "a/.bare"] {
        sandbox.mark(folder);
        sandbox.speak_in(folder, folder);
    }
    sandbox.go_back_to_format_1();
    sandbox.sh("repo up; git clone -q --bare up a/.bare; echo 'gitdir: ./.bare' > a/.git");
    assert_eq!([sandbox.seen_from("a"), sandbox.sessions_in("a")], ["a a/.bare", "a a/.bare"]);
    sandbox.sh("mv a b");
    assert_eq!(sandbox.seen_from("b"), "a a/.bare");
}

#[test]
fn an_export_straight_after_an_upgrade_names_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.sh("repo a; origin a $SHOP");
    sandbox.mark("a");
    sandbox.go_back_to_format_1();
    assert!(sandbox.ok(&["memory", "export"]).contains(r#""origin":"example.com/acme/shop""#));
}

#[test]
fn an_exclusion_spares_a_project_that_only_sounds_like_what_it_holds() {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q clients/fresh; repo clients/web; origin clients/web example.com:acme/core");
    sandbox.sh("repo a; origin a example.com:mine/core");
    sandbox.write(".agents/agent.yaml", "capture: {exclude: [~/clients]}");
    sandbox.speak_in("a", "kept");
    assert_eq!(sandbox.sessions_in("a"), "kept");
}
