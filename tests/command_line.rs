//! What every command has in common.

use std::process::Stdio;

use insta::assert_snapshot;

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
