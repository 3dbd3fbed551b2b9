//! The vault, and keeping its values out of everything else.
#![cfg(unix)]

mod running;
mod word_like;

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use insta::assert_snapshot;
use serde_json::json;

use super::NOTHING;
use crate::support::Sandbox;

const VALUE: &str = "xylograph/+9 z";
const KEY: &str = ".local/share/signet/vault.key";

fn with_secret() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run_with(&["secret", "put", "TOKEN"], format!("{VALUE}\r\n")).success();
    sandbox
}

#[test]
fn commands_never_show_or_take_a_value() {
    let sandbox = with_secret();
    let steps: [&[&str]; 7] = [
        &["secret", "put", "OTHER", VALUE],
        &["secret", "put", "OTHER=xylograph"],
        &["secret", "list"],
        &[
            "secret",
            "exec",
            "-s",
            "TOKEN",
            "sh",
            "-c",
            "echo \"<$TOKEN> ${#TOKEN}\"; echo $TOKEN >&2; exit 3",
        ],
        &["secret", "exec", "--secret", "TOKN", "--", "true"],
        &["secret", "delete", "TOKEN"],
        &["secret", "has", "TOKEN"],
    ];
    assert_snapshot!(steps.map(|args| sandbox.run(args).to_string()).join("\n"));
}

#[test]
fn output_is_redacted_in_every_encoding_and_bounded() {
    let sandbox = with_secret();
    let mut tools = sandbox.tools();
    let mut run = |command: &str| {
        tools.json("secret_exec", json!({"command": command, "secrets": {"T": "TOKEN"}}))["stdout"].take()
    };
    assert_eq!(run("printf xylo; sleep 0.1; printf 'graph/+9 z'"), "[REDACTED]");
    assert_eq!(run("printf %s \"$T\" | od -An -tx1 | tr -d '\\n'"), " [REDACTED]");
    assert_eq!(run("printf %s xylograph%2f%2B9+z"), "[REDACTED]");
    assert_eq!(run("printf \"abc$T\" | base64"), "YWJj[REDACTED]o=\n");
    let cut = run("head -c 32760 /dev/zero | tr '\\0' .; echo \"$T\"");
    assert!(cut.as_str().unwrap().ends_with("...\n[Cut at 32 KB.]"));
}

#[test]
fn no_file_holds_a_secret_whether_it_was_said_before_or_after_it_was_stored() {
    let sandbox = Sandbox::new();
    let paste = |name: &str| {
        sandbox.converse(name, &[&format!("{name}: my key is {VALUE}"), "Noted"]);
        sandbox.remember(&["--global", &format!("{name} it was {VALUE}")]);
        sandbox.hook("session-start", json!({"session_id": name}));
    };
    paste("before");
    sandbox.run_with(&["secret", "put", "TOKEN"], VALUE).success();
    paste("after");
    sandbox.converse("shape", &[&format!("use ghp_xylograph{}", "A1".repeat(14))]);
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
    assert_eq!(sandbox.recalled(&["redacted"]).iter().filter(|hit| hit.contains("[REDACTED]")).count(), 5);

    let git = |args: &[&str]| {
        Command::new("git").args(args).current_dir(sandbox.path(".agents")).env_clear().output().unwrap()
    };
    assert!(git(&["init"]).status.success());
    let status = String::from_utf8(git(&["status", "--porcelain", "--untracked-files=all"]).stdout).unwrap();
    assert!(!status.contains(".signet") && !status.contains("sessions"), "{status}");
}

#[test]
fn the_key_is_private_and_never_replaced() {
    let sandbox = with_secret();
    assert_eq!(fs_err::metadata(sandbox.path(KEY)).unwrap().permissions().mode() & 0o777, 0o600);
    let key = sandbox.read(KEY);
    fs_err::remove_file(sandbox.path(KEY)).unwrap();
    assert_snapshot!(sandbox.run_with(&["secret", "put", "OTHER"], "value"));
    assert!(!sandbox.path(KEY).exists());
    sandbox.write(KEY, key);
    assert_eq!(sandbox.tools().call("secret_list", json!({})), r#"{"secrets":["TOKEN"]}"#);
}
