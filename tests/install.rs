//! `signet install` and `uninstall` leave the user's files as the user's.

use insta::assert_snapshot;
use proptest::prelude::*;

use crate::support::system::{set_mode, symlink};
use crate::support::{Sandbox, tree};

const INSTALL: [&str; 4] = ["install", "all", "--yes", "--offline"];
const BLOCK: &str = "<!-- SIGNET:START -->\nSignet Agent System\n===\n<!-- SIGNET:END -->\n";
const CONFIGS: [(&str, &str); 4] = [
    (".claude/settings.json", "{\n\t\"model\": \"opus\",\n\t\"enabledPlugins\": {\"mine@x\": true}\n}\n"),
    (".codex/config.toml", "# mine\nmodel = 'x'  # why\n\n[plugins.\"mine@x\"]\nenabled = true\n# the end\n"),
    (".config/opencode/opencode.jsonc", "{\n  // mine\n  \"theme\": \"dark\",\n}\n"),
    (
        ".openclaw/openclaw.json",
        "// mine\n{\n  plugins: { allow: ['mine'], /* few */ },\n  port: 0x1F, // why\n}\n",
    ),
];

fn lived_in() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in CONFIGS {
        sandbox.write(path, text);
    }
    sandbox
}

#[test]
fn a_first_install_says_what_it_did_and_what_is_next() {
    let sandbox = Sandbox::new();
    assert!(Sandbox::new().run(&["install", "--offline"]).stderr.contains("no harness was found"));
    sandbox.write(".codex/config.toml", "");
    assert_snapshot!(sandbox.run(&["install", "--offline"]));
    assert!(!sandbox.read(".codex/config.toml").contains("trusted_hash"));
    sandbox.ok(&["install", "--offline", "--yes"]);
    assert!(sandbox.read(".codex/config.toml").contains("trusted_hash"));
    assert!(!sandbox.run(&["install", "--offline"]).stderr.contains("consent"));
    assert!(!sandbox.read(".agents/AGENTS.md").to_lowercase().contains("signet"));
}

#[test]
fn a_dry_run_and_a_second_run_write_nothing() {
    let sandbox = lived_in();
    let before = tree(&sandbox.home, &[]);
    let diff = sandbox.ok(&[&INSTALL[..], &["--dry-run"]].concat());
    assert!(
        diff.contains("edit    ~/.codex/config.toml\n--- ~/.codex/config.toml")
            && diff.contains("\n+enabled = true")
    );
    assert_eq!(tree(&sandbox.home, &[]), before);

    sandbox.ok(&INSTALL);
    let installed = tree(&sandbox.home, &[]);
    assert_eq!(sandbox.ok(&INSTALL), "");
    assert!(sandbox.ok(&["uninstall", "--dry-run"]).contains("\n-enabled = true"));
    assert_eq!(tree(&sandbox.home, &[]), installed);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn uninstall_gives_back_every_byte(ways in prop::array::uniform4((0..6, any::<[bool; 3]>()))) {
        let sandbox = Sandbox::new();
        for ((path, text), (presence, [crlf, bom, trimmed])) in CONFIGS.into_iter().zip(ways) {
            let text = if presence == 1 { "" } else if trimmed { text.trim_end() } else { text };
            let text = if crlf { text.replace('\n', "\r\n") } else { text.into() };
            if presence > 0 {
                sandbox.write(path, if bom { format!("\u{feff}{text}") } else { text });
            }
        }
        let before = tree(&sandbox.home, &[".agents"]);
        sandbox.ok(&["install", "all", "--offline"]);
        sandbox.ok(&INSTALL);
        prop_assert_ne!(&tree(&sandbox.home, &[".agents"]), &before);
        sandbox.ok(&["uninstall", "all"]);
        prop_assert_eq!(tree(&sandbox.home, &[".agents"]), before);
        prop_assert!(sandbox.path(".agents/SOUL.md").exists());
    }
}

#[test]
fn a_file_edited_since_loses_just_our_entries() {
    let sandbox = lived_in();
    sandbox.ok(&INSTALL);
    let edit = |text: &str| text.replace("mine", "ours now");
    for (path, _) in CONFIGS {
        sandbox.write(path, edit(&sandbox.read(path)));
    }
    sandbox.ok(&INSTALL);
    sandbox.ok(&["uninstall"]);
    assert_snapshot!(CONFIGS.map(|(path, _)| format!("== {path}\n{}", sandbox.read(path))).concat());
}

#[test]
fn uninstall_works_without_the_record() {
    let sandbox = lived_in();
    sandbox.ok(&INSTALL);
    fs_err::remove_dir_all(sandbox.path(".agents")).unwrap();
    sandbox.ok(&["uninstall"]);
    let left = tree(&sandbox.home, &[".agents"]);
    assert_eq!(left.iter().find(|(path, content)| format!("{path}{content}").contains("signet")), None);
}

