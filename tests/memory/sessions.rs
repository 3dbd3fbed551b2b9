//! Capture, lineage, and finding what was said.

use insta::assert_snapshot;
use serde_json::json;

use super::{Mcp, NOTHING, column};
use crate::support::{Sandbox, tree};

/// A line of a Claude Code transcript.
fn line(role: &str, text: &str) -> String {
    format!("{}\n", json!({"type": role, "uuid": text, "message": {"role": role, "content": text}}))
}

#[test]
fn a_file_is_captured_once_however_it_lags_or_is_rewritten() {
    let sandbox = Sandbox::new();
    let capture = |file: &str, reply: &str| {
        let payload = json!({"session_id": "s", "transcript_path": sandbox.write("t.jsonl", file), "last_assistant_message": reply});
        sandbox.run_with(&["hook", "session-end", "-H", "claude-code"], payload.to_string()).success();
        sandbox.turns("s").join(" ")
    };
    let lines = [
        line("user", "one"),
        line("assistant", "two"),
        "not json\n".into(),
        line("user", "three"),
        line("assistant", "four"),
    ];
    let (whole, half_written) = (lines.concat(), lines[0].len() + 20);
    assert_eq!(capture("", "two"), "two");
    assert_eq!(capture(&whole[..half_written], "two"), "one two");
    assert_eq!(capture(&whole[..half_written], "two"), "one two");
    assert_eq!(capture(&lines[..4].concat(), "four"), "one two three four");
    assert_eq!(capture(&whole, "four"), "one two three four");
    assert_eq!(capture(&format!("{{}}\n{whole}{}", line("user", "five")), ""), "one two three four five");

    let files = tree(&sandbox.path(".agents/sessions"), &[]);
    let transcript = files.keys().find(|name| name.ends_with(".transcript.md")).unwrap();
    assert_snapshot!(sandbox.read(&format!(".agents/sessions/{transcript}")));
}

#[test]
fn twenty_sessions_store_only_what_was_said() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["Kafka offsets are committed manually"]);
    for n in 0..20 {
        let (session, said) = (n.to_string(), format!("kafka offsets, take {n}"));
        let recalled = sandbox.hook("user-prompt-submit", json!({"session_id": session, "prompt": said}));
        let briefing = sandbox.hook("session-start", json!({"session_id": session}));
        assert!(recalled.contains("manually") && briefing.contains("manually"));
        sandbox.converse(&session, &[&format!("{briefing}\n\n{recalled}\n\n{said}")]);
        assert_eq!(sandbox.turns(&session), [said]);
    }
}

#[test]
fn a_session_links_to_its_stretches_forks_and_memories() {
    let sandbox = Sandbox::new();
    let said = [
        ("user", "Plan it"),
        ("assistant", "Planned"),
        ("compaction", "We made a plan"),
        ("user", "Do it"),
        ("compaction", ""),
    ];
    let mut said: Vec<_> = said
        .iter()
        .zip(0..)
        .map(|((by, text), n)| json!({"by": by, "text": text, "at": 1_798_880_000_000_i64 + n}))
        .collect();
    sandbox.hook("session-end", json!({"session_id": "main", "said": said}));
    said.push(json!({"by": "user", "text": "Another way", "at": 1_798_880_060_000_i64}));
    sandbox.hook(
        "session-end",
        json!({"session_id": "fork", "said": said, "parent": {"session": "main", "relation": "fork"}}),
    );
    assert_eq!(sandbox.turns("fork"), ["Another way"]);

    let mut tools = Mcp::start(sandbox.command(&["mcp", "-H", "openclaw"]));
    let meta = json!({"signet/session": {"session_id": "main"}});
    tools.request(
        "tools/call",
        json!({"name": "memory_store", "arguments": {"content": "Linked"}, "_meta": meta}),
    );
    sandbox
        .run_with(
            &["hook", "session-end", "-H", "openclaw"],
            json!({"session_id": "main", "said": [said[0]]}).to_string(),
        )
        .success();
    let mut tools = sandbox.tools();
    let stored_in = tools
        .json("memory_get", json!({"id": sandbox.json(&["memory", "list", "--json"])[0]["id"]}))["session"]
        .take();
    assert_eq!(
        column(&tools.json("session_expand", json!({"id": stored_in}))["linkedMemories"], "content"),
        ["Linked"]
    );

    let main = tools.json("session_expand", json!({"id": "fork"}))["parents"][0]["id"].take();
    let children = tools.json("lcm_expand", json!({"id": main}))["children"].take();
    assert_eq!(column(&children, "kind"), ["compaction", "compaction", "fork"]);
    assert_eq!(
        column(&children, "content"),
        [
            "We made a plan",
            "Asked: Do it",
            "Asked: Another way | Ended: cut off before its reply, or still running | Branch: main"
        ]
    );
    let stretch = tools.json("session_expand", json!({"id": children[1]["id"]}));
    assert!(stretch["transcript"]["content"].as_str().unwrap().starts_with("[4] user: Do it"));
    let summary = sandbox.files_holding("Child (fork)").remove(0);
    assert_snapshot!(sandbox.read(&summary));
    assert!(sandbox.ok(&["prompt"]).contains(&format!("- {} (opencode", main.as_str().unwrap())));
}

