//! The briefing: the built-in sections and the user's, registered with the engine and assembled.

mod builtin;
mod configured;
mod copy;
mod editable;
mod explain;
mod heartbeat;
mod identity;
mod memories;
mod orchestration;
mod pins;
mod recent_sessions;
mod request;
mod rewrite;
mod skills;
mod system;
mod variables;

use std::collections::HashSet;
use std::path::PathBuf;

pub use copy::{CopyError, write_copy};
pub use editable::{EditError, Editable, Loaded};
pub use explain::{Report, Row};
use request::Request;

use crate::memory::{self, Pinning};
use crate::prompt::{Assembly, Part, Reason, Registry, Scope, ToolSchema};
use crate::store::{StoreError, View};
use crate::{Caller, Hint, Role, Signet, text};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Leave the date out, for a copy that should change only when its sources do.
    pub timeless: bool,
    /// Files that reach the model some other way.
    pub already_read: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Briefing {
    pub assembly: Assembly,
    /// What could not be read. The text names the first of these itself.
    pub faults: Vec<String>,
    total: usize,
    /// The id and the text of each memory that was put in.
    memories: Vec<(String, String)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct Broken(Vec<String>);

impl Hint for Broken {
    fn hint(&self) -> Option<String> {
        Some(
            "sessions get the rest until this is mended; `signet prompt --explain` shows what that is".into(),
        )
    }
}

impl Briefing {
    pub fn text(&self) -> String {
        self.assembly.text()
    }

    /// Fails unless every source was read.
    pub fn check(&self) -> Result<(), Broken> {
        if self.faults.is_empty() { Ok(()) } else { Err(Broken(self.faults.clone())) }
    }

    /// The ids of the memories that are still in `delivered` after every cut and rewrite.
    pub fn memories_in(&self, delivered: &str) -> Vec<String> {
        let lines: HashSet<_> = delivered.lines().collect();
        let kept = self.memories.iter().filter(|(_, line)| lines.contains(line.as_str()));
        kept.map(|(id, _)| id.clone()).collect()
    }
}

/// The sections and the tools: what a session gets at its start.
pub fn assemble(signet: &Signet, caller: &Caller, options: &Options) -> Briefing {
    let request = Request::new(signet, caller, options);
    let total = request.settings.budget("total").unwrap_or(usize::MAX);
    if request.settings.get(|prompt| prompt.enabled.as_ref()) == Some(&false) {
        let assembly = Assembly { tools: request.tools().to_vec(), ..Assembly::default() };
        return Briefing { assembly, faults: request.faults(&[]), total, memories: Vec::new() };
    }
    let mut registry = Registry::default();
    variables::register(&request, &mut registry);
    let configured = configured::register_sections(&request, &mut registry);
    builtin::register(&request, &mut registry, &configured);
    registry.listen(Scope::Global, "budget", |assembly, next| {
        make_portable(signet, &mut assembly.sections);
        let notice = fault_notice(caller, &request.faults(&assembly.faults));
        assembly.fit(total.saturating_sub(notice.map_or(0, |line| text::chars(&line) + 2)));
        next(assembly);
        Ok(())
    });
    rewrite::register(&request, &mut registry);

    let mut assembly = registry.assemble(&request.settings.target);
    assembly.tools = request.tools().to_vec();
    assembly.left_out.extend(request.left_out.take());
    let faults = request.faults(&assembly.faults);
    assembly
        .sections
        .extend(fault_notice(caller, &faults).map(|line| Part::new("fault", 999.0, "built in", line)));
    make_portable(signet, &mut assembly.sections);
    let mut memories = request.memories.take();
    for (_, line) in &mut memories {
        *line = without_control_markers(signet, std::mem::take(line));
    }
    Briefing { assembly, faults, total, memories }
}

/// What to do about [`pins_left_out`].
pub const ROOM_FOR_PINS: &str =
    "unpin or shorten some, or raise `pins` and `total` under `prompt.budgets` in `agent.yaml`";

/// The ids of the pins that a lead in the caller's place is not given, for want of room.
pub fn pins_left_out(signet: &Signet, caller: &Caller) -> Result<Vec<String>, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(Vec::new()) };
    let latest = signet.host.latest_plausible_time();
    let pins = memory::foremost(&store.db, &View::of(caller, false), Pinning::Pinned, u32::MAX, latest)?;
    if pins.is_empty() {
        return Ok(Vec::new());
    }
    let briefing = assemble(signet, &Caller { role: Role::Lead, ..caller.clone() }, &Options::default());
    let Assembly { sections, left_out, .. } = &briefing.assembly;
    let has_section =
        sections.iter().any(|part| part.about.name == "pins" && part.about.origin == "the store");
    let lacked_room = left_out.iter().any(|out| out.about.name == "pins" && out.reason == Reason::NoRoom);
    if !has_section && !lacked_room {
        // The user has turned the section off, or replaced it.
        return Ok(Vec::new());
    }
    let delivered: HashSet<_> = briefing.memories_in(&briefing.text()).into_iter().collect();
    Ok(pins.into_iter().map(|pin| pin.id).filter(|id| !delivered.contains(id)).collect())
}

