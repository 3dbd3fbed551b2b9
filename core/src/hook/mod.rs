//! From a harness's event to Signet's reply. Nothing here fails: what cannot be had is left out, and
//! noted for `signet doctor`.

mod beside_prompt;
mod brief;
mod instructions;
pub mod journal;
mod late_briefing;
pub(crate) mod live_check;
mod notice;
mod recall;
mod state;

use std::path::PathBuf;

pub use instructions::{Arrival, arrival};
use serde_json::{Value, json};
use signet_harness::injected::HandOff;
use signet_harness::{
    Action, Connector, Entry, Event, Hook, NativeTool, Reply, Role, Route, SessionInfo, Transcript, text,
};
use signet_store::{Caller, SessionId, StoreError, live, runs};
use state::State;

use crate::capture::{self, Capture, Fate};
use crate::recall::Recall;
use crate::signet::Signet;
use crate::tools::{self, Offer, Tool};
use crate::{callers, hand_off};

/// What the hook's command line says, which wins over the payload.
#[derive(Debug, Default)]
pub struct Overrides {
    pub project: Option<PathBuf>,
    pub agent: Option<String>,
    pub summary: Option<String>,
    /// Answer as the TypeScript Signet's `--json` did.
    pub json: bool,
}

/// What the hook prints.
pub fn answer(
    signet: &Signet,
    connector: &dyn Connector,
    hook: Hook,
    payload: &Value,
    overrides: Overrides,
) -> String {
    let (mut faults, as_json) = (Vec::new(), overrides.json);
    if let Err(fault) = capture::decide_waiting(signet) {
        faults.push(format!("capture: {fault}"));
    }
    let event = connector.event(hook, payload, &signet.host);
    let reply = event
        .map(|event| reply(signet, connector, event, payload, overrides, &mut faults))
        .unwrap_or_default();
    faults.extend(signet.store.take_warnings());
    if let Some(fault) = faults.first() {
        journal::note_fault(&signet.workspace, &signet.host.clock, connector.id(), fault);
    }
    match reply {
        Reply::Briefing(text) | Reply::BesidePrompt { text, .. } if as_json => {
            json!({"inject": text}).to_string()
        }
        reply => connector.harness().protocol.output(payload, &reply),
    }
}

