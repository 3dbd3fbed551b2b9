//! Working out who is behind a hook or a tool call, and which settings apply to them.

use std::io;
use std::path::Path;

use signet_harness::{SessionInfo, files};
use signet_store::memory::Memory;
use signet_store::runs::{self, Recorded};
use signet_store::tool_calls::{self, ToolCall};
use signet_store::{Caller, agents, checkouts, live};

use crate::config::Scoped;
use crate::install;
use crate::signet::Signet;

/// Names the `signet run` that started a process.
pub(crate) const TICKET_VARIABLE: &str = "SIGNET_RUN";

/// Harnesses tell a tool server less than a hook, so what the hooks saw fills the gaps.
pub fn of_tool_call(signet: &Signet, harness: &'static str, mut session: SessionInfo) -> Caller {
    if let Some(id) = &session.tool_call
        && let Some(call) = tool_calls::take(&signet.store.layout, harness, id)
    {
        session.id = Some(call.session);
        session.role = session.role.max(call.role);
    }
    let mut caller = of_event(signet, harness, &session);
    if let Some(id) = &session.id
        && let Ok(Some(origin)) = live::origin(&signet.store, harness, id)
    {
        if session.cwd.is_none() {
            move_to(signet, &mut caller, &origin.cwd);
        }
        caller.agent = caller.agent.or(origin.agent);
    }
    caller
}

/// Leaves word of who makes a tool call, for [`of_tool_call`] in the tool server.
pub(crate) fn announce_tool_call(signet: &Signet, harness: &str, session: &SessionInfo) -> io::Result<()> {
    let (Some(id), Some(key)) = (&session.tool_call, &session.id) else { return Ok(()) };
    let call = ToolCall { session: key.clone(), role: session.role, at: signet.host.clock.now() };
    tool_calls::note(&signet.store.layout, harness, id, &call)
}

/// A session that `signet run` started has that run's role, agent and project.
pub(crate) fn of_event(signet: &Signet, harness: &'static str, session: &SessionInfo) -> Caller {
    let mut caller = signet.caller_in(session.cwd.as_deref().unwrap_or(&signet.host.cwd));
    caller.harness = Some(harness);
    caller.session.clone_from(&session.id);
    caller.model.clone_from(&session.model);
    caller.remembers_globally |= session.in_own_workspace;
    caller.role = caller.role.max(session.role);
    if let Some(run) = run_behind(signet, harness, session) {
        // With the ticket in the environment, the harness was started in the run's folder already.
        if session.ticket.is_some() {
            move_to(signet, &mut caller, &run.cwd);
        }
        caller.role = caller.role.max(run.role);
        caller.agent = run.agent;
    }
    caller
}

/// The run that started this session.
pub(crate) fn run_behind(signet: &Signet, harness: &str, session: &SessionInfo) -> Option<Recorded> {
    runs::find(&signet.store, harness, ticket(signet, session)?).ok()?
}

pub(crate) fn ticket<'a>(signet: &'a Signet, session: &'a SessionInfo) -> Option<&'a str> {
    session.ticket.as_deref().or_else(|| signet.host.var(TICKET_VARIABLE))
}

/// The caller where its session started, which is the project that the session belongs to.
pub(crate) fn at_start(signet: &Signet, caller: &Caller) -> Caller {
    let mut at_start = caller.clone();
    if let Ok(Some((project, folder))) = live::start(&signet.store, caller)
        && project != caller.project.id
    {
        move_to(signet, &mut at_start, &folder);
        // That folder may have been a worktree which is gone, or hold something else by now.
        if at_start.project.id != project
            && let Ok(Some(saved)) = checkouts::saved_project(&signet.store, &project)
        {
            at_start.project = saved;
        }
    }
    at_start
}

/// A new memory of the caller's. In a harness's own workspace it is global, whoever stores it.
pub fn new_memory(signet: &Signet, caller: &Caller, content: String) -> Memory {
    let mut memory = Memory::by(caller, content);
    let workspaces = install::own_workspaces(&signet.host, &signet.workspace, signet.harnesses);
    if workspaces.iter().any(|workspace| files::same(workspace, &caller.project.folder)) {
        memory.project = None;
    }
    memory
}

/// The `prompt` settings that apply to the caller.
pub(crate) fn settings<'a>(signet: &'a Signet, caller: &Caller) -> Scoped<'a> {
    let roster = match caller.agent {
        Some(_) => agents::list(&signet.store),
        None => Ok(Vec::new()),
    };
    let is_callers = |name: &str| caller.agent.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name));
    let agent_type =
        roster.iter().flatten().find(|agent| is_callers(&agent.name)).and_then(|agent| agent.kind.as_deref());
    let is_callers_project = |folder: &str| {
        let project = signet.projects().project_in(&signet.host.resolve(folder, signet.workspace.root()));
        // Without the store, the path decides.
        project == caller.project && (!project.is_unknown() || project.folder == caller.project.folder)
    };
    let mut settings = Scoped::new(signet.config(), &signet.host, caller, agent_type, &is_callers_project);
    settings.is_agent_type_unknown = roster.is_err();
    settings
}

fn move_to(signet: &Signet, caller: &mut Caller, folder: &Path) {
    let Caller { cwd, project, projects_above, remembers_globally, .. } = signet.caller_in(folder);
    *caller = Caller { cwd, project, projects_above, remembers_globally, ..caller.clone() };
}