#[test]
fn a_linked_file_is_edited_at_its_target_and_keeps_its_mode() {
    let sandbox = Sandbox::new();
    let target = sandbox.write("dotfiles/codex.toml", CONFIGS[1].1);
    set_mode(&target, 0o640);
    fs_err::create_dir(sandbox.path(".codex")).unwrap();
    symlink("../dotfiles/codex.toml", sandbox.path(".codex/config.toml")).unwrap();
    let before = tree(&sandbox.home, &[".agents"]);
    sandbox.ok(&["install", "codex", "--offline"]);
    assert!(
        sandbox.path(".codex/config.toml").is_symlink()
            && sandbox.read("dotfiles/codex.toml").contains("signet")
    );
    assert_eq!(sandbox.read(".agents/.signet/backups/20270102T093000Z-01/dotfiles/codex.toml"), CONFIGS[1].1);
    sandbox.ok(&["uninstall"]);
    assert_eq!(tree(&sandbox.home, &[".agents"]), before);
}

#[test]
fn a_config_that_does_not_parse_is_named_and_nothing_changes() {
    let broken = [
        (".claude/settings.json", &b"{\n  \"a\": 1\n  \"b\": 2\n}"[..]),
        (".codex/config.toml", b"a = 1\n\nb = \n"),
        (".codex/config.toml", b"a = 1\n# caf\xe9\n"),
        (".codex/config.toml", b"plugins = 3\n"),
        (".openclaw/openclaw.json", b"{\n  plugins: {\n"),
    ];
    let refusal = |(path, bytes)| {
        let sandbox = lived_in();
        sandbox.write(path, bytes);
        let before = tree(&sandbox.home, &[]);
        let output = sandbox.run(&INSTALL);
        assert_eq!((output.status, tree(&sandbox.home, &[])), (Some(1), before));
        output.stderr
    };
    assert_snapshot!(broken.map(refusal).concat());
}

#[test]
fn a_failure_part_way_rolls_back() {
    let sandbox = lived_in();
    sandbox.write(".agents/AGENTS.md", BLOCK);
    // Planning sees an empty place there, and only making the folder fails.
    sandbox.write(".omp", "a file where a folder belongs");
    let before = tree(&sandbox.home, &[]);
    assert_eq!(sandbox.run(&INSTALL).status, Some(1));
    assert_eq!(tree(&sandbox.home, &[]), before);
}

#[test]
fn a_link_never_hides_a_file_that_the_harness_was_reading() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/CLAUDE.md", "Mine.");
    sandbox.ok(&INSTALL);
    assert_eq!(sandbox.read(".claude/CLAUDE.md"), "Mine.");
    assert!(!sandbox.path(".config/opencode/AGENTS.md").exists());
    assert_eq!(
        fs_err::read_link(sandbox.path(".codex/AGENTS.md")).unwrap(),
        sandbox.path(".agents/AGENTS.md")
    );
}

#[test]
fn marked_blocks_go_after_a_backup_and_stay_gone() {
    let sandbox = Sandbox::new();
    let stray = "<!-- SIGNET:START -->\nMine too.\n";
    sandbox.write(".agents/AGENTS.md", format!("Mine.\n{stray}{BLOCK}After.\n"));
    sandbox
        .write(".codex/AGENTS.md", [b"caf\xe9\r\n", BLOCK.replace('\n', "\r\n").as_bytes(), b"end"].concat());
    let output = sandbox.run(&INSTALL);
    assert!(
        output.stderr.contains("`~/.agents/AGENTS.md`, line 2, has a Signet marker with no partner"),
        "{output}"
    );
    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.read(".agents/AGENTS.md"), format!("Mine.\n{stray}After.\n"));
    assert_eq!(fs_err::read(sandbox.path(".codex/AGENTS.md")).unwrap(), b"caf\xe9\r\nend");
    assert!(
        sandbox
            .read(".agents/.signet/backups/20270102T093000Z-01-migration/.agents/AGENTS.md")
            .contains(BLOCK)
    );
}

#[test]
fn backups_do_not_grow_without_bound() {
    let sandbox = lived_in();
    for _ in 0..12 {
        sandbox.ok(&["install", "codex", "--offline"]);
        sandbox.ok(&["uninstall"]);
    }
    assert_eq!(fs_err::read_dir(sandbox.path(".agents/.signet/backups")).unwrap().count(), 20);
}

#[test]
fn each_relocation_is_an_install_of_its_own() {
    let sandbox = Sandbox::new();
    let in_home = |home: &str, args: &[&str]| {
        let mut command = sandbox.command(args);
        command.env("CODEX_HOME", sandbox.path(home));
        sandbox.finish(command, "").success();
    };
    ["one", "two"].iter().for_each(|home| in_home(home, &["install", "codex", "--offline"]));
    in_home("one", &["uninstall", "codex"]);
    assert_eq!((sandbox.path("one").exists(), sandbox.path("two/config.toml").exists()), (false, true));
    sandbox.ok(&["uninstall", "codex"]);
    assert!(!sandbox.path("two").exists());
}

#[test]
fn an_install_at_another_path_says_how_other_commands_find_it() {
    let output = Sandbox::new().run(&["install", "opencode", "--offline", "--path", "~/brain"]);
    assert!(output.stderr.contains("Set `SIGNET_PATH` to `~/brain`"), "{output}");
}
