//! Instructions that the user wrote for one harness reach them all, once.

use std::path::PathBuf;

use serde_json::json;

use super::{home_with, install, link};
use crate::support::system::{assert_mode, set_mode};
use crate::support::{Sandbox, harnesses, tree};

const RULE: &str = "Use tabs, never spaces.";
const AGENTS: &str = ".agents/AGENTS.md";
const CLAUDE: &str = ".claude/CLAUDE.md";
const CODEX: &str = ".codex/AGENTS.md";
const OPENCODE: &str = ".config/opencode/AGENTS.md";
const OH_MY_PI: &str = ".omp/agent/AGENTS.md";
const PI: &str = ".pi/agent/AGENTS.md";
const BLOCK: &str = "<!-- SIGNET:START -->\nOld.\n<!-- SIGNET:END -->\n";

fn linked_file(sandbox: &Sandbox) -> Option<PathBuf> {
    sandbox.path(AGENTS).read_link().ok()
}

/// Counts `text` in the file that each harness reads and in what its hook sends.
#[track_caller]
fn assert_each_gets_once(sandbox: &Sandbox, text: &str) {
    for harness in harnesses() {
        let candidates: &[&str] = match harness {
            "claude-code" => &[CLAUDE],
            "codex" => &[CODEX],
            "opencode" => &[OPENCODE, CLAUDE],
            "oh-my-pi" => &[OH_MY_PI, AGENTS],
            "pi" => &[PI],
            _ => &[],
        };
        let read = candidates.iter().find_map(|file| fs_err::read_to_string(sandbox.path(file)).ok());
        let sent = sandbox.run_with(&["hook", "session-start", "-H", harness], "{}").success();
        assert_eq!((read.unwrap_or_default() + &sent).matches(text).count(), 1, "{harness}");
    }
}

#[test]
fn any_harness_can_own_the_file_and_uninstall_gives_all_back() {
    for own_file in [CLAUDE, CODEX, OPENCODE, OH_MY_PI, PI] {
        let blank = "\u{feff}# Instructions\r\n\r\n";
        let sandbox = home_with(&[(own_file, &format!("\u{feff}{RULE}\r\n")), (AGENTS, blank)]);
        let before = tree(&sandbox.home, &[".agents"]);
        install(&sandbox, "all");
        assert_eq!(linked_file(&sandbox), Some(sandbox.path(own_file)));
        assert_each_gets_once(&sandbox, RULE);

        let again = sandbox.run(&["install", "all", "--yes", "--offline"]);
        assert!(again.stderr.starts_with("No file needs to change."), "{again}");

        sandbox.ok(&["uninstall"]);
        assert_eq!((linked_file(&sandbox), sandbox.read(AGENTS)), (None, blank.into()));
        assert_eq!(tree(&sandbox.home, &[".agents"]), before);
    }
}

#[test]
fn the_link_takes_a_yes_and_a_dry_run_shows_it() {
    let sandbox = home_with(&[(CLAUDE, RULE)]);
    let before = tree(&sandbox.home, &[]);
    let shown = sandbox.ok(&["install", "codex", "--yes", "--dry-run"]);
    assert!(shown.contains("link    ~/.agents/AGENTS.md -> ~/.claude/CLAUDE.md\n"), "{shown}");
    assert_eq!(tree(&sandbox.home, &[]), before);

    for flag in ["--dry-run", "--offline"] {
        let output = sandbox.run(&["install", "codex", flag]);
        assert!(
            output.stderr.contains("`~/.claude/CLAUDE.md` if `~/.agents/AGENTS.md` is a link"),
            "{output}"
        );
        assert!(output.stderr.contains("`signet install --yes` makes the link"), "{output}");
        assert_eq!(linked_file(&sandbox), None);
    }
    install(&sandbox, "codex");
    assert_eq!(sandbox.read(CODEX), RULE);
}

#[test]
fn files_that_differ_are_left_for_the_user_to_choose_between() {
    let sandbox = home_with(&[(CLAUDE, "Be brief."), (CODEX, RULE)]);
    let output = sandbox.run(&["install", "all", "--yes", "--offline"]);
    for part in ["`~/.claude/CLAUDE.md` and `~/.codex/AGENTS.md` differ", "`ln -sf FILE ~/.agents/AGENTS.md`"]
    {
        assert!(output.stderr.contains(part), "{output}");
    }
    assert_eq!(linked_file(&sandbox), None);

    fs_err::remove_file(sandbox.path(AGENTS)).unwrap();
    link(&sandbox, AGENTS, CODEX);
    assert_each_gets_once(&sandbox, RULE);
    sandbox.ok(&["uninstall"]);
    assert_eq!(linked_file(&sandbox), Some(sandbox.path(CODEX)));
}

