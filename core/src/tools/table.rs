//! Every tool, in the order in which they are listed.

use signet_harness::ToolSummary;

use super::tool::Access::{Execute, Read, Revise, Write};
use super::tool::Tool;
use super::{dispatch, knowledge, memories, search, secrets};

pub(super) static TABLE: [Tool; 12] = [
    Tool::new::<search::Search>("memory_search", Read, "Search memories and past sessions by {method}, in this project and the global memories.")
        .guided("first choice for recall; finds memories and past sessions by {method}"),
    Tool::new::<knowledge::SessionExpand>("session_expand", Read, "Open a past session: its summary, parents, children, memories and a page of its transcript.")
        .guided("a past session's summary, lineage and transcript"),
    Tool::new::<knowledge::EntityExpand>("entity_expand", Read, "What is known of a named thing: its aspects, attributes, constraints, dependencies and memories.")
        .guided("what is known of a named thing, with its constraints"),
    Tool::new::<knowledge::EntitySessions>("entity_sessions", Read, "The past sessions that dealt with a named thing, newest first.")
        .guided("the sessions that dealt with a named thing"),
    Tool::new::<memories::Remember>("memory_store", Write, "Remember one self-contained fact, decision or preference for later sessions. Never store a secret.")
        .guided("use it when the user corrects you, decides something or states a lasting preference; to replace an outdated memory, give its id as supersedes"),
    Tool::new::<memories::Get>("memory_get", Read, "Read one memory in full."),
    Tool::new::<memories::List>("memory_list", Read, "List memories, newest first."),
    Tool::new::<memories::Modify>("memory_modify", Revise, "Correct a memory. Its history is kept."),
    Tool::new::<memories::Forget>("memory_forget", Revise, "Forget a memory that is wrong or outdated. The user can restore it."),
    Tool::new::<secrets::List>("secret_list", Read, "The names of the user's secrets. The user adds one with `signet secret put NAME`.")
        .guided("the names of the user's secrets"),
    Tool::new::<secrets::Exec>("secret_exec", Execute, secrets::EXEC_DESCRIPTION)
        .guided("run a command that needs secrets"),
    Tool::new::<dispatch::Dispatch>("agent_dispatch", Execute, "Hand a task to one of the briefing's agents, and wait for its reply.")
        .dispatching(),
];

pub fn find(name: &str) -> Option<&'static Tool> {
    TABLE.iter().find(|tool| tool.name == name)
}

/// What connectors are told at install.
pub fn summaries() -> Vec<ToolSummary> {
    TABLE
        .iter()
        .map(|tool| ToolSummary {
            name: tool.name,
            runs_commands: tool.runs_commands(),
            revises: tool.access == Revise,
        })
        .collect()
}
