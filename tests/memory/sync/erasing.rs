//! What is erased on one machine leaves all, and the folder.

use insta::assert_snapshot;

use super::{machine, settle};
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
    laptop.ok(&["store", "repair", "--yes"]);
    laptop.ok(&["sync"]);
    assert_eq!(laptop.live_memories(), ["Kept"]);

    fs_err::remove_dir_all(laptop.path(".agents")).unwrap();
    laptop.ok(&["sync"]);
    assert_eq!(laptop.live_memories(), ["Kept"]);
}
