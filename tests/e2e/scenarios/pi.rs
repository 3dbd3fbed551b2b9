//! What only pi does: extensions that replace the prompt, ids of the user's, scripts, and its tree.

use serde_json::{Value, json};

use crate::rig::{Harness, Step, Terminal, User, eventually};

/// Each turn of the one session, as `KIND: TEXT`.
fn turns(user: &User) -> Vec<String> {
    let shown = user.session(&["show", user.session(&["list"])[0]["id"].as_str().unwrap()]);
    let line =
        |turn: &Value| format!("{}: {}", turn["kind"].as_str().unwrap(), turn["text"].as_str().unwrap());
    shown["turns"].as_array().unwrap().iter().map(line).collect()
}

pub fn an_extension_that_replaces_the_prompt_costs_no_briefing(harness: Harness) {
    let user = User::new();
    user.install();
    let replace = |prompt: &str| {
        format!(
            "export default (pi) => pi.on('before_agent_start', (event) => ({{systemPrompt: {prompt}}}));"
        )
    };
    // pi loads the first before Signet's plugin, and the second after it.
    user.write("before.js", replace("event.systemPrompt + ' Talk like a pirate.'"));
    user.write("after/index.js", replace("'Talk like a pirate.'"));
    let before = user.path("before.js").display().to_string();
    let assert_briefed = |options: &[&str]| {
        let briefing = user.briefing(harness, &[]);
        user.model.script([]);
        user.ok(&[&["pi", "--print", "--no-session"], options, &["hello"]].concat());
        let request = &user.model.requests()[0];
        request.assert_count("Talk like a pirate.", 1);
        request.assert_briefed(&briefing);
    };
    assert_briefed(&["--extension", &before]);
    user.ok(&["pi", "install", user.path("after").to_str().unwrap()]);
    assert_briefed(&[]);
    assert_eq!(user.captured(), Vec::<Vec<String>>::new());
}

pub fn a_compaction_within_a_turn_builds_the_briefing_anew(harness: Harness) {
    let user = User::new();
    user.install();
    user.start(harness, "first-prompt", [Step::say("first-reply")]);
    let edit = harness.shell("printf 'Speak like a %s captain.' ferry > ~/.agents/SOUL.md");
    let requests = user.resume(harness, "fill-up", [edit.overflowing()]);
    assert!(!requests[1].has_message("first-reply"), "nothing was compacted");
    requests[1].assert_count("[signet active]", 1);
    requests[1].assert_count("ferry captain", 1);
    assert!(!user.files_under(".pi/agent/sessions").contains("[signet active]"));
}

pub fn one_id_in_two_projects_is_two_sessions(harness: Harness) {
    let user = User::with_real_clock();
    user.install();
    for project in ["app", "other"] {
        user.model.script([
            harness.call("memory_store", json!({"content": format!("Kept in {project}.")})),
            Step::say("Done."),
        ]);
        let mut command = user.command(&["pi", "--print", "--session-id", "main", project]);
        command.current_dir(user.repository(&format!("code/{project}")));
        user.finish(command, "");
        user.model.requests()[0].assert_count("Kept in", 0);
    }
    user.ok(&["signet", "session", "import", "--yes"]);
    assert_eq!(user.captured(), [["app", "Done."], ["other", "Done."]]);
    let here = user.json(&["session", "list", "--json"])[0]["id"].take();
    assert_eq!(
        user.session(&["show", here.as_str().unwrap()])["linkedMemories"][0]["content"],
        "Kept in app."
    );

    user.model.script([]);
    user.ok(&["signet", "run", "pi", "--resume", "and-then"]);
    assert!(user.model.requests()[0].has_message("app"));
}

pub fn skills_files_and_scripts_leave_only_what_was_typed_and_done(harness: Harness) {
    let user = User::new();
    user.write(
        ".agents/skills/review/SKILL.md",
        "---\nname: review\ndescription: Reviews\n---\nA xylograph.",
    );
    let notes = user.write("code/app/notes.txt", "Another xylograph.");
    user.install();
    assert!(user.start(harness, "/skill:review the parser", [Step::say("Read.")])[0].has("A xylograph."));
    let code =
        "await tools.bash({command: 'make'}); await tools.write({path: 'done.txt', content: 'xylograph'})";
    user.model.script([Step::call("codemode", json!({"code": code})), Step::say("Built.")]);
    user.ok(&["pi", "--print", "--continue", "--tools", "+codemode", "@notes.txt", "build it"]);
    assert!(user.model.requests()[0].has("Another xylograph."));

    let attached = format!("user: @{} build it", notes.display());
    let expected = [
        "user: /skill:review the parser",
        "assistant: Read.",
        &attached,
        "command: make",
        "edit: done.txt",
        "assistant: Built.",
    ];
    assert_eq!(turns(&user), expected);
}

pub fn a_branch_that_is_left_is_withdrawn(harness: Harness) {
    let user = User::new();
    user.install();
    let terminal = Terminal::open(&user, harness);
    let ask = |prompt: &str, reply: &str| {
        user.model.script([Step::say(reply)]);
        terminal.submit(prompt);
        eventually("the turn is captured", || user.files_under(".agents/sessions").contains(reply));
    };
    ask("first-prompt", "first-reply");
    ask("second-prompt", "second-reply");
    terminal.submit("/tree");
    terminal.wait_for("Session Tree");
    ["Up", "Up", "Enter"].into_iter().for_each(|key| terminal.press(key));
    terminal.wait_for("No summary");
    terminal.press("Enter");
    eventually("the branch is left", || !terminal.screen().contains("second-reply"));
    ask("third-prompt", "third-reply");

    let kinds: Vec<_> = turns(&user).iter().map(|turn| turn.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(kinds, ["user", "assistant", "withdrawn", "withdrawn", "user", "assistant"]);
}

pub fn a_command_runs_once_the_user_has_seen_and_approved_it(harness: Harness) {
    let user = User::new();
    user.install();
    user.model.script([harness.call("secret_exec", json!({"command": "touch ~/ran", "secrets": {}}))]);
    let terminal = Terminal::open(&user, harness);
    terminal.submit("use-it");
    terminal.wait_for("Allow signet_secret_exec?");
    terminal.wait_for("touch ~/ran");
    assert!(!user.path("ran").exists());
    terminal.press("Enter");
    user.model.wait_for(|request| request.has("\"stdout"));
    assert!(user.path("ran").exists());
}
