//! What is stored or said in one harness is found from the next.

use std::process::Stdio;

use serde_json::json;

use crate::rig::{Harness, Step, Terminal, User, eventually};

const SEVEN_TOOLS: [&str; 7] = [
    "memory_search",
    "memory_store",
    "session_expand",
    "entity_expand",
    "entity_sessions",
    "secret_list",
    "secret_exec",
];

/// No one is there to approve anything, so each call that returns ran unasked.
pub fn memories_and_sessions_reach_the_next_harness(harness: Harness) {
    const STORED: &str = "The staging database listens on port 6543.";
    const SAID: &str = "Let us call the release Pomegranate.";
    const REPLY: &str = "Noted, and a fine name it is.";
    let user = User::new();
    user.install();
    let briefing = user.briefing(harness, &[]);

    let store = harness.call("memory_store", json!({"content": STORED, "global": true}));
    let requests = user.start(harness, SAID, [store, Step::say(REPLY)]);
    for tool in SEVEN_TOOLS {
        assert!(briefing.contains(tool), "the briefing does not name {tool}");
        assert!(requests[0].tools().contains(&harness.tool_name(tool)), "{tool} is not offered");
    }
    #[cfg(target_os = "linux")]
    eventually("the MCP server has ended with its harness", || !user.has_signet_running());
    let sessions = user.json(&["session", "list", "--all-projects", "--json"]);
    let session = sessions[0]["id"].as_str().unwrap();

    // OpenClaw's project is its own workspace.
    let (next, all_projects) = (harness.next(), [harness, harness.next()].contains(&Harness::OpenClaw));
    let script = [
        next.call("memory_search", json!({"query": "staging database"})),
        next.call("memory_search", json!({"query": "pomegranate", "all_projects": all_projects})),
        next.call(
            "session_expand",
            json!({"id": session, "include_transcript": true, "all_projects": all_projects}),
        ),
    ];
    let results: Vec<_> =
        user.start(next, "look-it-up", script)[1..].iter().map(|it| it.tool_result()).collect();
    assert!(results[0].contains(STORED), "{}", results[0]);
    assert!(results[1].contains(SAID) && results[1].contains(session), "{}", results[1]);
    for text in [SAID, REPLY, STORED] {
        assert!(results[2].contains(text), "{}", results[2]);
    }
}

/// MCP calls these two destructive, which is why Codex would ask.
pub fn a_memory_is_corrected_and_forgotten_unasked(harness: Harness) {
    let user = User::new();
    user.install();
    let id = user.json(&["remember", "--json", "The ferry leaves at nine."])["id"].take();
    let script = [
        harness.call(
            "memory_modify",
            json!({"id": id, "content": "The ferry leaves at ten.", "reason": "It changed."}),
        ),
        harness.call("memory_get", json!({"id": id})),
        harness.call("memory_forget", json!({"id": id, "reason": "There is a bridge."})),
    ];
    assert!(user.start(harness, "mend-it", script)[2].tool_result().contains("at ten"));
    assert!(!user.ok(&["signet", "memory", "list"]).contains("ferry"));
}

pub fn what_is_injected_is_never_captured(harness: Harness) {
    const RECALLED: &str = "Deployments to the kestrel cluster need the canary flag.";
    let user = User::new();
    user.write(".agents/SOUL.md", "Speak like a lighthouse keeper.");
    user.write(
        ".agents/agent.yaml",
        "prompt:\n  contexts:\n    - {name: weather, order: 0, text: Drizzle.}\n",
    );
    user.install();
    user.start(harness, "first-prompt", [Step::say("first-reply")]);

    // Stored after the briefing was frozen, it can only arrive beside the prompt.
    user.ok(&["signet", "remember", "--global", RECALLED]);
    let prompt = "Which flag do deployments to the kestrel cluster need?";
    user.resume(harness, prompt, [Step::say("second-reply")])[0].assert_count(RECALLED, 1);

    let transcripts = user.files_under(".agents/sessions");
    assert!(transcripts.contains("second-reply"), "{transcripts}");
    for injected in ["[signet active]", "lighthouse", "Drizzle", "canary", "<signet-", "imperative"] {
        assert!(!transcripts.contains(injected), "{injected} is in {transcripts}");
    }
    assert_eq!(user.captured(), [["first-prompt", "first-reply", prompt, "second-reply"]]);
}

pub fn twenty_sessions_add_only_what_was_said(harness: Harness) {
    let user = User::new();
    user.write_long_identity();
    user.install();
    user.ok(&["signet", "remember", "Deployments to the kestrel cluster need the canary flag."]);
    let said: Vec<_> = (10..30)
        .map(|number| [format!("{number}: which flag for kestrel?"), format!("Reply {number}.")])
        .collect();
    for [prompt, reply] in &said {
        user.start(harness, prompt, [Step::say(reply)])[0].assert_count("canary flag", 1);
    }
    assert_eq!(user.captured(), said);
    assert_eq!(user.ok(&["signet", "memory", "export"]).lines().count(), 1);
}

