//! The table of built-in sections: who gets each, where it stands, and when it gives way.

use std::path::Path;

use signet_harness::Role::{Guest, Lead, Worker};
use signet_harness::hint::did_you_mean;
use signet_harness::{Role, injected};

use super::gives_way::GivesWay;
use super::request::Request;
use super::{heartbeat, identity, memories, orchestration, pins, recent_sessions, skills, system};
use crate::prompt::{ProviderError, Registry, Scope, Section, Source};
use crate::workspace::IdentityFile;

pub(super) struct Builtin {
    pub name: &'static str,
    pub order: f64,
    roles: &'static [Role],
    pub gives_way: Option<GivesWay>,
    content: Content,
}

type Text = fn(&Request) -> Result<String, ProviderError>;

enum Content {
    System,
    Persona,
    Identity(IdentityFile),
    /// From the store; all of it is shown by this command.
    Stored(Text, &'static str),
    /// From this file or folder of the workspace.
    Workspace(Text, &'static str),
    Date,
}

const WORKER_SHARE_OF_USER: usize = 800;

#[rustfmt::skip]
const TABLE: &[Builtin] = {
    use Content::{Date, Identity, Persona, Stored, System, Workspace};
    const fn row(name: &'static str, order: f64, roles: &'static [Role], gives_way: Option<GivesWay>, content: Content) -> Builtin {
        Builtin { name, order, roles, gives_way, content }
    }
    &[
        row("system",          -100.0, &Role::ALL,      None,                           System),
        row("persona",            0.0, &Role::ALL,      None,                           Persona),
        row("soul",              10.0, &[Lead, Guest],  Some(GivesWay::Soul),           Identity(IdentityFile::Soul)),
        row("identity",          10.0, &[Lead, Guest],  Some(GivesWay::Identity),       Identity(IdentityFile::Identity)),
        row("user",              20.0, &[Lead, Worker], Some(GivesWay::User),           Identity(IdentityFile::User)),
        row("pins",              40.0, &[Lead],         Some(GivesWay::Pins),           Stored(pins::list, "`signet memory list --pinned`")),
        row("memory",            50.0, &[Lead],         Some(GivesWay::Memories),       Stored(memories::best, "`signet memory list`")),
        row("recent-sessions",   50.0, &[Lead],         Some(GivesWay::RecentSessions), Stored(recent_sessions::list, "`signet session list`")),
        row("memory-file",       50.0, &[Lead],         Some(GivesWay::MemoryFile),     Workspace(memories::hand_written, "MEMORY.md")),
        row("orchestration",    100.0, &[Lead],         Some(GivesWay::Orchestration),  Stored(orchestration::agents, "`signet agent list`")),
        row("dev-pabcd",        101.0, &[Lead],         Some(GivesWay::Orchestration),  Workspace(orchestration::guide, "skills/dev-pabcd/SKILL.md")),
        row("heartbeat",        110.0, &[Lead],         Some(GivesWay::Heartbeat),      Workspace(heartbeat::jobs, "heartbeat.json")),
        row("skills",           130.0, &[Lead, Worker], Some(GivesWay::Skills),         Workspace(skills::list, "skills")),
        row("delegation",       199.0, &[Lead, Worker], Some(GivesWay::Orchestration),  Stored(orchestration::delegation, "`signet dispatch --help`")),
        row("date",             900.0, &Role::ALL,      None,                           Date),
    ]
};

pub(super) fn named(name: &str) -> Option<&'static Builtin> {
    TABLE.iter().find(|builtin| builtin.name == name)
}

/// Registers each section that the configuration's global scope has not `replaced` by name.
pub(super) fn register<'a>(request: &'a Request, registry: &mut Registry<'a>, replaced: &[&str]) {
    for builtin in TABLE {
        for (scope, mut section) in builtin.sections(request) {
            section.about.budget = builtin.budget(request);
            section.about.gives_way = builtin.gives_way.map(Into::into);
            section.about.rest.take_if(|_| request.caller.role == Guest);
            if !builtin.roles.contains(&request.caller.role) {
                request.leave_out(section.about, format!("not for the {} role", request.caller.role));
            } else if scope == Scope::Global && replaced.contains(&builtin.name) {
                request.leave_out(section.about, "replaced by a configured section");
            } else {
                request.or_report(registry.section(scope, section));
            }
        }
    }
    skills::register_inline(request, registry);
    check_budget_names(request);
}

impl Builtin {
    fn sections<'a>(&self, request: &'a Request) -> Vec<(Scope, Section<'a>)> {
        let signet = request.signet;
        let new = |source: Source<'a>| Section::new(self.name, self.order, source);
        let computed = |text: Text| new(Source::provider(move |_| text(request))).quoted();
        let kept_in = |section: Section<'a>, path: &Path| {
            section.origin(signet.show(path)).rest(signet.host.show(path))
        };
        let section = match self.content {
            Content::System => {
                let (origin, template) = system::template(request);
                new(template.into()).origin(origin)
            }
            Content::Persona => {
                let personas = request.settings.each(|prompt| prompt.persona.as_ref()).into_iter();
                return personas
                    .map(|at| (at.scope, new(at.value.as_str().into()).origin(at.origin)))
                    .collect();
            }
            Content::Identity(file) => {
                let path = signet.workspace.identity_file_of(request.caller.agent.as_deref(), file);
                let source = path.clone();
                kept_in(
                    new(Source::provider(move |_| identity::written(request, file, &source))).quoted(),
                    &path,
                )
            }
            Content::Stored(text, command) => computed(text).origin("the store").rest(command),
            Content::Workspace(text, path) => kept_in(computed(text), &signet.workspace.join(path)),
            Content::Date if request.options.timeless => return Vec::new(),
            Content::Date => {
                new(injected::Briefing::last_line(&signet.host.clock.local).into()).origin("the clock")
            }
        };
        vec![(Scope::Global, section)]
    }

    fn budget(&self, request: &Request) -> Option<usize> {
        let budget = request.settings.budget(self.name);
        match (&self.content, request.caller.role) {
            (Content::Identity(IdentityFile::User), Worker) => {
                budget.map(|own| own.min(WORKER_SHARE_OF_USER))
            }
            _ => budget,
        }
    }
}

fn check_budget_names(request: &Request) {
    let known = || {
        TABLE
            .iter()
            .map(|builtin| builtin.name)
            .chain(["total"])
            .chain(request.signet.config().section_names())
    };
    for name in request.settings.budget_names().filter(|name| known().all(|known| known != *name)) {
        request.report(format_args!(
            "`budgets` names `{name}`, which is no section{}",
            did_you_mean(name, known())
        ));
    }
}