#[test]
fn pages_of_a_transcript_add_up_to_all_of_it() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["§", &"§".repeat(1_500), "§§", &"§".repeat(390)]);
    let (mut tools, mut next, mut read) = (sandbox.tools(), json!(1), 0);
    while !next.is_null() {
        let page = &mut tools.json(
            "session_expand",
            json!({"id": "s", "transcript_from": next, "transcript_char_limit": 400}),
        )["transcript"];
        let content = page["content"].as_str().unwrap();
        assert!(content.chars().count() <= 400);
        read += content.matches('§').count();
        next = page["next"].take();
    }
    assert_eq!(read, 1_893);
}

#[test]
fn talk_is_found_but_does_not_crowd_out_memories_or_reach_prompts() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["kafka offsets again"; 30]);
    assert_eq!(sandbox.hook("user-prompt-submit", json!({"prompt": "kafka offsets"})), "");
    sandbox.remember(&["Kafka offsets are committed manually, after the write"]);
    let hits = sandbox.json(&["recall", "kafka offsets", "--json", "--limit", "3"]);
    assert_eq!(column(&hits, "type").iter().filter(|kind| *kind == "fact").count(), 1);
    assert_eq!(hits.as_array().unwrap().iter().filter(|hit| hit["session"].is_string()).count(), 2);
    let other = sandbox.repository("code/other");
    assert_eq!(sandbox.recalled(&["kafka", "--project", other.to_str().unwrap()]), NOTHING);
    assert_eq!(sandbox.run(&["session", "show", "s", "--project", other.to_str().unwrap()]).status, Some(1));
}

#[test]
fn what_must_not_be_captured_is_not() {
    for (config, mut payload) in [
        ("capture: {enabled: false}", json!({})),
        ("capture: {exclude: [~/code]}", json!({})),
        ("capture: {exclud: [~/code]}", json!({})),
        ("", json!({"role": "guest"})),
        ("", json!({"incognito": true})),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".agents/agent.yaml", config);
        (payload["session_id"], payload["said"]) =
            ("s".into(), json!([{"by": "user", "text": "xylograph", "at": 1}]));
        sandbox.hook("session-end", payload);
        assert_eq!(sandbox.files_holding("xylograph"), NOTHING, "{config}");
    }
}

#[test]
fn a_forgotten_session_is_gone_and_stays_gone() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["xylograph", "yes"]);
    sandbox.hook("session-start", json!({"session_id": "next"}));
    assert!(sandbox.files_holding("xylograph").len() >= 3);
    sandbox.ok(&["session", "forget", "s"]);
    sandbox.converse("s", &["xylograph", "yes", "xylograph again"]);
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}
