//! A value such as `postgres` is redacted from stored text only if the user confirms it.

use insta::assert_snapshot;
use serde_json::json;

use crate::memory::NOTHING;
use crate::support::{SIGNET, Sandbox};

const SAID: &str = "We run postgres 16, or postgresql";

/// Two memories and one turn that hold the word.
fn with_mentions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.remember(&["--global", SAID]);
    sandbox.remember(&["Backups are nightly", "--tags", "postgres"]);
    sandbox.remember(&["Lunch is at noon"]);
    sandbox.converse("earlier", &[SAID, "Noted"]);
    sandbox
}

/// Whether a new memory and a new turn keep `word`. They must agree.
#[track_caller]
fn is_kept(sandbox: &Sandbox, label: &str, word: &str) -> bool {
    sandbox.remember(&[&format!("{label} remembered {word}")]);
    sandbox.converse(label, &[&format!("{label} said {word}")]);
    let hits = sandbox.recalled(&[label]);
    let holds = |text: &str| {
        ["remembered", "said"]
            .map(|verb| hits.iter().any(|hit| hit.contains(&format!("{label} {verb} {text}"))))
    };
    match (holds(word), holds("[REDACTED]")) {
        ([true, true], [false, false]) => true,
        ([false, false], [true, true]) => false,
        _ => panic!("{hits:?}"),
    }
}

fn printed(sandbox: &Sandbox, name: &str) -> String {
    sandbox.ok(&["secret", "exec", "--secret", name, "--", "printenv", name])
}

/// Runs a shell command on a terminal at which `typed` is entered, and gives what the terminal showed.
fn at_terminal(sandbox: &Sandbox, shell_command: &str, typed: &str) -> String {
    let signet = sandbox.command(&[]);
    let mut script = std::process::Command::new("script");
    if cfg!(target_os = "linux") {
        script.args(["--quiet", "--return", "--command", shell_command, "/dev/null"]);
    } else {
        script.args(["-q", "/dev/null", "sh", "-c", shell_command]);
    }
    script.current_dir(sandbox.path("code/app")).env_clear().env("SIGNET", SIGNET);
    script.envs(signet.get_envs().filter_map(|(name, value)| Some((name, value?))));
    sandbox.finish(script, typed).success()
}

fn put_at_terminal(sandbox: &Sandbox, name: &str, answer: &str) -> String {
    at_terminal(sandbox, &format!("\"$SIGNET\" secret put {name}"), &format!("postgres\n{answer}\n"))
}

#[test]
fn with_no_terminal_it_is_redacted_from_output_alone() {
    let sandbox = with_mentions();
    let stored = || (sandbox.ok(&["memory", "export"]), sandbox.ok(&["session", "show", "earlier"]));
    let before = stored();
    assert_snapshot!(sandbox.run_with(&["secret", "put", "DB"], "postgres\n"), @r"
    exit: 0
    --- stderr
    Stored `DB`.
    The value looks like an ordinary word, name or number. It is in 2 memories and 1 turn.
    It is redacted from commands' output alone; memories and turns keep it.
    hint: to redact it from those too, run `signet secret put DB` at a terminal
    ");
    assert_eq!(stored(), before);
    assert!(is_kept(&sandbox, "otter", "postgres"));

    assert_eq!(printed(&sandbox, "DB"), "[REDACTED]\n");
    let executed = sandbox.tools().json("secret_exec", json!({"command": "echo $D", "secrets": {"D": "DB"}}));
    assert_eq!(executed["stdout"], "[REDACTED]\n");
    assert_snapshot!(sandbox.run(&["secret", "list"]), @r"
    exit: 0
    --- stdout
    DB
    --- stderr
    `DB` looks like an ordinary word, and is redacted from commands' output alone.
    ");
}

#[test]
fn redacting_a_random_value_spares_a_word_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["Log in as postgres with q7Zk2LmX9vRt"]);
    sandbox.run_with(&["secret", "put", "DB"], "postgres").success();
    assert_eq!(sandbox.run_with(&["secret", "put", "KEY"], "q7Zk2LmX9vRt").stderr, "Stored `KEY`.\n");
    assert_eq!(sandbox.recalled(&["log in"]), ["Log in as postgres with [REDACTED]"]);
}

