//! Input that is out of all proportion is refused, and the rest goes on working.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn settings_that_expand_to_gigabytes_are_refused_and_the_hook_still_briefs() {
    let long = "x".repeat(400_000);
    let aliases = "*a,".repeat(100_000);
    let mut doubling = "l0: &l0 [x, x]\n".to_owned();
    for level in 1..40 {
        doubling += &format!("l{level}: &l{level} [*l{0}, *l{0}]\n", level - 1);
    }
    let sections = |count: usize, source: &str| {
        (0..count).map(|number| format!("{{name: s{number}, {source}}},")).collect::<String>()
    };
    let with_variable =
        |sections: String| format!("prompt: {{variables: {{a: {long}}}, sections: [{sections}]}}");
    for (yaml, refusal) in [
        (format!("a: &a {long}\nprompt: {{toolOrder: [{aliases}]}}"), "aliases expand to over the limit"),
        (format!("a: &a 0.{}\nb: [{aliases}]", "1".repeat(400_000)), "aliases expand to over the limit"),
        (doubling, "its aliases are expanded over the limit"),
        ("a: &a [*a]".into(), "deeper than the limit of 128"),
        (with_variable(sections(1, &format!("text: '{}'", "{{a}}".repeat(50_000)))), "limit of 16 MB"),
        (with_variable(sections(10_000, "text: '{{a}}'")), "limit of 16 MB"),
        (format!("prompt: {{sections: [{}]}}", sections(10_000, "file: long.md")), "limit of 64 MB"),
        (format!("prompt: {{rewrite: [{}]}}", "[],".repeat(50_000)), "over the limit of 100"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".agents/agent.yaml", &yaml);
        sandbox.write(".agents/long.md", &long);
        let briefing = sandbox.hook("session-start", json!({}));
        assert!(
            briefing.starts_with("[signet active]") && briefing.contains(refusal),
            "{yaml:.60}\n{briefing}"
        );
    }
}

#[test]
fn an_mcp_message_over_the_limit_gets_an_error_and_the_server_goes_on() {
    const LIMIT: usize = 8 << 20;
    let padding = "x".repeat(LIMIT + 100_000);
    let params = json!({"id": "inner", "padding": padding, "last": {"a": 1, "id": "inner"}});
    let ping = |id: u32, length: usize| {
        let message = json!({"jsonrpc": "2.0", "id": id, "method": "ping"}).to_string();
        " ".repeat(length.saturating_sub(message.len())) + &message
    };
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let lines = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).to_string(),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}).to_string(),
        json!({"method": "tools/call", "params": params, "id": "a,3", "jsonrpc": "2.0"}).to_string(),
        json!({"jsonrpc": "2.0", "method": "notifications/long", "params": params}).to_string(),
        ping(4, LIMIT),
        ping(5, LIMIT + 1),
        ping(6, 0),
    ];
    let mut input = Vec::new();
    lines.iter().for_each(|line| writeln!(input, "{line}").unwrap());
    // Stdin ends in the middle of this one.
    write!(input, "{{\"id\": 7, \"params\": \"{padding}").unwrap();

    let printed = Sandbox::new().run_with(&["mcp"], input).success();
    let outcome = |line: &str| {
        let answer: Value = serde_json::from_str(line).unwrap();
        format!("{} {}", answer["id"], answer["error"]["message"].as_str().unwrap_or("answered"))
    };
    let mut outcomes: Vec<_> = printed.lines().map(outcome).collect();
    outcomes.sort();
    insta::assert_snapshot!(outcomes.join("\n"), @r#"
    "a,3" the message is over the limit of 8 MB
    1 answered
    2 the message is over the limit of 8 MB
    4 answered
    5 the message is over the limit of 8 MB
    6 answered
    7 the message is over the limit of 8 MB
    null the message is over the limit of 8 MB
    "#);
}