pub fn a_fork_is_briefed_once_and_repeats_no_turn(harness: Harness) {
    let user = User::new();
    user.install();
    user.start(harness, "before-the-fork", [Step::say("first-reply")]);

    user.model.script([Step::say("second-reply")]);
    let key = user.session(&["list"])[0]["key"].take();
    let fork = match harness {
        Harness::ClaudeCode => vec!["claude", "--print", "--continue", "--fork-session"],
        Harness::Codex => vec!["codex", "exec", "--skip-git-repo-check", "fork", key.as_str().unwrap()],
        Harness::Pi => vec!["pi", "--print", "--fork", key.as_str().unwrap()],
        _ => [harness.turn("", true), vec!["--fork"]].concat(),
    };
    user.ok(&[fork, vec!["after-the-fork"]].concat());
    let request = &user.model.requests()[0];
    assert!(request.has("first-reply"));
    request.assert_count("[signet active]", 1);

    assert_eq!(user.captured(), [["after-the-fork", "second-reply"], ["before-the-fork", "first-reply"]]);
}

/// While a command runs, Codex's sandbox keeps an empty `.git` in the folder that it may write to.
pub fn a_sandboxed_command_in_a_subfolder_hides_no_memory(harness: Harness) {
    const STORED: &str = "The staging database listens on port 6543.";
    let user = User::new();
    user.install();
    user.ok(&["signet", "remember", STORED]);
    let subfolder = user.path("code/app/src");
    fs_err::create_dir_all(&subfolder).unwrap();

    let long_command = json!({"cmd": "ls -A; sleep 60", "yield_time_ms": 3_000});
    user.model.script([
        Step::call("exec", format!("text(await tools.exec_command({long_command}))").into()),
        harness.call("memory_search", json!({"query": "staging database"})),
    ]);
    let mut command = user.command(&["codex", "exec", "--sandbox", "workspace-write", "look-it-up"]);
    command.current_dir(subfolder);
    user.finish(command, "");

    let results: Vec<_> = user.model.requests()[1..].iter().map(|request| request.tool_result()).collect();
    assert!(results[0].contains(".git") && results[0].contains("session_id"), "{}", results[0]);
    assert!(results[1].contains(STORED), "{}", results[1]);
}

/// The model never answers the first harness, so that fires no hook, as after a usage limit.
pub fn an_unfinished_turn_is_in_the_next_briefing(harness: Harness) {
    const SAID: &str = "Let us call the release Pomegranate.";
    let (user, next) = (User::new(), harness.next());
    user.install();
    user.model.script([]);
    user.model.hold_until(|request| request.has("carry-on"));
    let mut command = user.command(&[harness.turn("", false), vec![SAID]].concat());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut first = command.spawn().unwrap();
    user.model.wait_for(|request| request.has(SAID));
    eventually("the harness has written the prompt down", || {
        [".claude/projects", ".codex/sessions"].iter().any(|folder| user.files_under(folder).contains(SAID))
    });

    let requests = user.turn(next, "carry-on", false);
    first.wait().unwrap();
    let briefed = requests.iter().find(|request| request.has("carry-on")).unwrap();
    assert!(briefed.has(&format!("Asked: {SAID}")), "the briefing lacks the unfinished turn");
}

/// A second Claude Code is open in the project, and has been the more recent to start and to speak.
pub fn a_memory_stored_after_a_clear_links_to_the_new_session(harness: Harness) {
    let user = User::new();
    user.install();
    let store = |terminal: &Terminal, prompt: &str| {
        let (memory, reply) = (format!("Stored {prompt}."), format!("Done {prompt}."));
        user.model.script([harness.call("memory_store", json!({"content": memory})), Step::say(&reply)]);
        terminal.submit(prompt);
        eventually("the turn is captured", || user.files_under(".agents/sessions").contains(&reply));
    };
    let first = Terminal::open(&user, harness);
    store(&first, "before-the-clear");
    first.submit("/clear");
    eventually("the screen is cleared", || !first.screen().contains("Done before-the-clear"));
    let second = Terminal::open(&user, harness);
    store(&second, "in-the-other");
    store(&first, "after-the-clear");

    let sessions = user.json(&["session", "list", "--json"]);
    assert_eq!(sessions.as_array().unwrap().len(), 3, "{sessions:#}");
    for session in sessions.as_array().unwrap() {
        let shown = user.json(&["session", "show", session["id"].as_str().unwrap(), "--json"]);
        let linked: Vec<_> =
            shown["linkedMemories"].as_array().unwrap().iter().map(|it| &it["content"]).collect();
        assert_eq!(linked, [&format!("Stored {}.", shown["turns"][0]["text"].as_str().unwrap())]);
    }
}