#[test]
fn copies_count_as_one_file_until_they_part() {
    let sandbox = home_with(&[(CLAUDE, RULE), (CODEX, &format!("\u{feff}{RULE}\r\n"))]);
    install(&sandbox, "all");
    assert_eq!(linked_file(&sandbox), Some(sandbox.path(CLAUDE)));
    assert_each_gets_once(&sandbox, RULE);
    sandbox.write(CLAUDE, "Be brief.");
    assert_each_gets_once(&sandbox, "Be brief.");
}

#[test]
fn a_file_that_is_not_hand_written_or_leads_back_is_passed_over() {
    let generated = "# Auto-generated from ~/.agents/AGENTS.md\n# Source: ~/.agents/AGENTS.md\n\
                     # DO NOT EDIT - changes will be overwritten\n\nBe brief.\n";
    let texts = [
        "",
        "\u{feff}\r\n",
        "@~/.agents/AGENTS.md\n",
        "See @../.agents/AGENTS.md",
        "@rules.md",
        generated,
        BLOCK,
    ];
    // Connecting Codex alone leaves Claude Code's file uncleaned.
    for harness in ["all", "codex"] {
        for text in texts {
            let sandbox = home_with(&[(CLAUDE, text)]);
            install(&sandbox, harness);
            assert_eq!(linked_file(&sandbox), None, "{harness}: {text:?}");
        }
    }
}

#[test]
fn a_file_that_links_to_agents_md_is_no_rival() {
    let sandbox = home_with(&[(CODEX, RULE)]);
    link(&sandbox, CLAUDE, AGENTS);
    install(&sandbox, "all");
    assert_eq!(linked_file(&sandbox), Some(sandbox.path(CODEX)));
    assert_each_gets_once(&sandbox, RULE);
}

#[test]
fn an_old_block_is_not_shared_with_the_words_round_it() {
    let sandbox = home_with(&[(CLAUDE, &format!("{BLOCK}{RULE}"))]);
    install(&sandbox, "codex");
    assert_eq!(sandbox.read(CODEX), RULE);
}

#[test]
fn an_agents_md_with_words_or_a_link_of_the_users_stays() {
    let sandbox = home_with(&[(CLAUDE, RULE), (AGENTS, "Be brief.")]);
    install(&sandbox, "all");
    assert_eq!(sandbox.read(AGENTS), "Be brief.");

    let sandbox = home_with(&[(CLAUDE, RULE), ("dotfiles/blank.md", "")]);
    link(&sandbox, AGENTS, "dotfiles/blank.md");
    install(&sandbox, "all");
    assert_eq!(linked_file(&sandbox), Some(sandbox.path("dotfiles/blank.md")));
}

#[test]
fn the_link_stays_until_the_last_harness_goes_and_edits_outlast_it() {
    let sandbox = home_with(&[(CLAUDE, RULE)]);
    install(&sandbox, "all");
    sandbox.write(CLAUDE, "Be brief.");
    sandbox.ok(&["uninstall", "claude-code"]);
    assert_each_gets_once(&sandbox, "Be brief.");

    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.read(CLAUDE), "Be brief.");
    assert!(sandbox.read(AGENTS).starts_with("# Instructions"));
}

#[test]
fn uninstall_keeps_a_file_that_has_replaced_the_link() {
    let sandbox = home_with(&[(CLAUDE, RULE)]);
    install(&sandbox, "all");
    fs_err::rename(sandbox.path(CLAUDE), sandbox.path(AGENTS)).unwrap();
    install(&sandbox, "all");
    assert_each_gets_once(&sandbox, RULE);
    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.read(AGENTS), RULE);
}

