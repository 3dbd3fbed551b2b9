//! The folder as carriers really leave it.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{ROOT, machine, settle};
use crate::memory::{NOTHING, STORE};
use crate::support::Sandbox;

/// The copy on `to` of the one file of records that `from` has.
fn only_file(from: &Sandbox, to: &Sandbox) -> PathBuf {
    from.ok(&["sync"]);
    from.deliver_to(to);
    let files = fs_err::read_dir(to.path(ROOT).join(from.machine_id())).unwrap().map(|it| it.unwrap().path());
    files.into_iter().find(|file| file.extension().unwrap() == "jsonl").unwrap()
}

#[test]
fn at_rest_a_sync_writes_nothing() {
    let (laptop, desktop) = (machine("laptop", &["--sessions"]), machine("desktop", &["--sessions"]));
    laptop.remember(&["One"]);
    desktop.converse("s", &["Two", "Three"]);
    settle(&[&laptop, &desktop]);
    let written = || {
        let files = fs_err::read_dir(laptop.own_files()).unwrap().map(|file| file.unwrap().path());
        let paths = files.chain([laptop.own_files(), laptop.path(STORE)]);
        paths.map(|path| (path.metadata().unwrap().modified().unwrap(), path)).collect::<Vec<_>>()
    };
    let store = laptop.store();
    let commits = || store.query_row("PRAGMA data_version", [], |row| row.get::<_, i64>(0)).unwrap();
    let before = (commits(), written());
    assert_eq!(laptop.ok(&["sync"]), "Nothing was new.\n");
    assert_eq!((commits(), written()), before);
}

#[test]
fn a_file_that_is_half_copied_damaged_or_newer_is_named_and_taken_once_it_is_whole() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["Deploys go out on Tuesdays"]);
    let file = only_file(&laptop, &desktop);
    let whole = fs_err::read_to_string(&file).unwrap();
    let mut warnings = String::new();
    for flawed in [
        "",
        &whole[..whole.len() / 2],
        &whole.replace("Tuesdays", "Sundays"),
        &whole.replace("\"signet_sync\":1", "\"signet_sync\":2"),
    ] {
        fs_err::write(&file, flawed).unwrap();
        warnings += &desktop.run(&["sync"]).stderr;
        assert_eq!(desktop.live_memories(), NOTHING);
    }
    assert_snapshot!(warnings.replace(&desktop.portable(file.to_str().unwrap()), "[FILE]"), @"
    warning: `[FILE]` is half copied or damaged; it was passed over
    warning: `[FILE]` is half copied or damaged; it was passed over
    warning: `[FILE]` is half copied or damaged; it was passed over
    warning: `[FILE]` is from a newer release of Signet; it was passed over
    ");

    // As git on Windows and an editor would leave it, beside a carrier's draft.
    fs_err::write(&file, format!("\u{feff}{}", whole.replace('\n', "\r\n"))).unwrap();
    fs_err::write(file.with_extension("jsonl.tmp"), "half").unwrap();
    assert_eq!(desktop.run(&["sync"]).stderr, "");
    assert_eq!(desktop.live_memories(), ["Deploys go out on Tuesdays"]);
}

#[test]
fn a_sync_waits_for_a_locked_store() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["Deploys go out on Tuesdays"]);
    only_file(&laptop, &desktop);
    let store = desktop.store();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut sync = desktop.command(&["sync"]).stdout(Stdio::null()).spawn().unwrap();
    // Longer than a hook would wait.
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(sync.try_wait().unwrap(), None);

    store.execute_batch("COMMIT").unwrap();
    assert!(sync.wait().unwrap().success());
    assert_eq!(desktop.live_memories(), ["Deploys go out on Tuesdays"]);
}

#[test]
fn a_missing_folder_is_never_made_again() {
    let laptop = machine("laptop", &[]);
    laptop.remember(&["Written on the train"]);
    fs_err::rename(laptop.path("shared"), laptop.path("unmounted")).unwrap();
    assert_snapshot!(laptop.run(&["sync"]), @"
    exit: 1
    --- stderr
    error: the shared folder `[HOME]/shared` is missing, or has lost Signet's files
    hint: mount its drive; or `signet sync FOLDER` joins anew, and `signet sync --stop` leaves
    ");
    assert!(!laptop.path("shared").exists());
    assert!(laptop.run(&["doctor"]).stdout.contains("is missing"));

    // A mount point without its drive.
    fs_err::create_dir(laptop.path("shared")).unwrap();
    assert_eq!(laptop.run(&["sync"]).status, Some(1));
    fs_err::remove_dir(laptop.path("shared")).unwrap();

    fs_err::rename(laptop.path("unmounted"), laptop.path("shared")).unwrap();
    laptop.ok(&["sync"]);
    assert!(laptop.shares("on the train"));
}

#[test]
fn machines_are_listed_and_a_retired_ones_files_can_go() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["From the old laptop"]);
    settle(&[&laptop, &desktop]);
    let status = desktop.ok(&[]).replace(&laptop.machine_id(), "[A]").replace(&desktop.machine_id(), "[B]");
    assert_snapshot!(status, @"
    Signet 0.1.0
    workspace  ~/.agents
    connected  none
    memories   1, found by keywords
    sync       ~/shared
               desktop ([B]), this machine, last changed 2027-01-02 09:30
               laptop ([A]), last heard from 2027-01-02 09:30

    Next: no harness was found; `signet install HARNESS` connects one all the same. `signet --help` lists the commands.
    ");
    assert!(desktop.run(&["doctor"]).stdout.contains("laptop"));

    fs_err::remove_dir_all(desktop.path(ROOT).join(laptop.machine_id())).unwrap();
    let successor = machine("successor", &[]);
    settle(&[&desktop, &successor]);
    assert_eq!(successor.live_memories(), ["From the old laptop"]);
    assert!(!desktop.ok(&[]).contains("laptop"));
}

