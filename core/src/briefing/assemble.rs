//! Registering the built-in sections and the user's with the engine, and assembling them.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use signet_harness::{Role, injected, text};
use signet_store::memory::{self, Pinning};
use signet_store::{Caller, MemoryId, Project, StoreError, View};

use super::outcome::Briefing;
use super::request::{Options, Request};
use super::{builtin, configured, rewrite, variables};
use crate::config::Placed;
use crate::harnesses::Harnesses;
use crate::prompt::{Assembly, Part, Reason, Registry, Scope, Section, Source};
use crate::recall::Recall;
use crate::signet::Signet;
use crate::tools::Offer;

/// The sections: what a session gets at its start.
pub fn assemble(signet: &Signet, caller: &Caller, options: &Options) -> Briefing {
    let request = Request::new(signet, caller, options);
    let total = request.settings.budget("total").unwrap_or(usize::MAX);
    // Mistakes in the settings for tools are faults even where no section lists the tools.
    request.tools();
    if let Some(Placed { value: false, origin, .. }) = request.settings.each(|it| it.enabled.as_ref()).pop() {
        let faults = request.faults(&[]);
        return Briefing { faults, total, turned_off_in: Some(origin), ..Briefing::default() };
    }
    let mut registry = Registry::default();
    variables::register(&request, &mut registry);
    let configured = configured::register_sections(&request, &mut registry);
    builtin::register(&request, &mut registry, &configured);
    registry.listen(Scope::Global, "budget", |assembly, next| {
        make_portable(signet.harnesses, &mut assembly.sections);
        let notice = fault_notice(caller, &request.faults(&assembly.faults));
        assembly.fit(total.saturating_sub(notice.map_or(0, |line| text::chars(&line) + 2)));
        next(assembly);
        Ok(())
    });
    rewrite::register(&request, &mut registry);

    let mut assembly = registry.assemble(&request.settings.target);
    assembly.left_out.extend(request.left_out.take());
    let faults = request.faults(&assembly.faults);
    assembly
        .sections
        .extend(fault_notice(caller, &faults).map(|line| Part::new("fault", 999.0, "built in", line)));
    make_portable(signet.harnesses, &mut assembly.sections);
    let mut memories = request.memories.take();
    for (_, line) in &mut memories {
        *line = signet.harnesses.escape_markers(std::mem::take(line));
    }
    Briefing { assembly, faults, total, turned_off_in: None, memories }
}

/// The faults of a template that any session may get, whatever hides it from the sessions here. It is filled
/// with the global variables alone, since only those are sure to be there.
pub(super) fn faults_of_template(signet: &Signet, name: &str, origin: &str, template: &str) -> Vec<String> {
    let project = Project::unknown(PathBuf::new());
    let caller = Caller { project, agent: None, role: Role::Lead, ..signet.caller_here() };
    let options = Options::default();
    let request = Request::new(signet, &caller, &options);
    let mut registry = Registry::default();
    variables::register(&request, &mut registry);
    let section = Section::new(name, 0.0, Source::from(template)).origin(origin);
    request.or_report(registry.section(Scope::Global, section));
    registry.assemble(&request.settings.target).faults.iter().map(ToString::to_string).collect()
}

/// What to do about [`pins_left_out`].
pub const ROOM_FOR_PINS: &str =
    "unpin or shorten some, or raise `pins` and `total` under `prompt.budgets` in `agent.yaml`";

/// The ids of the pins that a lead in the caller's place is not given, for want of room.
pub fn pins_left_out(signet: &Signet, caller: &Caller) -> Result<Vec<MemoryId>, StoreError> {
    let pins = memory::foremost(&signet.store, &View::of(caller), Pinning::Pinned, u32::MAX)?;
    if pins.is_empty() {
        return Ok(Vec::new());
    }
    let briefing = assemble(signet, &Caller { role: Role::Lead, ..caller.clone() }, &Options::default());
    let Assembly { sections, left_out, .. } = &briefing.assembly;
    let has_section = sections.iter().any(|part| part.about.name == "pins" && part.about.framed);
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
    make_portable(signet.harnesses, &mut assembly.contexts);
    Briefing { assembly, faults, ..Briefing::default() }
}

/// Sections, contexts and tools together, for those who inspect them.
pub fn inspect(signet: &Signet, caller: &Caller) -> Briefing {
    let mut briefing = assemble(signet, caller, &Options::default());
    let Briefing { assembly, mut faults, .. } = contexts(signet, caller);
    faults.retain(|fault| !briefing.faults.contains(fault));
    briefing.faults.extend(faults);
    briefing.assembly.contexts = assembly.contexts;
    briefing.assembly.tools = Offer::for_caller(signet, caller).schemas(Recall::of(signet).method());
    briefing
}

fn make_portable(harnesses: Harnesses, parts: &mut Vec<Part>) {
    parts.retain_mut(|part| {
        part.text = harnesses.portable(&part.text);
        !part.text.is_empty()
    });
}

/// The one line that tells the model what is missing. A guest is not told the details.
pub(crate) fn fault_notice(caller: &Caller, faults: &[impl fmt::Display]) -> Option<String> {
    let (first, others) = faults.split_first()?;
    let fault = match (caller.role, others.len()) {
        (Role::Guest, _) => "a source could not be read".into(),
        (_, 0) => text::one_line(&first.to_string(), 300),
        (_, more) => format!("{} (and {more} more)", text::one_line(&first.to_string(), 300)),
    };
    Some(injected::quote(&format!(
        "[Signet left something out: {fault}. Tell the user to run `signet doctor`.]"
    )))
}
