//! From a harness's event to Signet's reply. Nothing here fails: what cannot be had is left out, and
//! noted for `signet doctor`.

mod beside_prompt;
mod brief;
mod capture;
mod instructions;
pub mod journal;
pub(crate) mod live;
mod recall;

use std::path::PathBuf;

use serde_json::{Value, json};

use capture::{Capture, Fate};
pub use instructions::{Arrival, arrival};

use crate::agents::runs;
use crate::connector::{Action, Connector, Entry, EntryKind, Event, Hook, Reply, Transcript};
use crate::store::StoreError;
use crate::{Caller, Role, Signet, briefing, tools};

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
    let event = connector.event(hook, payload, &signet.host);
    let reply =
        event.map(|event| reply(signet, connector, event, overrides, &mut faults)).unwrap_or_default();
    faults.extend(signet.take_warnings());
    if let Some(fault) = faults.first() {
        journal::note_fault(signet, connector.id(), fault);
    }
    match reply {
        Reply::Briefing(text) | Reply::BesidePrompt(text) if as_json => json!({"inject": text}).to_string(),
        reply => connector.output(payload, &reply),
    }
}

fn reply(
    signet: &Signet,
    connector: &dyn Connector,
    event: Event,
    overrides: Overrides,
    faults: &mut Vec<String>,
) -> Reply {
    let Event { mut session, action } = event;
    // Old Windows installs pass a `%CD%` that no shell has expanded.
    session.cwd = overrides.project.filter(|folder| signet.host.cwd.join(folder).is_dir()).or(session.cwd);
    let mut caller = Caller::of_event(signet, connector.id(), &session);
    caller.agent = overrides.agent.or(caller.agent);
    let capture = if session.incognito { None } else { Capture::of(signet, &caller) };
    let captured = match &capture {
        Some(capture) => record(capture, connector, &caller, &action, overrides.summary),
        None => Ok(Fate::Settled),
    };
    let fate = captured.unwrap_or_else(|fault| {
        faults.push(format!("capture: {fault}"));
        Fate::Waiting
    });
    if signet.host.is_bypassed() {
        return Reply::Nothing;
    }
    if let Err(fault) = runs::note_session(signet, connector.id(), &session) {
        faults.push(fault.to_string());
    }
    match action {
        Action::Brief { rebuild, route, already_read } => {
            let text = brief::deliver(signet, connector, &caller, rebuild, route, already_read, faults);
            journal::note_delivery(signet, connector.id(), route.name);
            if text.is_empty() { Reply::Nothing } else { Reply::Briefing(text) }
        }
        Action::Prompt { text, kept, route } => {
            let text = beside_prompt::deliver(signet, &mut caller, &text, kept, route, faults);
            if text.is_empty() { Reply::Nothing } else { Reply::BesidePrompt(text) }
        }
        Action::Compacted { .. } => {
            faults.extend(live::note_compaction(signet, &caller).err().map(|fault| fault.to_string()));
            Reply::Nothing
        }
        Action::Capture(Transcript::Entries(entries)) if fate == Fate::Waiting && !entries.is_empty() => {
            Reply::Later
        }
        Action::Capture(_) => Reply::Nothing,
        Action::ListTools => Reply::Tools(briefing::tools(signet, &caller)),
        Action::ApproveTool(name) if tools::runs_unasked(&name) => Reply::Approved,
        Action::ApproveTool(_) => Reply::Nothing,
    }
}

/// The part of an event that concerns capture, which is all that a bypassed hook does.
fn record(
    capture: &Capture,
    connector: &dyn Connector,
    caller: &Caller,
    action: &Action,
    given_summary: Option<String>,
) -> Result<Fate, StoreError> {
    match action {
        Action::Brief { .. } if caller.role == Role::Guest => capture.note_guest()?,
        Action::Prompt { text, .. } => capture.note_prompt(text)?,
        Action::Capture(transcript) => return capture.take(connector, transcript.clone()),
        Action::Compacted { summary } => {
            if let Some(summary) = given_summary.or(summary.clone()) {
                let entry =
                    Entry { key: None, at: None, kind: EntryKind::Compaction { summary: Some(summary) } };
                return capture.take(connector, Transcript::Entries(vec![entry]));
            }
        }
        Action::Brief { .. } | Action::ListTools | Action::ApproveTool(_) => {}
    }
    Ok(Fate::Settled)
}
