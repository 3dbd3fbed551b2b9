//! Configuration that is shared between machines, or that another tool manages.
#![cfg(unix)]

use insta::assert_snapshot;

use super::{install, link};
use crate::support::system::{set_mode, symlink};
use crate::support::{SIGNET, Sandbox, tree};

const CODEX: &str = ".codex/config.toml";

#[test]
fn one_config_of_codex_serves_two_homes() {
    let machines = [Sandbox::new(), Sandbox::new()];
    let shared = machines[0].write("dotfiles/config.toml", "model = \"m\"\n");
    let signet = |machine: &Sandbox, args: &str| {
        let mut command = std::process::Command::new("/bin/sh");
        command.args(["-c", &format!("~/bin/signet {args} --path ~/memory")]).env_clear();
        command.env("HOME", &machine.home).current_dir(&machine.home);
        machine.finish(command, "").success()
    };
    let mut texts = Vec::new();
    for machine in &machines {
        for (target, link) in [(shared.as_path(), CODEX), (SIGNET.as_ref(), "bin/signet")] {
            fs_err::create_dir_all(machine.path(link).parent().unwrap()).unwrap();
            symlink(target, machine.path(link)).unwrap();
        }
        signet(machine, "install codex --yes --offline");
        texts.push(machine.read(CODEX));
    }
    assert_eq!(texts[0], texts[1]);
    assert!(!texts[0].contains("home"), "{}", texts[0]);
    for machine in &machines {
        assert!(signet(machine, "doctor").ends_with("0 problems.\n"));
    }

    let said = machines[1].run(&["uninstall", "--path", machines[1].path("memory").to_str().unwrap()]);
    assert!(said.stderr.contains("so they stay: `marketplaces.signet-briefing` in"), "{said}");
    assert_eq!(machines[1].read(CODEX), texts[0]);
    assert!(
        signet(&machines[1], "doctor").contains("it is not connected, but its settings still name Signet")
    );
}

#[test]
fn a_read_only_config_is_left_to_the_user_and_the_other_harnesses_are_connected() {
    let sandbox = Sandbox::new();
    let config = sandbox.write("store/config.toml", "model = \"m\"\n");
    link(&sandbox, CODEX, "store/config.toml");
    let write_by_hand = |text: String| {
        set_mode(&config, 0o644);
        fs_err::write(&config, text).unwrap();
        set_mode(&config, 0o444);
    };
    set_mode(&config, 0o444);

    let said = sandbox.run(&["install", "codex", "opencode", "--yes", "--offline"]);
    assert_eq!(sandbox.read(CODEX), "model = \"m\"\n");
    assert!(said.stderr.contains("The next session in OpenCode gets the briefing."), "{said}");
    assert_eq!(sandbox.run(&["doctor"]).status, Some(1));

    let (_, rest) = said.stderr.split_once("is read-only. Add this to it where it is made:\n").unwrap();
    let (addition, _) = rest.split_once("Codex gets the briefing once").unwrap();
    write_by_hand(sandbox.read(CODEX) + addition);
    assert!(sandbox.ok(&["doctor"]).ends_with("0 problems.\n"));
    assert!(!sandbox.run(&["install", "--offline"]).stderr.contains("read-only"));

    let before = sandbox.read(CODEX);
    let said = sandbox.run(&["uninstall"]);
    assert!(said.stderr.contains("\n-[plugins.\"signet@signet-briefing\"]\n"), "{said}");
    assert_eq!((said.status, sandbox.read(CODEX)), (Some(0), before));
    assert!(!sandbox.path(".codex/plugins").exists());
    assert!(sandbox.ok(&["doctor"]).contains("its settings still name Signet"));
}

#[test]
fn a_link_in_a_read_only_folder_is_neither_made_nor_removed() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/mine/SKILL.md", "Mine.");
    set_mode(sandbox.path(".claude"), 0o555);
    sandbox.ok(&["install", "claude-code", "opencode", "--offline"]);
    assert!(!sandbox.path(".claude/CLAUDE.md").is_symlink());

    set_mode(sandbox.path(".config/opencode"), 0o555);
    let said = sandbox.run(&["uninstall"]);
    assert!(said.stderr.contains("`~/.config/opencode/AGENTS.md` is read-only"), "{said}");
    assert_eq!(said.status, Some(0));
    assert!(
        sandbox.path(".config/opencode/AGENTS.md").is_symlink()
            && sandbox.path(".config/opencode/plugins").exists()
    );
    assert!(!sandbox.path(".claude/skills/signet-briefing").exists());
    for folder in [".claude", ".config/opencode"] {
        set_mode(sandbox.path(folder), 0o755);
    }
}

#[test]
fn a_read_only_folder_costs_only_its_own_harness() {
    let sandbox = Sandbox::new();
    sandbox.write(".config/opencode/opencode.json", "{}");
    set_mode(sandbox.path(".config/opencode"), 0o555);
    let before = tree(&sandbox.path(".config"), &[]);
    let said = sandbox.run(&["install", "claude-code", "opencode", "--offline"]);
    assert_eq!((said.status, tree(&sandbox.path(".config"), &[])), (Some(1), before));
    let lines = said.stderr.lines().filter(|line| line.contains("pen") || line.contains("next session"));
    assert_snapshot!(lines.collect::<Vec<_>>().join("\n"), @"
    error: OpenCode cannot be connected, since `~/.config/opencode` is read-only
    hint: make that folder writable, and run `signet install opencode`
    The next session in Claude Code gets the briefing.
    ");
    set_mode(sandbox.path(".config/opencode"), 0o755);
}

#[test]
fn codex_passes_on_the_variables_that_the_user_names() {
    let sandbox = Sandbox::new();
    let server = || sandbox.read(".codex/plugins/cache/signet-briefing/signet/1.0.0/.mcp.json");
    install(&sandbox, "codex");
    sandbox.write(".agents/agent.yaml", "prompt: {toolEnv: [PULUMI_STACK, AWS_PROFILE]}");
    assert!(sandbox.run(&["doctor"]).stdout.contains("the connector is out of date"));
    install(&sandbox, "codex");
    assert_eq!([server().matches("PULUMI_STACK").count(), server().matches("\"AWS_PROFILE").count()], [1, 1]);
    sandbox.ok(&["doctor"]);

    sandbox.write(".agents/agent.yaml", "prompt: {toolEnv: ['TOKEN=hunter2']}");
    assert!(sandbox.run(&["doctor"]).stdout.contains("takes bare names"));
    install(&sandbox, "codex");
    assert!(!server().contains("hunter2"));
}