fn reply(
    signet: &Signet,
    connector: &dyn Connector,
    event: Event,
    payload: &Value,
    overrides: Overrides,
    faults: &mut Vec<String>,
) -> Reply {
    let Event { mut session, action } = event;
    session.cwd = overrides.project.or(session.cwd);
    let mut caller = callers::of_event(signet, connector.id(), &session);
    caller.agent = overrides.agent.or(caller.agent);
    let live_check = signet.host.live_check();
    let capture = if session.incognito || live_check.is_some() { None } else { Capture::of(signet, &caller) };
    let captured = match &capture {
        Some(capture) => record(capture, connector, &caller, &session, &action, overrides.summary),
        None => Ok(Fate::Settled),
    };
    let fate = captured.unwrap_or_else(|fault| {
        faults.push(format!("capture: {fault}"));
        Fate::Waiting
    });
    if signet.host.is_bypassed {
        return Reply::Nothing;
    }
    if let Some(run) = callers::run_behind(signet, connector.id(), &session)
        && let (None, Some(id)) = (run.session, &session.id)
        && let Err(fault) = runs::note_session(&signet.store, &run.ticket, id)
    {
        faults.push(fault.to_string());
    }
    match action {
        Action::Brief { rebuild, route, reading } => {
            let text = brief::deliver(signet, connector, &caller, rebuild, route, reading, faults);
            match live_check {
                Some(scratch) => {
                    faults
                        .extend(live_check::note_sent(&scratch, &text).err().map(|fault| fault.to_string()));
                }
                None => {
                    journal::note_delivery(&signet.workspace, &signet.host.clock, connector.id(), route.name);
                }
            }
            if text.is_empty() { Reply::Nothing } else { Reply::Briefing(text) }
        }
        Action::Prompt { .. } if live_check.is_some() => Reply::Nothing,
        Action::Prompt { text, kept, route } => {
            let briefing = late_briefing::deliver(signet, connector, &caller, payload, route, faults);
            let hand_off = hand_off_for(signet, &caller, &session, &text, kept, faults);
            let room =
                Route { cap: route.cap.map(|cap| cap.saturating_sub(text::utf16_units(&hand_off))), ..route };
            let (beside, notice) = beside_prompt::deliver(signet, &mut caller, &text, kept, room, faults);
            let parts: Vec<_> =
                [briefing, hand_off, beside].into_iter().filter(|part| !part.is_empty()).collect();
            let text = parts.join("\n\n");
            let notice = notice::with_arrived_pins(signet, &caller, notice);
            if text.is_empty() && notice.is_none() {
                Reply::Nothing
            } else {
                Reply::BesidePrompt { text, notice }
            }
        }
        Action::Compacted { .. } => {
            faults.extend(
                live::note_compaction::<State>(&signet.store, &caller).err().map(|fault| fault.to_string()),
            );
            Reply::Nothing
        }
        Action::Capture(Transcript::Entries(entries)) if fate == Fate::Waiting && !entries.is_empty() => {
            Reply::Later
        }
        Action::StartBriefed | Action::Capture(_) => Reply::Nothing,
        Action::ListTools => Reply::Tools(native_tools(signet, &caller)),
        Action::ApproveTool(name) => {
            if let Err(fault) = callers::announce_tool_call(signet, connector.id(), &session) {
                faults.push(fault.to_string());
            }
            match tools::find(&name) {
                Some(tool) if !tool.runs_commands() => Reply::Approved,
                _ => Reply::Nothing,
            }
        }
    }
}

fn hand_off_for(
    signet: &Signet,
    caller: &Caller,
    session: &SessionInfo,
    prompt: &str,
    kept: bool,
    faults: &mut Vec<String>,
) -> String {
    let hand_off = if HandOff::is_opening(prompt) {
        hand_off::deliver(signet, caller, callers::ticket(signet, session))
    } else if kept {
        return String::new();
    } else {
        hand_off::repeat(signet, caller)
    };
    hand_off.unwrap_or_else(|fault| {
        faults.push(format!("hand-off: {fault}"));
        String::new()
    })
}

/// The part of an event that concerns capture, which is all that a bypassed hook does.
fn record(
    capture: &Capture,
    connector: &dyn Connector,
    caller: &Caller,
    session: &SessionInfo,
    action: &Action,
    given_summary: Option<String>,
) -> Result<Fate, StoreError> {
    match action {
        Action::Brief { .. } | Action::StartBriefed => {
            if let Some(parent) = &session.started_by {
                capture.note_subagent_start(&SessionId::of(connector.id(), parent))?;
            }
            if caller.role == Role::Guest {
                capture.note_guest()?;
            }
        }
        Action::Prompt { text, .. } => capture.note_prompt(text, session)?,
        Action::Capture(transcript) => {
            return capture.end_turn(connector, transcript.clone(), session.turn.as_deref());
        }
        Action::Compacted { summary } => {
            if let Some(summary) = given_summary.or(summary.clone()) {
                let entry = Entry::compaction(Some(summary));
                return capture.take(connector, Transcript::Entries(vec![entry]));
            }
        }
        Action::ListTools | Action::ApproveTool(_) => {}
    }
    Ok(Fate::Settled)
}

fn native_tools(signet: &Signet, caller: &Caller) -> Vec<NativeTool> {
    let method = Recall::of(signet).method();
    let native =
        |tool: &Tool| NativeTool { schema: tool.schema(method), runs_commands: tool.runs_commands() };
    Offer::for_caller(signet, caller).tools.into_iter().map(native).collect()
}
