//! Installing beside the user's own files, and leaving again.

use serde_json::json;

use crate::rig::{Harness, INSTRUCTIONS, Step, User};

pub fn the_plugin_comes_and_goes_without_harm(harness: Harness) {
    const OWN: &str = "My own rule: tabs, never spaces.";
    let user = User::new();
    user.write_long_identity();
    user.write(harness.instruction_file(), OWN);
    user.install();
    if harness.is_opencode_2() {
        user.give_opencode_a_port();
    }
    let (listing, signet) = harness.plugin_listing();
    assert!(user.ok(listing).contains(signet));

    let briefing = user.briefing(harness, &[]);
    let request = &user.start(harness, "hello", [])[0];
    request.assert_briefed(&briefing);
    request.assert_count(INSTRUCTIONS, 1);
    request.assert_count(OWN, 1);

    let (executable, aside) = (user.path("bin/signet"), user.path("signet"));
    fs_err::rename(&executable, &aside).unwrap();
    user.model.script([Step::say("Still here.")]);
    let reply = user.ok(&[harness.turn("agent:main:alone", false), vec!["hello"]].concat());
    assert!(reply.contains("Still here."));
    user.model.requests()[0].assert_count("[signet active]", 0);
    fs_err::rename(&aside, &executable).unwrap();

    user.ok(&["signet", "uninstall", "all"]);
    assert!(!user.ok(listing).contains(signet));
    assert_eq!(user.read(harness.instruction_file()), OWN);
    for (path, text) in harness.settings(&user.model.url) {
        assert_eq!(user.read(path), text);
    }
}

/// The file is Claude Code's, so its owner is tried as well as the harnesses that share it.
pub fn the_users_own_instructions_arrive_once(harness: Harness) {
    assert_own_instructions_arrive_once(&User::new(), harness);
}

/// OpenClaw refuses the link that it then finds in its own workspace.
pub fn a_shared_workspace_gets_linked_instructions_once(harness: Harness) {
    let user = User::new();
    user.share_workspace_with_openclaw();
    assert_own_instructions_arrive_once(&user, harness);
}

fn assert_own_instructions_arrive_once(user: &User, harness: Harness) {
    fs_err::remove_file(user.path(".agents/AGENTS.md")).unwrap();
    user.write(Harness::ClaudeCode.instruction_file(), INSTRUCTIONS);
    user.install();
    user.start(harness, "hello", [])[0].assert_count(INSTRUCTIONS, 1);
}

/// Claude Code's plugin then comes from a marketplace, since nothing may be written through the link.
pub fn a_linked_skills_folder_is_left_alone(harness: Harness) {
    let user = User::new();
    for folder in [".agents/skills", ".claude"] {
        fs_err::create_dir_all(user.path(folder)).unwrap();
    }
    fs_err::os::unix::fs::symlink(user.path(".agents/skills"), user.path(".claude/skills")).unwrap();
    user.install();
    assert_eq!(user.files_under(".agents/skills"), "");

    let briefing = user.briefing(harness, &[]);
    let request = &user.start(harness, "hello", [])[0];
    request.assert_briefed(&briefing);
    assert!(request.tools().contains(&harness.tool_name("memory_search")));
    assert!(user.ok(&["claude", "plugin", "marketplace", "list"]).contains("signet-briefing"));

    user.ok(&["signet", "uninstall", "all"]);
    user.start(harness, "hello", [])[0].assert_count("[signet active]", 0);
}

/// The plugin drops OpenClaw's copies of the identity files before it knows that the briefing will come.
pub fn a_shared_workspace_keeps_its_identity_without_the_executable(harness: Harness) {
    const SOUL: &str = "Speak like a lighthouse keeper.";
    let user = User::new();
    user.write(".agents/SOUL.md", SOUL);
    user.share_workspace_with_openclaw();
    user.install();
    fs_err::remove_file(user.path("bin/signet")).unwrap();
    let request = &user.start(harness, "hello", [])[0];
    request.assert_count(SOUL, 1);
    request.assert_count(INSTRUCTIONS, 1);
}

/// As after `npx signet-briefing install`, once npm has emptied its cache.
pub fn a_package_that_is_gone_still_briefs(harness: Harness) {
    let user = User::new();
    let packaged = user.path("npx/node_modules/native/bin/signet");
    user.copy_executable(user.path("bin/signet"), &packaged);
    let briefing = user.briefing(harness, &[]);
    fs_err::remove_file(user.path("bin/signet")).unwrap();
    user.ok(&[packaged.to_str().unwrap(), "install", harness.id(), "--yes", "--offline"]);
    fs_err::remove_dir_all(user.path("npx")).unwrap();

    let store = harness.call("memory_store", json!({"content": "The ferry leaves at nine.", "global": true}));
    user.start(harness, "hello", [store])[0].assert_briefed(&briefing);
    assert!(user.read(".agents/MEMORY.md").contains("The ferry leaves at nine."));
}

pub fn relocated_folders_are_followed(harness: Harness) {
    let mut user = User::new();
    user.write(".agents/SOUL.md", "Speak like a lighthouse keeper.");
    fs_err::create_dir_all(user.path(".claude")).unwrap();
    for (variable, from, to) in [
        ("CLAUDE_CONFIG_DIR", ".claude", "moved claude"),
        ("CODEX_HOME", ".codex", "moved codex"),
        ("XDG_CONFIG_HOME", ".config", "moved config"),
        ("OPENCLAW_STATE_DIR", ".openclaw", "moved openclaw"),
        ("PI_CODING_AGENT_DIR", ".pi/agent", "moved pi"),
    ] {
        fs_err::rename(user.path(from), user.path(to)).unwrap();
        user.env.push((variable, user.path(to).display().to_string()));
    }
    user.write(".omp/profiles/work/agent/config.yml", user.read(".omp/agent/config.yml"));
    user.env.push(("OMP_PROFILE", "work".into()));
    // No variable names the workspace, so the plugins must.
    let workspace = user.path("moved workspace");
    fs_err::rename(user.path(".agents"), &workspace).unwrap();
    let signet =
        |args: &[&str]| user.ok(&[&["signet", "--path", workspace.to_str().unwrap()], args].concat());
    signet(&["install", "all", "--yes", "--offline"]);

    let briefing = signet(&["prompt"]);
    let store = harness.call("memory_store", json!({"content": "The ferry leaves at nine.", "global": true}));
    let request = &user.start(harness, "hello", [store])[0];
    request.assert_briefed(briefing.trim_end());
    request.assert_count(INSTRUCTIONS, 1);
    // With `CLAUDE_CONFIG_DIR` set, oh-my-pi looks for MCP servers in Claude Code's plugins too.
    request.assert_count("signet_signet_memory_search", 0);
    assert!(signet(&["recall", "ferry"]).contains("The ferry leaves at nine."));
    assert!(!user.path(".agents").exists());
}
