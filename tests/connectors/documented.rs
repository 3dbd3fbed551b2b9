//! The manual and the help texts cover each harness.

use crate::support::{Sandbox, assert_every_harness_is_in, harness_titles};

const MANUAL: &str = include_str!("../../docs/harnesses.md");

#[test]
fn the_manual_has_a_section_and_a_row_in_each_table() {
    assert_every_harness_is_in("`docs/harnesses.md`", &MANUAL.split('`').collect::<Vec<_>>());
    let tables: Vec<_> = MANUAL.split("\n\n").filter(|block| block.starts_with("| Harness |")).collect();
    assert!(!tables.is_empty(), "`docs/harnesses.md` has no table of harnesses");
    for title in harness_titles() {
        assert!(
            MANUAL.contains(&format!("\n## {title}\n")),
            "add a section on {title} to `docs/harnesses.md`"
        );
        for table in &tables {
            let has_row = table.contains(&format!("\n| {title} |"));
            assert!(has_row, "add {title} to this table in `docs/harnesses.md`:\n{table}");
        }
    }
}

#[test]
fn commands_that_take_a_harness_name_them_all() {
    for command in ["install", "run"] {
        let help = Sandbox::new().ok(&[command, "--help"]);
        let words: Vec<_> = help.split(|letter: char| !letter.is_alphanumeric() && letter != '-').collect();
        assert_every_harness_is_in(&format!("the help of `signet {command}`"), &words);
    }
}
