//! What every command has in common.

use crate::support::Sandbox;

#[test]
fn completions_name_the_commands() {
    assert!(Sandbox::new().ok(&["completions", "bash"]).contains("completions"));
}
