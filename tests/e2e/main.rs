//! The real harnesses against a recording mock model. `cargo xtask e2e` installs them and runs this.
//!
//! A harness that drops a briefing still exits 0, so every test asserts on what the model received.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod rig;
mod scenarios;
#[allow(dead_code, reason = "shared with the other black-box tests")]
#[path = "../support/mod.rs"]
mod support;

/// A module of tests for each harness: the scenarios that all share, then its own.
macro_rules! tests {
    (@each $harness:ident [$($file:ident::$scenario:ident),* $(,)?]) => {
        $(#[test]
        #[ignore = "needs the real harness: run `cargo xtask e2e`"]
        fn $scenario() {
            crate::scenarios::$file::$scenario(crate::rig::Harness::$harness);
        })*
    };
    ($shared:tt $($module:ident: $harness:ident $own:tt)*) => {
        $(mod $module {
            tests!(@each $harness $shared);
            tests!(@each $harness $own);
        })*
    };
}

tests! {
    [
        briefing::a_session_is_briefed_once_throughout,
        briefing::a_subagent_has_one_briefing,
        install::the_plugin_comes_and_goes_without_harm,
    ]
    claude_code: ClaudeCode []
    codex: Codex []
    oh_my_pi: OhMyPi []
    openclaw: OpenClaw []
    opencode: OpenCode []
}
