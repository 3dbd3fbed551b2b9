//! What every command has in common.

use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_bare_signet_says_how_things_stand_and_what_is_next() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "");
    let before = sandbox.ok(&[]);
    sandbox.ok(&["install", "--offline"]);
    assert_snapshot!(
        format!("{before}\n{}", sandbox.ok(&[])).replace(env!("CARGO_PKG_VERSION"), "[VERSION]")
    );
}

#[test]
fn every_command_has_examples_and_completions() {
    let sandbox = Sandbox::new();
    let (help, completions) = (sandbox.ok(&["--help"]), sandbox.ok(&["completions", "fish"]));
    assert_snapshot!(help);
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|command| *command != "help") {
        assert!(sandbox.ok(&[command, "--help"]).contains("\nExample"), "{command}");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["remember", "Tabs are four wide"]);
    for args in [
        &["prompt"][..],
        &["memory", "export"],
        &["recall", "tabs"],
        &["completions", "zsh"],
        &["hook", "session-start", "-H", "codex"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{args:?}");
    }
}

#[test]
fn colour_can_be_forced_and_refused() {
    let sandbox = Sandbox::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command(&["agent", "show", "nobody"]);
        command.envs(variables.iter().map(|name| (name, "1")));
        sandbox.finish(command, "").stderr.contains('\u{1b}')
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured),
        [false, true, false]
    );
}

#[test]
fn every_test_module_is_listed() {
    let listed = include_str!("main.rs");
    for entry in fs_err::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let module = name.strip_suffix(".rs").filter(|module| *module != "main");
        assert!(module.is_none_or(|module| listed.contains(&format!("mod {module};"))), "{name}");
    }
}

/// Each command line with what it printed.
fn transcript(sandbox: &Sandbox, lines: &[&[&str]]) -> String {
    lines.iter().map(|args| format!("$ signet {}\n{}\n", args.join(" "), sandbox.run(args))).collect()
}

/// Two memories and a session in `~/code/app`, and one memory each in `~/code/site` and for all projects.
fn with_two_projects() -> Sandbox {
    let sandbox = Sandbox::new();
    let (app, site) = (sandbox.path("code/app"), sandbox.repository("code/site"));
    let rows = [
        json!({"id": "a1", "content": "Deploys go out on Tuesdays", "project": app}),
        json!({"id": "a2", "content": "Invoices are retried five times", "project": app}),
        json!({"id": "b1", "content": "The site deploys on each merge", "project": site}),
        json!({"id": "c1", "content": "Never deploy on a Friday"}),
    ];
    sandbox.run_with(&["memory", "import", "-"], rows.map(|row| row.to_string()).join("\n")).success();
    let said = json!([{"by": "user", "text": "Deploy the fix", "at": 1_798_882_000_000_i64}]);
    sandbox.hook("session-end", json!({"session_id": "one", "said": said}));
    sandbox
}

#[test]
fn the_words_that_people_type_work_or_name_the_right_command() {
    let sandbox = with_two_projects();
    assert_eq!(sandbox.ok(&["status"]), sandbox.ok(&[]));
    assert_eq!(sandbox.ok(&["search", "invoices"]), sandbox.ok(&["recall", "invoices"]));
    assert_eq!(sandbox.ok(&["memory", "show", "a1"]), sandbox.ok(&["memory", "get", "a1"]));
    assert_snapshot!(transcript(
        &sandbox,
        &[
            &["forget", "a1"],
            &["forget", "b1", "--all-projects"],
            &["forget", "the deploy day"],
            &["forget", "one"],
            &["memory", "search", "failed invoices", "--json"],
            &["session", "search", "deploy"],
            &["memory", "add", "Tabs are four wide"],
        ]
    ));
}

#[test]
fn several_memories_are_forgotten_restored_and_erased_together_or_not_at_all() {
    let sandbox = with_two_projects();
    assert_snapshot!(transcript(
        &sandbox,
        &[
            &["memory", "forget", "a1", "b1"],
            &["memory", "forget", "a1", "b1", "--purge"],
            &["memory", "list", "--forgotten"],
            &["memory", "forget", "a1", "a2"],
            &["memory", "list"],
            &["memory", "restore", "a1", "a2"],
            &["memory", "forget", "a1", "c1", "--purge"],
            &["memory", "forget", "a1", "c1", "--purge", "--json"],
            &["memory", "list"],
        ]
    ));
}

#[test]
fn a_list_across_projects_names_the_project_of_each_row() {
    let sandbox = with_two_projects();
    sandbox.ok(&["remember", "Invoices are retried three times"]);
    assert_snapshot!(transcript(
        &sandbox,
        &[
            &["recall", "deploy", "--all-projects"],
            &["session", "list", "--all-projects"],
            &["session", "list"],
            &["memory", "review", "--all-projects"],
        ]
    ));
}

#[test]
fn a_dry_run_spells_out_only_the_users_files_and_yes_says_what_it_granted() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/CLAUDE.md", "Use tabs.\n");
    sandbox.write(".codex/config.toml", "model = \"o3\"\n");
    let dry_run = sandbox.ok(&["install", "codex", "opencode", "--dry-run"]);
    let diffed: Vec<_> = dry_run.lines().filter_map(|line| line.strip_prefix("+++ ")).collect();
    assert_eq!(diffed, ["~/.codex/config.toml"]);
    assert!(dry_run.contains("create  ~/.config/opencode/plugins/signet.js\n"), "{dry_run}");
    assert_snapshot!(sandbox.run(&["install", "codex", "--yes", "--offline"]).stderr);
}

#[test]
fn forgetting_or_restoring_again_says_that_nothing_changed() {
    let sandbox = Sandbox::new();
    let rows = sandbox.write(
        "rows.jsonl",
        "{\"id\": \"a\", \"content\": \"Apples\"}\n{\"id\": \"b\", \"content\": \"Pears\"}",
    );
    sandbox.ok(&["memory", "import", rows.to_str().unwrap()]);
    sandbox.ok(&["forget", "a"]);
    assert_eq!(
        sandbox.ok(&["forget", "a", "b"]),
        "a was forgotten already.\nForgot b. `signet memory restore b` brings it back.\n"
    );
    assert_eq!(sandbox.ok(&["memory", "restore", "a"]), "Restored a.\n");
    assert_eq!(sandbox.ok(&["memory", "restore", "a"]), "a is not forgotten.\n");
}
