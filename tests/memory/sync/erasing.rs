//! What is erased on one machine leaves all, and the folder.

use insta::assert_snapshot;
use serde_json::json;

use super::{ROOT, machine, settle};
use crate::memory::NOTHING;

#[test]
fn a_purge_leaves_every_machines_files_and_says_which_still_hold_it() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["The merger is with Initech"]);
    desktop.remember(&["The merger is with Initech"]);
    settle(&[&laptop, &desktop]);
    let id = laptop.all_memories()[0]["id"].as_str().unwrap().to_owned();
    // An edit that the purge has not heard of.
    desktop.ok(&["memory", "edit", &id, "--content", "The merger with Initech is off"]);

    let purged = laptop.run(&["memory", "forget", &id, "--purge"]);
    assert_snapshot!(purged.to_string().replace(&id, "[ID]"), @"
    exit: 0
    --- stdout
    Erased [ID].
    --- stderr
    It has left this machine's files in the shared folder. It leaves those of desktop once each has synced.
    ");
    settle(&[&laptop, &desktop]);
    assert_eq!([laptop.files_holding("Initech"), desktop.files_holding("Initech")], [NOTHING, NOTHING]);
}

#[test]
fn a_forgotten_project_is_erased_everywhere_and_can_be_used_again() {
    let (laptop, desktop) = (machine("laptop", &["--sessions"]), machine("desktop", &["--sessions"]));
    laptop.remember(&["Initech pays late"]);
    laptop.remember(&["--global", "Answer briefly"]);
    desktop.converse("s", &["Invoice Initech", "Sent."]);
    settle(&[&laptop, &desktop]);
    desktop.remember(&["Initech has not paid"]);

    let forgotten = laptop.run(&["project", "forget", ".", "--yes"]);
    assert_snapshot!(forgotten, @"
    exit: 0
    --- stdout
    Erased the project `~/code/app`.
    --- stderr
    This erases 1 memory and 1 session, from ~/code/app.
    This machine syncs, so the project is erased on every machine.
    It has left this machine's files in the shared folder. It leaves those of your other machines once each has synced.
    ");
    laptop.remember(&["A fresh start"]);
    settle(&[&laptop, &desktop]);
    desktop.remember(&["A second thought"]);
    settle(&[&laptop, &desktop]);

    for machine in [&laptop, &desktop] {
        assert_eq!(machine.live_memories(), ["A fresh start", "A second thought", "Answer briefly"]);
        assert_eq!(machine.files_holding("Initech"), NOTHING);
    }
}

#[test]
fn a_restored_backup_revives_nothing_and_gets_back_what_came_after_it() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    let [forgotten, purged, edited] =
        ["Forgotten", "Initech", "Edited once"].map(|text| laptop.remember(&[text]));
    settle(&[&laptop, &desktop]);
    laptop.ok(&["store", "backup", "../../old.backup"]);
    desktop.ok(&["memory", "forget", &forgotten]);
    desktop.ok(&["memory", "forget", &purged, "--purge"]);
    laptop.ok(&["memory", "edit", &edited, "--content", "Edited twice"]);
    settle(&[&laptop, &desktop]);
    laptop.remember(&["Only in the laptop's own files"]);
    laptop.ok(&["sync"]);

    laptop.ok(&["store", "restore", "../../old.backup", "--yes"]);
    settle(&[&laptop, &desktop]);
    for machine in [&laptop, &desktop] {
        assert_eq!(machine.live_memories(), ["Edited twice", "Only in the laptop's own files"]);
        assert!(!machine.shares("Initech"));
    }
}

#[test]
fn a_store_that_is_lost_or_repaired_is_filled_from_the_folder() {
    let laptop = machine("laptop", &[]);
    let id = laptop.remember(&["Kept"]);
    laptop.ok(&["memory", "forget", &id]);
    laptop.ok(&["sync"]);
    laptop.ok(&["memory", "restore", &id]);
    laptop.ok(&["sync"]);
    laptop.damage_and_repair();
    laptop.ok(&["sync"]);
    assert_eq!(laptop.live_memories(), ["Kept"]);

    fs_err::remove_dir_all(laptop.path(".agents")).unwrap();
    laptop.ok(&["sync"]);
    assert_eq!(laptop.live_memories(), ["Kept"]);
}

#[test]
fn a_text_that_is_stored_again_after_a_purge_stays_and_has_no_old_history() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    // Enough of them for every order of ids and of files.
    let texts: Vec<_> = (0..8).map(|number| format!("Client {number} pays late")).collect();
    let store = |(number, text): (usize, &String)| {
        let id = laptop.remember(&[&format!("Initech {number} pays late")]);
        laptop.ok(&["memory", "edit", &id, "--content", text]);
        id
    };
    let ids: Vec<_> = texts.iter().enumerate().map(store).collect();
    settle(&[&laptop, &desktop]);
    for (id, text) in ids.iter().zip(&texts) {
        laptop.ok(&["memory", "forget", id, "--purge"]);
        laptop.remember(&[text]);
    }
    settle(&[&laptop, &desktop]);
    for machine in [&laptop, &desktop] {
        assert_eq!(machine.live_memories(), texts);
        assert_eq!(machine.files_holding("Initech"), NOTHING);
    }
}

