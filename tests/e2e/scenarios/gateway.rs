//! OpenClaw as it is really run: one gateway, whose sessions the owner shares with other people.

use serde_json::json;

use crate::rig::gateway::{GROUP, Gateway, OWNER, VISITOR};
use crate::rig::{Harness, INSTRUCTIONS, Request, User, eventually};

const SOUL: &str = "Speak like a lighthouse keeper.";
const PRIVATE: &str = "The door code is kept under the geranium.";
const NOTES: &str = "The spare key is with the neighbour.";

#[track_caller]
fn assert_owner(request: &Request) {
    for once in ["[signet active]", SOUL, PRIVATE, NOTES, INSTRUCTIONS] {
        request.assert_count(once, 1);
    }
    assert!(request.tools().contains("signet_memory_search"));
}

#[track_caller]
fn assert_guest(request: &Request) {
    request.assert_count("[signet active]", 1);
    request.assert_count(SOUL, 1);
    request.assert_count(PRIVATE, 0);
    request.assert_count(NOTES, 0);
    assert!(!request.tools().contains("signet_"));
}

/// A gateway takes long to start, so one serves all of these.
pub fn a_gateway_tells_its_owner_from_guests(harness: Harness) {
    let user = User::new();
    user.write(".agents/SOUL.md", SOUL);
    user.write(".agents/USER.md", PRIVATE);
    user.write(".agents/MEMORY.md", NOTES);
    let gateway = Gateway::start(&user);

    direct_messages_share_a_session(&user, &gateway, harness);
    assert_guest(&gateway.message(OWNER, GROUP, "said-in-a-group", [])[0]);
    subagents_have_their_parents_trust(&user, &gateway, harness);
    the_owners_other_ways_in_are_trusted(&user, &gateway);
    a_reset_rebuilds_the_briefing(&user, &gateway);
    super::agents::dispatch(&user, harness);

    let transcripts = || user.files_under(".agents/sessions");
    eventually("the owner's turns are captured", || transcripts().contains("owner-again"));
    assert!(!transcripts().contains("visitor-asks") && !transcripts().contains("said-in-a-group"));
}

fn direct_messages_share_a_session(user: &User, gateway: &Gateway, harness: Harness) {
    assert_owner(&gateway.message(OWNER, OWNER, "owner-first", [])[0]);

    user.ok(&["signet", "remember", "--global", "The safe opens with the word marzipan."]);
    let search = harness.call("memory_search", json!({"query": "safe"}));
    let requests = gateway.message(VISITOR, VISITOR, "visitor-asks which word opens the safe", [search]);
    assert!(requests[0].has("owner-first"), "the session is not shared");
    for request in &requests {
        assert_guest(request);
        request.assert_count("marzipan", 0);
    }

    assert_owner(&gateway.message(OWNER, OWNER, "owner-again", [])[0]);
}

fn subagents_have_their_parents_trust(user: &User, gateway: &Gateway, harness: Harness) {
    // The subagent's first request, and the parent's once the result is back.
    let delegate = |sender, task: &str| {
        user.model.script([harness.delegate(task)]);
        gateway.send(sender, sender, "delegate-this");
        let subagent = user.model.wait_for(|request| harness.is_subagent(request, task));
        (subagent, user.model.wait_for(|request| request.has(&format!("task: {task}\nstatus: completed"))))
    };

    let (subagent, parent) = delegate(VISITOR, "Count the ferries.");
    assert_guest(&subagent);
    assert_guest(&parent);

    let (subagent, parent) = delegate(OWNER, "Count the lighthouses.");
    for (text, times) in [("[signet active]", 1), (PRIVATE, 1), (INSTRUCTIONS, 1), (SOUL, 0)] {
        subagent.assert_count(text, times);
    }
    assert_owner(&parent);
}

fn the_owners_other_ways_in_are_trusted(user: &User, gateway: &Gateway) {
    let assert_trusted = |prompt: &str| assert_owner(&user.model.wait_for(|request| request.has(prompt)));
    user.model.script([]);

    user.ok(&["openclaw", "agent", "--session-key", "agent:main:terminal", "--message", "from-the-terminal"]);
    assert_trusted("from-the-terminal");

    gateway.web_chat("from-the-web-chat");
    assert_trusted("from-the-web-chat");

    let job =
        ["--name", "job", "--at", "1s", "--session", "isolated", "--no-deliver", "--message", "from-cron"];
    user.ok(&[&["openclaw", "cron", "add"], &job[..]].concat());
    assert_trusted("from-cron");
}

/// `/new` keeps the session's id, by which its briefing is frozen.
fn a_reset_rebuilds_the_briefing(user: &User, gateway: &Gateway) {
    user.write(".agents/SOUL.md", "Speak like a ferry captain.");
    assert_owner(&gateway.message(OWNER, OWNER, "before-the-reset", [])[0]);
    let request = &gateway.message(OWNER, OWNER, "/new after-the-reset", [])[0];
    request.assert_count("ferry captain", 1);
    request.assert_count(SOUL, 0);
}
