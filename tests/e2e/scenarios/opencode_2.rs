//! Where OpenCode 2 differs. `cargo xtask e2e` runs the scenarios named `second_line` with it alone.

use std::env;

use serde_json::json;

use super::agents;
use crate::rig::{Harness, INSTRUCTIONS, Step, Terminal, User, eventually};

/// One process serves all terminals, with the variables of the one that started it.
pub fn second_line_keeps_projects_and_roles_apart_in_its_service(harness: Harness) {
    const OF_THE_APP: &str = "The app's staging database listens on port 6543.";
    let user = User::new();
    user.install();
    user.give_opencode_a_port();
    user.ok(&["signet", "remember", OF_THE_APP]);
    let turn_in = |folder: &str, prompt: &str| {
        user.model.script([harness.call("memory_list", json!({})), Step::say("Done.")]);
        let mut command = user.command(&["opencode", "run"]);
        command.current_dir(user.repository(folder));
        user.finish(command, prompt);
        user.model.requests().remove(1)
    };

    agents::dispatch(&user, harness);
    let in_app = turn_in("code/app", "in-the-app");
    in_app.assert_count("Only the lead has a soul.", 1);
    assert!(in_app.tool_result().contains(OF_THE_APP));
    let elsewhere = turn_in("code/other", "elsewhere");
    elsewhere.assert_count("[signet active]", 1);
    elsewhere.assert_count("6543", 0);
    assert!(user.captured().contains(&vec!["elsewhere".into(), "Done.".into()]));

    user.ok(&["signet", "agent", "remove", "reviewer"]);
    agents::dispatch(&user, harness);
}

pub fn second_line_carries_on_a_session_of_the_first_without_doubling_it(harness: Harness) {
    let user = User::with_real_clock();
    let folders: Vec<_> = env::split_paths(&env::var("SIGNET_E2E_PATH").unwrap()).collect();
    let first = folders.iter().map(|folder| folder.join("opencode")).rfind(|file| file.exists()).unwrap();
    user.model.script([Step::say("first-reply")]);
    user.ok_with(&[first.to_str().unwrap(), "run"], "first-prompt");
    user.install();
    assert_eq!(user.captured(), [["first-prompt", "first-reply"]]);

    // It copies the old sessions in the background.
    eventually("the session is copied", || {
        user.ok(&["opencode", "session", "list", "--standalone"]).contains("ses_")
    });
    assert!(user.resume(harness, "second-prompt", [Step::say("second-reply")])[0].has("first-reply"));
    user.ok(&["signet", "session", "import", "--yes"]);
    assert_eq!(user.captured(), [["first-prompt", "first-reply", "second-prompt", "second-reply"]]);
}

pub fn second_line_withdraws_what_is_undone(harness: Harness) {
    let user = User::with_real_clock();
    user.install();
    let terminal = Terminal::open(&user, harness);
    let is_captured = |text: &str| user.files_under(".agents/sessions").contains(text);
    for turn in ["kept", "undone"] {
        user.model.script([Step::say(&format!("{turn}-reply"))]);
        terminal.submit(&format!("{turn}-prompt"));
        eventually("the turn is captured", || is_captured(&format!("{turn}-reply")));
    }
    terminal.submit("/undo");
    eventually("the turn is undone", || !terminal.screen().contains("undone-reply"));
    user.model.script([Step::say("last-reply")]);
    // The undone prompt is back in the editor.
    terminal.submit("-again");
    eventually("the turn is captured", || is_captured("last-reply"));

    let session = user.session(&["show", user.session(&["list"])[0]["id"].as_str().unwrap()]);
    let kinds: Vec<_> =
        session["turns"].as_array().unwrap().iter().map(|turn| turn["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["user", "assistant", "withdrawn", "withdrawn", "user", "assistant"], "{session:#}");
}

/// OpenCode 1 adds this folder to the usual one, and OpenCode 2 reads it in place of that.
pub fn a_second_folder_of_settings_has_one_plugin(harness: Harness) {
    let mut user = User::new();
    for (path, text) in harness.settings(&user.model.url) {
        user.write(&path.replace(".config/opencode", "work"), text);
    }
    user.env.push(("OPENCODE_CONFIG_DIR", user.path("work").display().to_string()));
    user.install();
    let request = &user.start(harness, "hello", [])[0];
    request.assert_count("[signet active]", 1);
    request.assert_count(INSTRUCTIONS, 1);
    assert!(user.ok(&["signet", "doctor"]).ends_with("0 problems.\n"));
}