#[test]
fn a_purge_that_arrives_late_spares_the_same_text_stored_since() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    let import = |id| {
        let row = json!({"id": id, "content": "Use pnpm"});
        laptop.run_with(&["memory", "import", "-"], row.to_string()).success();
    };
    import("first");
    settle(&[&laptop, &desktop]);
    laptop.ok(&["memory", "forget", "first", "--purge"]);
    import("second");
    laptop.ok(&["sync"]);
    laptop.deliver_to(&desktop);
    for file in fs_err::read_dir(desktop.path(ROOT).join(laptop.machine_id())).unwrap().flatten() {
        if fs_err::read_to_string(file.path()).unwrap().contains("erased") {
            fs_err::remove_file(file.path()).unwrap();
        }
    }
    desktop.ok(&["sync"]);
    settle(&[&laptop, &desktop]);
    assert_eq!([laptop.live_memories(), desktop.live_memories()], [["Use pnpm"], ["Use pnpm"]]);
}

#[test]
fn a_machine_that_excludes_a_project_keeps_what_it_never_shared() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    desktop.remember(&["Only on the desktop"]);
    desktop.write(".agents/agent.yaml", "capture:\n  exclude: [~/code/app]\n");
    laptop.remember(&["Only on the laptop"]);
    settle(&[&laptop, &desktop]);
    laptop.ok(&["project", "forget", ".", "--yes"]);
    settle(&[&laptop, &desktop]);
    assert_eq!(desktop.live_memories(), ["Only on the desktop"]);
    assert_eq!(laptop.live_memories(), NOTHING);
}

#[test]
fn forgetting_an_excluded_project_says_that_what_it_shared_goes_everywhere() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["Shared"]);
    settle(&[&laptop, &desktop]);
    laptop.write(".agents/agent.yaml", "capture:\n  exclude: [~/code/app]\n");
    desktop.remember(&["Only on the desktop"]);
    settle(&[&laptop, &desktop]);
    let told = laptop.run(&["project", "forget", ".", "--yes"]).stderr;
    assert!(told.contains("those that it shared before the exclusion are erased on every machine"), "{told}");
    settle(&[&laptop, &desktop]);
    assert_eq!(desktop.live_memories(), ["Only on the desktop"]);
}

#[test]
fn forgetting_a_plain_folder_spares_the_repository_that_encloses_it_elsewhere() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.sh("mkdir -p work/scratch");
    desktop.sh("repo work");
    laptop.run_in("work/scratch", &["remember", "In the plain folder"]).success();
    desktop.run_in("work", &["remember", "In the repository"]).success();
    settle(&[&laptop, &desktop]);
    laptop.run_in("work/scratch", &["project", "forget", ".", "--yes"]).success();
    settle(&[&laptop, &desktop]);
    assert_eq!(
        [laptop.live_memories(), desktop.live_memories()],
        [["In the repository"], ["In the repository"]]
    );
}

#[test]
fn a_new_secret_leaves_this_machines_files_at_once() {
    let laptop = machine("laptop", &["--sessions"]);
    laptop.remember(&["The door code is Zq7v93kXw1LpT4nB"]);
    laptop.converse("s", &["Try Zq7v93kXw1LpT4nB", "It opens."]);
    laptop.ok(&["sync"]);
    assert_snapshot!(laptop.run_with(&["secret", "put", "DOOR"], "Zq7v93kXw1LpT4nB").stderr, @"
    Stored `DOOR`.
    It is redacted from this machine's files in the shared folder. Put it in each other machine's vault too.
    ");
    assert!(!laptop.shares("Zq7v93kXw1LpT4nB"));
}

#[test]
fn leaving_a_folder_says_that_its_files_keep_what_is_erased_later() {
    let laptop = machine("laptop", &[]);
    let id = laptop.machine_id();
    laptop.sh("mkdir other");
    for (argument, left) in [("~/other", "~/shared"), ("--stop", "~/other")] {
        let told = laptop.run(&["sync", argument]).stderr;
        assert!(told.contains(&format!("`{left}/signet-sync/{id}`, and keep whatever you erase")), "{told}");
    }
}

#[test]
fn a_text_that_two_merged_projects_had_is_erased_with_them() {
    let laptop = machine("laptop", &[]);
    laptop.sh("mkdir one two");
    for folder in ["one", "two"] {
        laptop.run_in(folder, &["remember", "Initech pays late"]).success();
    }
    laptop.ok(&["sync"]);
    laptop.ok(&["project", "merge", "~/one", "~/two", "--yes"]);
    laptop.ok(&["sync"]);
    laptop.ok(&["project", "forget", "~/two", "--yes"]);
    assert_eq!(laptop.files_holding("Initech"), NOTHING);
}

#[test]
fn an_assertion_without_a_memory_is_redacted_on_its_way_out() {
    let laptop = machine("laptop", &[]);
    laptop.remember(&["Anything"]);
    laptop.run_with(&["secret", "put", "DOOR"], "Zq7v93kXw1LpT4nB").success();
    let assertion = json!({"entity": "Door", "kind": "constraint", "content": "Opens with Zq7v93kXw1LpT4nB"});
    let sql = "INSERT INTO assertions (fingerprint, shelf, entity, assertion) SELECT 1, shelf, 'door', ? FROM memories";
    laptop.store().execute(sql, [assertion.to_string()]).unwrap();
    laptop.ok(&["sync"]);
    assert!(laptop.shares("Opens with") && !laptop.shares("Zq7v93kXw1LpT4nB"));
}