#[test]
fn a_copied_home_is_a_machine_of_its_own() {
    let (laptop, copy) = (machine("laptop", &[]), Sandbox::new());
    laptop.remember(&["Before the copy"]);
    laptop.ok(&["sync"]);
    let archive = fs_err::canonicalize(laptop.path("..")).unwrap().join("home.tar");
    laptop.sh("tar -cf ../home.tar .agents .local shared");
    copy.sh(&format!("tar -xf {}", archive.display()));
    laptop.remember(&["On the original"]);
    copy.remember(&["On the copy"]);
    copy.ok(&["sync", "~/shared"]);

    assert_ne!(copy.machine_id(), laptop.machine_id());
    settle(&[&laptop, &copy]);
    for machine in [&laptop, &copy] {
        assert_eq!(machine.live_memories(), ["Before the copy", "On the copy", "On the original"]);
    }
}

#[test]
fn git_carries_it_without_a_conflict_though_syncs_are_killed() {
    let (laptop, desktop) = (Sandbox::new(), Sandbox::new());
    let remote = fs_err::canonicalize(laptop.path("..")).unwrap().join("remote.git");
    laptop.sh("repo first; git clone -q --bare first ../remote.git");
    for machine in [&laptop, &desktop] {
        machine.sh(&format!("git clone -q {} shared", remote.display()));
        machine.ok(&["sync", "~/shared"]);
    }
    let exchange = "cd shared; git add -A; git commit -q --allow-empty -m sync; git pull -q --no-rebase --no-edit; git push -q";

    let (mut random, mut expected) = (fastrand::Rng::with_seed(18), Vec::new());
    for round in 0..6 {
        for (machine, name) in [(&laptop, "laptop"), (&desktop, "desktop")] {
            let notes: Vec<_> =
                (0..20).map(|number| format!("Note {number} of round {round} on the {name}")).collect();
            machine.import(notes.iter().map(String::as_str));
            expected.extend(notes);
            for _ in 0..3 {
                let mut sync = machine.command(&["sync"]).stdout(Stdio::null()).spawn().unwrap();
                std::thread::sleep(Duration::from_millis(random.u64(0..120)));
                sync.kill().unwrap();
                sync.wait().unwrap();
            }
            machine.sh(exchange);
        }
    }
    for machine in [&laptop, &desktop, &laptop, &desktop, &laptop] {
        assert_eq!(machine.run(&["sync"]).stderr, "");
        machine.sh(exchange);
    }
    expected.sort();
    assert_eq!(laptop.live_memories(), expected);
    assert_eq!(desktop.all_memories(), laptop.all_memories());
    // No draft of a killed sync stays behind, to keep what is later purged.
    for file in fs_err::read_dir(laptop.own_files()).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert!(name.ends_with(".jsonl") || name == "name.txt", "{name}");
    }
}

#[test]
fn a_whole_file_with_an_unfit_record_is_named_and_the_record_passed_over() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &[]));
    laptop.remember(&["Deploys go out on Tuesdays"]);
    let file = only_file(&laptop, &desktop);
    let whole = fs_err::read_to_string(&file).unwrap();
    fs_err::remove_file(&file).unwrap();
    let (heading, line) = whole.split_once('\n').unwrap();
    for (field, value, reason) in [
        ("forgotten", json!([u32::MAX, null]), "a counter is too high"),
        ("project", json!([0, {"folder": "."}]), "is not a whole path"),
        ("project", json!([0, {"folder": "/a\0b"}]), "is not a whole path"),
        ("id", json!("../up"), "an `id` has at most"),
    ] {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["memory"][field] = value;
        let text = format!("{heading}\n{record}\n");
        let name = format!("00.{:.16}.jsonl", signet_harness::files::sha256(text.as_bytes()));
        fs_err::write(file.with_file_name(name), text).unwrap();
        let warning = desktop.run(&["sync"]).stderr;
        assert!(warning.contains(reason), "{warning}");
    }
    assert_eq!(desktop.live_memories(), NOTHING);
}
