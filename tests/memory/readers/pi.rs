//! pi's rows.

use serde_json::{Value, json};

use super::History;
use super::oh_my_pi::message;
use crate::memory::NOTHING;

const SKILL: &str = "<skill name=\"review\" location=\"/skills/review/SKILL.md\">\nA xylograph.\n</skill>";

#[test]
fn of_a_skill_or_a_file_only_the_name_is_kept() {
    let history = History::of("pi");
    let files = "<file name=\"/a.xml\">\nA xylograph </file>\nand a xylograph\n</file>\n<file name=\"/b.png\"></file>\n";
    let prompts = [
        format!("{SKILL}\n\nthe parser"),
        SKILL.into(),
        format!("{files}Compare these"),
        files.into(),
        "<file name=\"mine\">typed</file>\nIs this valid?".into(),
    ];
    history.capture(
        prompts
            .iter()
            .zip(0..)
            .map(|(text, n)| message(&format!("{}", n + 1), &format!("{n}"), "user", text)),
    );
    assert_eq!(
        history.turns(),
        [
            "user: /skill:review the parser",
            "user: /skill:review",
            "user: @/a.xml @/b.png Compare these",
            "user: @/a.xml @/b.png",
            "user: <file name=\"mine\">typed</file>\nIs this valid?",
        ]
    );
    assert_eq!(history.sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn a_skill_command_off_the_record_stays_so() {
    let history = History::of("pi");
    history.prompt("Before");
    history.capture([message("a", "", "user", "Before")]);
    history.sandbox.write(".agents/agent.yaml", "capture: {enabled: false}");
    let private = format!("{SKILL}\n\nthe merger");
    history.prompt(&private);
    history.sandbox.write(".agents/agent.yaml", "");
    history.prompt("After");
    history.capture([
        message("b", "a", "user", &private),
        message("c", "b", "assistant", "The merger is fine"),
        message("d", "c", "user", "After"),
    ]);
    assert_eq!(history.turns(), ["user: Before", "user: After"]);
}

#[test]
fn a_branch_may_start_with_any_row_between_turns() {
    let system = json!({"type": "message", "message": {"role": "system", "content": ""}});
    for mut first in [system, json!({"type": "label"}), json!({"type": "usage"})] {
        let history = History::of("pi");
        history.capture([
            message("a", "root", "user", "One"),
            message("b", "a", "assistant", "Two"),
            message("c", "b", "user", "Three"),
        ]);
        (first["id"], first["parentId"]) = ("d".into(), "b".into());
        history.capture([first, message("e", "d", "user", "Four")]);
        assert_eq!(history.turns(), ["user: One", "assistant: Two", "withdrawn: Three", "user: Four"]);
    }
}

#[test]
fn a_file_in_the_first_format_is_not_doubled_when_pi_gives_its_rows_ids() {
    let history = History::of("pi");
    let call =
        json!([{"type": "toolCall", "id": "t", "name": "powershell", "arguments": {"command": "make"}}]);
    let rows = [
        message("a", "", "user", "Build it"),
        json!({"type": "message", "id": "b", "parentId": "a", "message": {"role": "assistant", "content": call}}),
    ];
    history.capture(rows.iter().map(|row| json!({"type": "message", "message": row["message"]})));
    assert_eq!(history.turns(), ["user: Build it", "command: make"]);

    fs_err::write(&history.file, "").unwrap();
    history.rows.set(0);
    history.capture(rows.into_iter().chain([message("c", "b", "user", "Again")]));
    assert_eq!(history.turns(), ["user: Build it", "command: make", "user: Again"]);
}

#[test]
fn a_failed_reply_is_no_unknown_format() {
    let history = History::of("pi");
    let content: [Value; 0] = [];
    history.capture([json!({"type": "message", "id": "a", "message": {"role": "assistant", "content": content, "stopReason": "error"}})]);
    assert!(!history.doctor_names_it());
}
