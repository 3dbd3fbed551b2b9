//! Install and doctor hold each harness against the versions that Signet works with.
#![cfg(unix)]

use insta::assert_snapshot;

use crate::support::system::{set_mode, set_path};
use crate::support::{Output, Sandbox};

fn with_program(command: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    set_mode(sandbox.write(&format!("bin/{command}"), format!("#!/bin/sh\n{script}\n")), 0o755);
    sandbox
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Output {
    let mut command = sandbox.command(args);
    set_path(&mut command, &[&sandbox.path("bin")]);
    sandbox.finish(command, "")
}

/// What doctor says of the version of the one harness that is there.
fn verdict(command: &str, script: &str) -> String {
    let sandbox = with_program(command, script);
    let installed = run(&sandbox, &["install", "--yes", "--offline"]);
    let report = run(&sandbox, &["doctor"]);
    let works = report.status == Some(0);
    assert_eq!(installed.stderr.contains("gets the briefing"), works, "{installed}");
    assert_eq!(installed.stderr.contains("or later; with"), !works, "{installed}");
    let mut lines = report.stdout.lines();
    lines.find(|line| line.starts_with("problem:") || line.contains("--live")).unwrap_or("nothing").into()
}

#[test]
fn a_version_that_cannot_work_is_a_problem_and_an_untested_one_a_note() {
    let printed = [
        ("claude", "2.1.126 (Claude Code)"),
        ("claude", "2.1.200 (Claude Code)"),
        ("claude", "2.1.1000 (Claude Code)"),
        ("codex", "codex-cli 0.140.0"),
        ("codex", "codex-cli 0.160.0-alpha.3"),
        ("opencode", "1.2.27"),
        ("opencode", "1.19.5"),
        ("opencode", "1.20.0"),
        ("opencode", "opencode v2.0.9"),
        ("opencode", "opencode v2.2.5"),
        ("opencode", "opencode v3.0.0"),
        ("openclaw", "OpenClaw 2026.7.35 (0a1b2c3)"),
        ("omp", "omp/18.3.4"),
        ("omp", "no idea"),
    ];
    let line = |(command, text)| {
        format!("{command} prints {text}\n  {}\n", verdict(command, &format!("echo '{text}'")))
    };
    assert_snapshot!(printed.map(line).concat());
}

#[test]
fn a_version_managers_stand_in_is_asked_in_the_users_own_home() {
    assert!(verdict("codex", "test -d ~/code && echo codex-cli 0.140.0").contains("with 0.140.0"));
}

#[test]
fn opencode_2_is_run_outside_its_service() {
    for (version, arguments) in [("1.19.5", "run\n"), ("opencode v2.2.5", "run --standalone\n")] {
        let sandbox =
            with_program("opencode", &format!(r#"[ "$1" = --version ] && echo {version} || echo "$@""#));
        run(&sandbox, &["install", "--offline"]).success();
        assert_eq!(run(&sandbox, &["run", "opencode", "hello"]).success(), arguments);
    }
}

#[test]
fn a_live_turn_needs_consent_and_says_why_it_failed_or_was_skipped() {
    let script =
        r#"[ "$1" = --version ] && echo 0.177.4 && exit; : > ~/started; echo 'no such flag' >&2; exit 2"#;
    let sandbox = with_program("codex", script);
    set_mode(sandbox.write("bin/claude", "#!/bin/sh\necho 2.1.358\n"), 0o755);
    sandbox.write(".claude/remote-settings.json", r#"{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}"#);
    run(&sandbox, &["install", "claude-code", "codex", "opencode", "--yes", "--offline"]).success();

    let refused = run(&sandbox, &["doctor", "--live"]);
    assert!(!sandbox.path("started").exists());
    let report = run(&sandbox, &["doctor", "--live", "--yes"]);
    let lines: Vec<_> = report.stdout.lines().filter(|line| line.contains("live")).collect();
    assert_snapshot!(format!("{refused}\nexit: {:?}\n{}", report.status, lines.join("\n")));
}
