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

pub use instructions::{Arrival, arrival};

use crate::agents::runs;
use crate::connector::{Action, Connector, Entry, EntryKind, Event, Hook, Reply, Transcript};
use crate::{Caller, Signet, briefing, tools};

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
    if let Err(fault) = runs::note_session(signet, connector.id(), &session) {
        faults.push(fault.to_string());
    }
    let capture = |caller: &Caller, transcript| {
        let captured =
            if session.incognito { Ok(()) } else { capture::run(signet, connector, caller, transcript) };
        captured.err().map(|fault| format!("capture: {fault}"))
    };
    match action {
        Action::Brief { rebuild, route, already_read } => {
            let text = brief::deliver(signet, connector, &caller, rebuild, route, already_read, faults);
            journal::note_delivery(signet, connector.id(), route.name);
            Some(text).filter(|text| !text.is_empty()).map_or(Reply::Nothing, Reply::Briefing)
        }
        Action::Prompt { text, kept, route } => {
            let text = beside_prompt::deliver(signet, &mut caller, &text, kept, route, faults);
            Some(text).filter(|text| !text.is_empty()).map_or(Reply::Nothing, Reply::BesidePrompt)
        }
        Action::Compacted { summary } => {
            faults.extend(live::note_compaction(signet, &caller).err().map(|fault| fault.to_string()));
            let summary = overrides.summary.or(summary);
            if summary.is_some() {
                let entry = Entry { key: None, at: None, kind: EntryKind::Compaction { summary } };
                faults.extend(capture(&caller, Transcript::Entries(vec![entry])));
            }
            Reply::Nothing
        }
        Action::Capture(transcript) => {
            faults.extend(capture(&caller, transcript));
            Reply::Nothing
        }
        Action::ListTools => Reply::Tools(briefing::tools(signet, &caller)),
        Action::ApproveTool(name) if tools::runs_unasked(&name) => Reply::Approved,
        Action::ApproveTool(_) => Reply::Nothing,
    }
}
