//! The tools, over MCP.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::transcript::Claude;
use super::{Mcp, column};
use crate::support::Sandbox;

fn transcript(tools: &mut Mcp, calls: &[(&str, Value)]) -> String {
    calls
        .iter()
        .map(|(name, arguments)| format!("> {name} {arguments}\n{}\n", tools.call(name, arguments.clone())))
        .collect()
}

#[test]
fn the_listing_is_small_and_the_briefing_names_seven_tools() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["agent", "add", "reviewer"]);
    let listed = sandbox.tools().request("tools/list", json!({}))["tools"].take();
    assert!(listed.to_string().len() < 6_000, "{}", listed.to_string().len());
    assert_snapshot!(listed.as_array().unwrap().iter().map(|tool| format!("{tool}\n")).collect::<String>());
    let briefing = sandbox.ok(&["prompt"]);
    assert_eq!(
        column(&listed, "name").iter().filter(|name| briefing.contains(&format!("- {name}: "))).count(),
        7
    );
}

#[test]
fn an_agent_manages_memories_but_not_pinned_ones() {
    let sandbox = Sandbox::new();
    let (pinned, id) =
        (sandbox.remember(&["--critical", "Never push to main"]), sandbox.remember(&["Port 80"]));
    let calls = [
        (
            "memory_store",
            json!({"content": "critical: Likes tea", "global": true, "pinned": true, "tags": ["food"]}),
        ),
        ("memory_modify", json!({"id": id, "reason": "moved", "content": "Port 8080", "importance": "0.9"})),
        ("memory_search", json!({"query": "which port", "type": null, "since": ""})),
        ("memory_modify", json!({"id": id, "reason": "x", "pinned": true})),
        ("memory_modify", json!({"id": pinned, "reason": "x", "pinned": false})),
        ("memory_forget", json!({"id": pinned, "reason": "x"})),
        ("memory_store", json!({"content": "Push to main", "supersedes": pinned})),
        ("memory_store", json!({"content": "Port 9090", "supersedes": id})),
        ("memory_get", json!({"id": id})),
        ("memory_list", json!({"limit": 1})),
    ];
    assert_snapshot!(transcript(&mut sandbox.tools(), &calls));
}

#[test]
fn a_bad_call_says_what_to_change() {
    let calls = [
        ("memory_serch", json!({})),
        ("memory_search", json!({})),
        ("memory_search", json!({"qeury": "x"})),
        ("memory_search", json!({"query": "x", "limit": "many"})),
        ("memory_search", json!({"query": "x", "since": "recently"})),
        ("memory_store", json!({"content": "x", "importance": 5})),
        ("memory_store", json!({"content": "x", "entities": [{"name": "a", "facts": []}]})),
        ("session_expand", json!({"id": "nope"})),
        ("secret_exec", json!({"command": "true", "secrets": {"A": "MISSING"}})),
    ];
    assert_snapshot!(transcript(&mut Sandbox::new().tools(), &calls));
}

#[test]
fn guests_and_hidden_tools_get_nothing() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["mcp"]);
    command.env("SIGNET_ROLE", "guest");
    let mut guest = Mcp::start(command);
    assert_eq!(guest.request("tools/list", json!({}))["tools"], json!([]));
    assert_eq!(guest.call("memory_list", json!({})), "error: this session has no tool `memory_list`");

    sandbox.write(".agents/agent.yaml", "prompt: {hiddenTools: [session_expand]}");
    assert!(
        sandbox.tools().call("lcm_expand", json!({"id": "x"})).starts_with("error: this session has no tool")
    );
}

#[test]
fn the_graph_follows_its_memories_and_its_project() {
    let sandbox = Sandbox::new();
    sandbox.converse("named", &["Why is the billing-api slow?", "An index was missing"]);
    sandbox.converse("unrelated", &["The API has no billing", "No"]);
    sandbox.remember(&["The Billing API pages the payments team"]);
    let mut tools = sandbox.tools();
    let entity = json!({
        "name": "Billing API", "type": "service", "aspect": "storage", "attributes": ["Keeps cents"],
        "constraints": ["No floats"], "depends_on": ["Postgres"],
    });
    let id =
        tools.json("memory_store", json!({"content": "Amounts are integers", "entities": [entity]}))["id"]
            .take();
    let sessions = tools
        .json("knowledge_expand_session", json!({"entity_name": "billing api", "time_range": "last_week"}));
    assert_eq!(column(&sessions["summaries"], "sessionKey"), ["named"]);

    let mut command = sandbox.command(&["mcp"]);
    command.current_dir(sandbox.repository("code/other"));
    let elsewhere = Mcp::start(command).call("entity_expand", json!({"entity_name": "Billing API"}));
    assert_eq!(elsewhere, "error: no entity is called `Billing API`");

    let calls = [
        ("entity_expand", json!({"entity_name": "billing-api"})),
        ("knowledge_expand", json!({"entity_name": "postgres"})),
        ("entity_expand", json!({"entity_name": "biling"})),
        ("memory_search", json!({"query": "amounts"})),
        ("memory_forget", json!({"id": id, "reason": "wrong"})),
        ("entity_expand", json!({"entity_name": "Billing API"})),
    ];
    assert_snapshot!(transcript(&mut tools, &calls));
}

#[test]
fn a_memory_links_to_the_session_that_the_hook_named_for_its_call() {
    let sandbox = Sandbox::new();
    let [first, cleared, other] = ["first", "cleared", "other"].map(|id| Claude::new(&sandbox, id));
    let mut command = sandbox.command(&["mcp", "-H", "claude-code"]);
    command.env("CLAUDE_CODE_SESSION_ID", "first");
    let mut server = Mcp::start(command);
    for (claude, call) in [(&cleared, "a/1"), (&other, "b/1")] {
        let tool = "mcp__plugin_signet_signet__memory_store";
        claude.hook("tool-approval", json!({"tool_name": tool, "tool_use_id": call}));
    }
    for (call, content) in [("a/1", "Stored after a clear"), ("unannounced", "Stored with no hook")] {
        let meta = json!({"claudecode/toolUseId": call});
        server.request(
            "tools/call",
            json!({"name": "memory_store", "arguments": {"content": content}, "_meta": meta}),
        );
    }
    let linked = |claude: Claude| {
        claude.turn("hello");
        column(&sandbox.json(&["session", "show", claude.id, "--json"])["linkedMemories"], "content").concat()
    };
    assert_eq!([first, cleared, other].map(linked), ["Stored with no hook", "Stored after a clear", ""]);

    // The call that never came is forgotten in time.
    let notes = || fs_err::read_dir(sandbox.path(".agents/.signet/tool-calls")).unwrap().count();
    assert_eq!(notes(), 1);
    let mut later = sandbox.command(&["mcp"]);
    later.env("SIGNET_NOW", "2027-02-01T00:00:00Z");
    let _server = Mcp::start(later);
    super::eventually(|| notes() == 0);
}
