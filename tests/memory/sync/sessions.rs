//! Sessions, for those who ask that they travel.

use serde_json::json;

use super::{machine, settle};
use crate::memory::NOTHING;
use crate::memory::transcript::Claude;
use crate::support::Sandbox;

#[test]
fn no_session_travels_unasked() {
    let (laptop, desktop) = (machine("laptop", &[]), machine("desktop", &["--sessions"]));
    laptop.converse("mine", &["Said on the laptop", "Heard."]);
    desktop.converse("theirs", &["Said on the desktop", "Heard."]);
    settle(&[&laptop, &desktop]);
    assert!(!laptop.shares("Said on the laptop"));
    assert_eq!(laptop.turns("theirs"), NOTHING);

    laptop.ok(&["sync", "--sessions"]);
    settle(&[&laptop, &desktop]);
    assert_eq!(laptop.turns("theirs"), ["Said on the desktop", "Heard."]);
    assert_eq!(desktop.turns("mine"), ["Said on the laptop", "Heard."]);
}

#[test]
fn work_is_continued_on_the_other_machine_and_erased_on_both() {
    let (laptop, desktop) = (machine("laptop", &["--sessions"]), machine("desktop", &["--sessions"]));
    let claude = Claude::new(&laptop, "s");
    claude.turn("Add retries for Initech");
    settle(&[&laptop, &desktop]);
    claude.write("user", "Now test them");
    claude.edit("src/retry.rs");
    claude.run("cargo test", Err("Exit code 101"));
    claude.reply("One test fails.");
    settle(&[&laptop, &desktop]);

    assert_eq!(desktop.turns("s"), laptop.turns("s"));
    assert!(desktop.ok(&["recall", "--file", "src/retry.rs"]).contains("Now test them"));
    let hand_off = desktop.ok(&["continue", "codex", "--print"]);
    assert_eq!(hand_off, laptop.ok(&["continue", "codex", "--print"]));
    let briefing = desktop.ok(&["prompt"]);
    assert!(briefing.contains("Add retries") && briefing.contains("src/retry.rs"), "{briefing}");

    desktop.ok(&["session", "forget", "s"]);
    settle(&[&laptop, &desktop]);
    claude.turn("Initech again");
    settle(&[&laptop, &desktop]);
    assert_eq!([laptop.files_holding("Initech"), desktop.files_holding("Initech")], [NOTHING, NOTHING]);
}

#[test]
fn a_session_whose_transcript_is_here_too_is_neither_doubled_nor_overwritten() {
    let (laptop, desktop) = (machine("laptop", &["--sessions"]), machine("desktop", &["--sessions"]));
    let write_transcript = |machine: &Sandbox, texts: &[&str]| {
        let row = |(text, second): (&&str, u32)| {
            let row = json!({
                "type": "user", "message": {"content": text}, "uuid": text, "sessionId": "s",
                "cwd": machine.path("code/app"), "timestamp": format!("2026-12-01T10:00:{second}Z"),
            });
            format!("{row}\n")
        };
        machine.write(".claude/projects/p/s.jsonl", texts.iter().zip(10..).map(row).collect::<String>());
        machine.ok(&["session", "import", "--yes"]);
        settle(&[&laptop, &desktop]);
    };
    write_transcript(&laptop, &["One"]);
    write_transcript(&desktop, &["One"]);
    write_transcript(&laptop, &["One", "Two"]);
    assert_eq!(desktop.turns("s"), ["One", "Two"]);

    write_transcript(&desktop, &["One", "Two", "Three here"]);
    write_transcript(&laptop, &["One", "Two", "Three there", "Four there"]);
    assert_eq!(desktop.turns("s"), ["One", "Two", "Three here"]);
    assert_eq!(laptop.turns("s"), ["One", "Two", "Three there", "Four there"]);
}

#[test]
fn another_machines_session_goes_on_arriving_after_a_repair() {
    let (laptop, desktop) = (machine("laptop", &["--sessions"]), machine("desktop", &["--sessions"]));
    let claude = Claude::new(&laptop, "s");
    claude.turn("Add retries");
    settle(&[&laptop, &desktop]);
    desktop.damage_and_repair();
    settle(&[&laptop, &desktop]);
    claude.turn("Now test them");
    settle(&[&laptop, &desktop]);
    assert_eq!(desktop.turns("s"), laptop.turns("s"));
}

#[test]
fn a_session_leaves_the_folder_when_the_part_of_the_project_in_which_it_ran_is_excluded() {
    let laptop = machine("laptop", &["--sessions"]);
    laptop.write("code/app/legal/brief.md", "");
    let claude = Claude::new(&laptop, "s");
    claude.cwd.replace(laptop.path("code/app/legal"));
    claude.turn("Draft the letter to Initech");
    laptop.converse("other", &["Fix the build", "Fixed."]);
    laptop.ok(&["sync"]);
    assert!(laptop.shares("Initech"));

    laptop.write(".agents/agent.yaml", "capture:\n  exclude: [~/code/app/legal]\n");
    laptop.ok(&["sync"]);
    assert!(!laptop.shares("Initech") && laptop.shares("Fix the build"));
}
