//! Each plugin goes where its harness will look, however that has been moved.

use super::{home_with, install, link};
use crate::support::{Sandbox, tree};

/// Installs with `variables` set to paths in the home, and expects exactly these top-level additions.
#[track_caller]
fn check(harness: &str, present: &[&str], variables: &[(&str, &str)], expected: &[&str]) {
    let sandbox = home_with(&present.iter().map(|path| (*path, "{}")).collect::<Vec<_>>());
    let before = tree(&sandbox.home, &[]);
    let mut command = sandbox.command(&["install", harness, "--yes", "--offline"]);
    for (name, value) in variables {
        command.env(name, value.replace('~', sandbox.home.to_str().unwrap()));
    }
    sandbox.finish(command, "").success();

    let mut changed = tree(&sandbox.home, &[".agents"]);
    changed.retain(|path, entry| entry != "folder" && before.get(path) != Some(entry));
    for path in changed.keys() {
        assert!(expected.iter().any(|place| path.starts_with(place)), "{path} is out of place");
    }
    for place in expected {
        assert!(changed.keys().any(|path| path.starts_with(place)), "nothing is at {place}");
    }
}

#[test]
fn relocation_variables_are_honoured() {
    check("claude-code", &[], &[("CLAUDE_CONFIG_DIR", "~/c")], &["c/skills/signet-briefing/", "c/CLAUDE.md"]);
    check("codex", &[], &[("CODEX_HOME", "~/c")], &["c/"]);
    check("opencode", &[], &[("XDG_CONFIG_HOME", "~/x")], &["x/opencode/plugins/", "x/opencode/AGENTS.md"]);
    check(
        "opencode",
        &[],
        &[("OPENCODE_CONFIG_DIR", "~/o")],
        &[".config/opencode/plugins/", "o/plugins/", "o/AGENTS.md"],
    );
    check("openclaw", &[], &[("OPENCLAW_STATE_DIR", "~/s")], &["s/extensions/", "s/openclaw.json"]);
    check("openclaw", &[], &[("OPENCLAW_HOME", "~/h")], &["h/.openclaw/"]);
    check("openclaw", &[], &[("OPENCLAW_CONFIG_PATH", "~/c.json")], &[".openclaw/extensions/", "c.json"]);
    check("oh-my-pi", &[], &[("PI_CONFIG_DIR", ".pi")], &[".pi/plugins/"]);
    check("oh-my-pi", &[], &[("PI_CODING_AGENT_DIR", "~/a")], &[".omp/plugins/"]);
    check("oh-my-pi", &[], &[("XDG_DATA_HOME", "~/d")], &[".omp/plugins/"]);
    check("oh-my-pi", &["d/omp/x"], &[("XDG_DATA_HOME", "~/d")], &["d/omp/plugins/"]);
    check(
        "pi",
        &[],
        &[("PI_CODING_AGENT_DIR", "~/a")],
        &["a/signet-briefing/", "a/settings.json", "a/AGENTS.md"],
    );
    // The folder is oh-my-pi's, until pi has run there too.
    check("pi", &["a/agent.db"], &[("PI_CODING_AGENT_DIR", "~/a")], &[".pi/agent/"]);
    check("pi", &["a/agent.db", "a/auth.json"], &[("PI_CODING_AGENT_DIR", "~/a")], &["a/"]);
}

#[test]
fn every_profile_gets_the_plugin() {
    let work = [".openclaw/", ".openclaw-work/extensions/", ".openclaw-work/openclaw.json"];
    check("openclaw", &[".openclaw-work/openclaw.json"], &[], &work);
    let all = [".omp/plugins/", ".omp/profiles/old/plugins/", ".omp/profiles/new/plugins/"];
    check("oh-my-pi", &[".omp/profiles/old/agent/x"], &[("OMP_PROFILE", "new")], &all);
}

#[test]
fn openclaws_former_folder_is_not_shadowed() {
    check(
        "openclaw",
        &[".clawdbot/clawdbot.json"],
        &[],
        &[".clawdbot/extensions/", ".clawdbot/clawdbot.json"],
    );
}

#[test]
fn an_included_plugins_table_is_edited_in_its_own_file() {
    const ROOT: &str = "{plugins: {$include: './plugins.json5'}}";
    let sandbox =
        home_with(&[(".openclaw/openclaw.json", ROOT), (".openclaw/plugins.json5", "{allow: ['mine']}")]);
    install(&sandbox, "openclaw");
    assert_eq!(sandbox.read(".openclaw/openclaw.json"), ROOT);
    let plugins = sandbox.read(".openclaw/plugins.json5");
    assert!(
        plugins.contains("allowConversationAccess") && plugins.matches("signet").count() == 2,
        "{plugins}"
    );
}

#[test]
fn nothing_is_written_through_a_link_among_claude_codes_skills() {
    for (from, to) in [(".claude/skills/signet", "mine/signet"), (".claude/skills", "mine")] {
        let sandbox = home_with(&[("mine/signet/SKILL.md", "Mine.")]);
        link(&sandbox, from, to);
        let before = tree(&sandbox.path("mine"), &[]);
        install(&sandbox, "claude-code");
        assert_eq!(tree(&sandbox.path("mine"), &[]), before);
        assert!(sandbox.path(from).is_symlink());
    }
}

#[test]
fn an_approval_given_in_codex_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    install(&sandbox, "codex");
    let approved = sandbox
        .read(".codex/config.toml")
        .replace("trusted_hash", "trusted_content_hash = 'x'\ntrusted_hash");
    sandbox.write(".codex/config.toml", &approved);
    install(&sandbox, "codex");
    assert_eq!(sandbox.read(".codex/config.toml"), approved);
}