/// The contexts alone: what goes beside a prompt.
pub fn contexts(signet: &Signet, caller: &Caller) -> Briefing {
    let options = Options::default();
    let request = Request::new(signet, caller, &options);
    let mut registry = Registry::default();
    if !configured::register_contexts(&request, &mut registry) {
        return Briefing::default();
    }
    variables::register(&request, &mut registry);
    let mut assembly = registry.assemble(&request.settings.target);
    let faults = request.own_faults(&assembly.faults);
    assembly
        .contexts
        .extend(fault_notice(caller, &faults).map(|line| Part::new("fault", 999.0, "built in", line)));
    make_portable(signet, &mut assembly.contexts);
    Briefing { assembly, faults, ..Briefing::default() }
}

/// Sections, contexts and tools together, for those who inspect them.
pub fn inspect(signet: &Signet, caller: &Caller) -> Briefing {
    let mut briefing = assemble(signet, caller, &Options::default());
    let Briefing { assembly, mut faults, .. } = contexts(signet, caller);
    faults.retain(|fault| !briefing.faults.contains(fault));
    briefing.faults.extend(faults);
    briefing.assembly.contexts = assembly.contexts;
    briefing
}

/// The tools that this session is offered and may call, in order.
pub fn tools(signet: &Signet, caller: &Caller) -> Vec<ToolSchema> {
    Request::new(signet, caller, &Options::default()).tools().to_vec()
}

/// Text as every harness carries it unchanged.
pub fn portable(signet: &Signet, text: &str) -> String {
    without_control_markers(signet, text::normalise(text))
}

/// Text that no harness takes for its own.
pub fn without_control_markers(signet: &Signet, text: String) -> String {
    signet
        .connectors
        .iter()
        .fold(text, |text, connector| text::escape_markers(text, connector.control_markers()))
}

fn make_portable(signet: &Signet, parts: &mut Vec<Part>) {
    parts.retain_mut(|part| {
        part.text = portable(signet, &part.text);
        !part.text.is_empty()
    });
}

/// The one line that tells the model what is missing. A guest is not told the details.
pub(crate) fn fault_notice(caller: &Caller, faults: &[String]) -> Option<String> {
    let (first, others) = faults.split_first()?;
    let fault = match (caller.role, others.len()) {
        (Role::Guest, _) => "a source could not be read".into(),
        (_, 0) => text::one_line(first, 300),
        (_, more) => format!("{} (and {more} more)", text::one_line(first, 300)),
    };
    Some(text::quote(&format!("[Signet left something out: {fault}. Tell the user to run `signet doctor`.]")))
}