#[test]
fn doctor_names_a_deleted_file_or_a_loop_and_install_mends_it() {
    for is_loop in [false, true] {
        let sandbox = home_with(&[(CLAUDE, RULE)]);
        install(&sandbox, "all");
        let sound = sandbox.ok(&["doctor"]);
        assert!(sound.contains("read at ~/.claude/CLAUDE.md"), "{sound}");

        fs_err::remove_file(sandbox.path(CLAUDE)).unwrap();
        if is_loop {
            link(&sandbox, CLAUDE, AGENTS);
        }
        let broken = sandbox.run(&["doctor"]);
        assert_eq!(broken.status, Some(1), "{broken}");
        assert!(
            broken.stdout.contains("is a link to `~/.claude/CLAUDE.md`, where there is no file"),
            "{broken}"
        );

        install(&sandbox, "all");
        sandbox.ok(&["doctor"]);
        assert_eq!(linked_file(&sandbox), None);
        sandbox.write(AGENTS, "Be brief.");
        assert_each_gets_once(&sandbox, "Be brief.");
    }
}

#[test]
fn install_closes_no_loop_with_a_broken_link_of_the_users() {
    let sandbox = Sandbox::new();
    link(&sandbox, AGENTS, CLAUDE);
    install(&sandbox, "all");
    assert!(!sandbox.path(CLAUDE).is_symlink());
    let report = sandbox.run(&["doctor"]);
    assert!(report.stdout.contains("put that file back, or remove the link"), "{report}");

    sandbox.write(CLAUDE, RULE);
    assert_each_gets_once(&sandbox, RULE);
}

#[test]
fn openclaw_is_sent_the_link_that_it_lists_but_cannot_read() {
    let sandbox = home_with(&[(CLAUDE, RULE)]);
    install(&sandbox, "openclaw");
    let payload = json!({"already_read": [sandbox.path(AGENTS)]}).to_string();
    let sent = sandbox.run_with(&["hook", "session-start", "-H", "openclaw"], payload).success();
    assert_eq!(sent.matches(RULE).count(), 1);
}

#[test]
fn a_harness_that_has_the_text_among_its_rules_gets_no_link() {
    let sandbox = home_with(&[(CODEX, RULE), (".claude/rules/tabs.md", RULE)]);
    install(&sandbox, "all");
    assert_eq!(linked_file(&sandbox), Some(sandbox.path(CODEX)));
    assert!(!sandbox.path(CLAUDE).exists());
    assert!(
        !sandbox.run_with(&["hook", "session-start", "-H", "claude-code"], "{}").success().contains(RULE)
    );
}

#[test]
fn an_override_is_not_shared_in_place_of_the_file_that_it_hides() {
    for (text, is_shared) in [("Only for today.", false), ("", true)] {
        let sandbox = home_with(&[(CODEX, RULE), (".codex/AGENTS.override.md", text)]);
        install(&sandbox, "all");
        assert_eq!(linked_file(&sandbox), if is_shared { Some(sandbox.path(CODEX)) } else { None });
    }
}

#[test]
fn the_file_that_the_link_replaced_gets_its_mode_back() {
    let sandbox = home_with(&[(CLAUDE, RULE), (AGENTS, "")]);
    set_mode(sandbox.path(AGENTS), 0o664);
    install(&sandbox, "codex");
    assert_eq!(linked_file(&sandbox), Some(sandbox.path(CLAUDE)));
    sandbox.ok(&["uninstall"]);
    assert_mode(sandbox.path(AGENTS), 0o664);
}

#[test]
fn doctor_notices_a_link_that_an_editor_replaced_until_it_is_mended_or_accepted() {
    for (saved, target) in [(AGENTS, CLAUDE), (CODEX, AGENTS)] {
        let sandbox = home_with(&[(CLAUDE, RULE)]);
        install(&sandbox, "all");
        let is_noticed = || {
            let report = sandbox.run(&["doctor", "--json"]).stdout;
            report.contains(&format!("`~/{saved}` was a link to `~/{target}` and is now a separate file"))
        };
        let save_as_copy = || {
            fs_err::remove_file(sandbox.path(saved)).unwrap();
            sandbox.write(saved, format!("{RULE}\nBe brief."));
        };
        assert!(!is_noticed());
        save_as_copy();
        assert!(is_noticed());
        fs_err::remove_file(sandbox.path(saved)).unwrap();
        link(&sandbox, saved, target);
        assert!(!is_noticed());

        save_as_copy();
        install(&sandbox, "all");
        assert!(!is_noticed());
        assert!(sandbox.read(saved).ends_with("Be brief."));
    }
}