#[test]
fn only_a_yes_from_someone_who_saw_the_count_confirms() {
    let sandbox = with_mentions();
    for answer in ["n", ""] {
        let shown = put_at_terminal(&sandbox, "DB", answer);
        assert!(shown.contains("2 memories and 1 turn") && shown.contains("[y/N]"), "{shown}");
    }
    let piped = at_terminal(&sandbox, "echo postgres | \"$SIGNET\" secret put DB", "y\n");
    let unseen = at_terminal(&sandbox, "\"$SIGNET\" secret put DB 2>said; cat said", "postgres\ny\n");
    for shown in [piped, unseen] {
        assert!(shown.contains("output alone") && !shown.contains("[y/N]"), "{shown}");
    }
    assert!(sandbox.ok(&["memory", "export"]).contains(SAID));
    assert!(is_kept(&sandbox, "otter", "postgres"));
}

#[test]
fn a_yes_redacts_earlier_and_later_text_until_the_value_is_replaced_or_deleted() {
    let sandbox = with_mentions();
    let shown = put_at_terminal(&sandbox, "DB", "y");
    assert!(shown.contains("It is redacted from all that is stored"), "{shown}");
    assert_eq!(sandbox.files_holding("postgres"), NOTHING);
    assert_eq!(printed(&sandbox, "DB"), "[REDACTED]\n");

    // Other entries come and go, and one with the same value is not said to be spared.
    assert_eq!(sandbox.run_with(&["secret", "put", "SAME"], "postgres").stderr, "Stored `SAME`.\n");
    assert_eq!(sandbox.run(&["secret", "list"]).stderr, "");
    sandbox.ok(&["secret", "delete", "SAME"]);
    assert!(!is_kept(&sandbox, "otter", "postgres"));

    sandbox.run_with(&["secret", "put", "DB"], "localhost").success();
    assert!(is_kept(&sandbox, "heron", "localhost"));
    sandbox.run_with(&["secret", "put", "DB"], "postgres").success();
    assert!(is_kept(&sandbox, "wombat", "postgres"));

    put_at_terminal(&sandbox, "DB", "yes");
    assert!(!is_kept(&sandbox, "kestrel", "postgres"));
    sandbox.ok(&["secret", "delete", "DB"]);
    sandbox.run_with(&["secret", "put", "DB"], "postgres").success();
    assert!(is_kept(&sandbox, "badger", "postgres"));
}

/// Release 0.1.0 wrote it, with `DB_USER` as `postgres` and `API_KEY` as `q7Zk2LmX9vRt`.
#[test]
fn a_released_vault_opens_unchanged_and_its_words_are_spared() {
    let vault = include_bytes!("../../fixtures/released-vault/vault.age");
    let sandbox = Sandbox::new();
    let vault_file = sandbox.write(".agents/.signet/vault.age", vault);
    sandbox.write(super::KEY, include_str!("../../fixtures/released-vault/throwaway.key"));

    let are_whole = "test $DB_USER/$API_KEY = postgres/q7Zk2LmX9vRt";
    sandbox.ok(&["secret", "exec", "-s", "DB_USER", "-s", "API_KEY", "--", "sh", "-c", are_whole]);
    assert_eq!(printed(&sandbox, "DB_USER"), "[REDACTED]\n");
    assert!(is_kept(&sandbox, "otter", "postgres"));
    assert!(!is_kept(&sandbox, "heron", "q7Zk2LmX9vRt"));
    assert_eq!(fs_err::read(vault_file).unwrap(), vault);
}

#[test]
fn an_imported_word_is_spared_and_named() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["My handle is hunter2"]);
    sandbox.old_store(
        ".agents/memory/memories.db",
        "CREATE TABLE memories (id, content); INSERT INTO memories VALUES ('old', 'The bot is hunter2')",
    );
    let sealed = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYX3M5LUp7YOpGf83sPNQd+Pn6OpKElJnY=";
    let vault = json!({"version": 1, "secrets": {"LOGIN": {"ciphertext": sealed}}});
    sandbox.write(".agents/.secrets/secrets.enc", vault.to_string());
    sandbox.write(".agents/.secrets/.machine-id", "0123456789abcdef0123456789abcdef\n");

    let output = sandbox.run(&["install", "opencode", "--offline"]);
    assert!(output.stderr.contains("run `signet secret put LOGIN` at a terminal"), "{output}");
    let memories = sandbox.ok(&["memory", "export"]);
    assert!(
        memories.contains("My handle is hunter2") && memories.contains("The bot is hunter2"),
        "{memories}"
    );
    assert_eq!(printed(&sandbox, "LOGIN"), "[REDACTED]\n");
}
