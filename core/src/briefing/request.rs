//! What the sections of one briefing share.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use indexmap::IndexSet;

use super::Options;
use crate::agents::{self, Agent, AgentError};
use crate::config::Scoped;
use crate::hint::closest;
use crate::process::{self, Ending, Limits};
use crate::prompt::{
    About, Fault, LeftOut, ProviderError, Reason, Registry, Scope, ToolOrder, ToolSchema, Tools,
};
use crate::store::Store;
use crate::tools::Access;
use crate::{Caller, Signet, files, text, tools};

const TIME_FOR_ONE_COMMAND: Duration = Duration::from_secs(2);
/// However many commands hang, a hook still answers before its deadline.
const TIME_FOR_ALL_COMMANDS: Duration = Duration::from_secs(4);
const COMMAND_OUTPUT_LIMIT: usize = 1 << 20;

pub(super) struct Request<'a> {
    pub signet: &'a Signet,
    pub caller: &'a Caller,
    pub options: &'a Options,
    pub settings: Scoped<'a>,
    /// Sections that were never registered, and why.
    pub left_out: RefCell<Vec<LeftOut>>,
    /// The id and the text of each memory that a section shows, so that it is not recalled again.
    pub memories: RefCell<Vec<(String, String)>>,
    faults: RefCell<IndexSet<String>>,
    /// The store could not say, so the settings for the agent's type may be missing.
    is_agent_type_unknown: bool,
    store: OnceCell<Result<Option<&'a Store>, StoreUnreadable>>,
    agents: OnceCell<Vec<Agent>>,
    tools: OnceCell<Vec<ToolSchema>>,
    command_time: Cell<Duration>,
}

/// The fault has been reported already.
#[derive(Debug, Clone, Copy)]
pub(super) struct StoreUnreadable;

impl<'a> Request<'a> {
    pub fn new(signet: &'a Signet, caller: &'a Caller, options: &'a Options) -> Self {
        let (agent_type, is_agent_type_unknown) =
            match caller.agent.as_deref().map(|name| agents::find(signet, name)) {
                Some(Ok(agent)) => (agent.kind, false),
                None | Some(Err(AgentError::Unknown { .. })) => (None, false),
                Some(Err(_)) => (None, true),
            };
        Self {
            signet,
            caller,
            options,
            settings: Scoped::new(signet, caller, agent_type.as_deref()),
            left_out: RefCell::default(),
            memories: RefCell::default(),
            faults: RefCell::default(),
            is_agent_type_unknown,
            store: OnceCell::new(),
            agents: OnceCell::new(),
            tools: OnceCell::new(),
            command_time: Cell::new(TIME_FOR_ALL_COMMANDS),
        }
    }

    /// Notes a fault that a section works around.
    pub fn report(&self, fault: impl Display) {
        self.faults.borrow_mut().insert(fault.to_string());
    }

    /// The value, with a failure noted as a fault.
    pub fn or_report<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    pub fn leave_out(&self, about: About, why: impl Into<String>) {
        self.left_out.borrow_mut().push(LeftOut { about: Rc::new(about), reason: Reason::Other(why.into()) });
    }

    /// The configuration's faults, then this request's and its assembly's.
    pub fn faults(&self, of_assembly: &[Fault]) -> Vec<String> {
        self.signet
            .config()
            .faults
            .iter()
            .map(ToString::to_string)
            .chain(self.own_faults(of_assembly))
            .collect()
    }

    pub fn own_faults(&self, of_assembly: &[Fault]) -> Vec<String> {
        self.faults.borrow().iter().cloned().chain(of_assembly.iter().map(Fault::to_string)).collect()
    }

    /// A file of the user's, unless the harness puts it into the request itself.
    pub fn read_unless_delivered(&self, path: &Path) -> io::Result<Option<String>> {
        let is_delivered = self.options.already_read.iter().any(|read| files::same(read, path));
        if is_delivered { Ok(None) } else { self.signet.read_text(path) }
    }

    /// The store, if there is one. It is tried once, so that a lock is waited for once.
    pub fn store(&self) -> Result<Option<&'a Store>, StoreUnreadable> {
        *self.store.get_or_init(|| self.or_report(self.signet.existing_store()).ok_or(StoreUnreadable))
    }

    pub fn agents(&self) -> &[Agent] {
        self.agents.get_or_init(|| match self.store() {
            Ok(Some(_)) => self.or_report(agents::list(self.signet)).unwrap_or_default(),
            Ok(None) | Err(StoreUnreadable) => Vec::new(),
        })
    }

    pub fn tools(&self) -> &[ToolSchema] {
        self.tools.get_or_init(|| {
            let hidden =
                self.settings.get(|prompt| prompt.hidden_tools.as_ref()).cloned().unwrap_or_default();
            let mut schemas = tools::schemas(self.signet, self.caller);
            if let Some(names) = self.perhaps_hidden(&hidden) {
                let runs_commands = |name: &str| tools::access(name) == Some(Access::Execute);
                schemas.retain(|tool| !runs_commands(&tool.name) && !names.contains(&tool.name.as_str()));
            }
            let as_in_the_table = schemas.iter().map(|tool| tool.name.clone()).collect::<Vec<_>>();
            let configured = self.settings.get(|prompt| prompt.tool_order.as_ref());
            let order = configured.and_then(|names| self.or_report(ToolOrder::new(names.clone())));

            let mut registry = Registry::default();
            let known_names = tools::names().into_iter().map(Into::into).collect();
            self.or_report(registry.tools(Scope::Global, Tools { schemas, known_names }));
            registry.order_tools(Scope::Global, order.unwrap_or_else(|| ToolOrder::first(as_in_the_table)));
            registry.hide_tools(Scope::Global, hidden);
            let assembly = registry.assemble(&self.settings.target);
            assembly.faults.iter().for_each(|fault| self.report(fault));
            assembly.tools
        })
    }

    /// If `hidden` may not be all that the user meant to hide, the other tools that they seem to have meant.
    fn perhaps_hidden(&self, hidden: &[String]) -> Option<Vec<&'static str>> {
        let config = self.signet.config();
        let known = tools::names();
        let mut written: Vec<_> =
            hidden.iter().filter(|name| !known.contains(&name.as_str())).cloned().collect();
        if self.is_agent_type_unknown {
            written.extend(config.tools_hidden_from_any_agent());
        }
        match config.lost_hidden_tools() {
            Some(names) => written.extend_from_slice(names),
            None if written.is_empty() => return None,
            None => {}
        }
        let meant = |name: &String| {
            // Harnesses show a tool's name after a prefix, such as `mcp__signet__`.
            let with_prefix = known.iter().copied().find(|tool| name.ends_with(tool));
            with_prefix.or_else(|| closest(name, known.iter().copied()))
        };
        Some(written.iter().filter_map(meant).collect())
    }

    /// The output of a command from the configuration, run in the session's folder.
    pub fn run(&self, argv: &[String], input: Vec<u8>) -> Result<String, ProviderError> {
        let Signet { host, workspace, .. } = self.signet;
        let (program, args) = argv.split_first().ok_or("its command is empty")?;
        // A relative program is the workspace's: a project's folder is never a source of configuration.
        let is_path = program.contains(['/', '\\']);
        let mut command =
            Command::new(if is_path { host.resolve(program, workspace.root()) } else { program.into() });
        command.args(args).env_clear().envs(&host.env).env("SIGNET_PATH", workspace.root());
        command.current_dir(if self.caller.cwd.is_dir() { &self.caller.cwd } else { &host.home });

        let time = self.command_time.get().min(TIME_FOR_ONE_COMMAND);
        let started = Instant::now();
        let finished = process::run(command, input, Limits { time, bytes: COMMAND_OUTPUT_LIMIT });
        self.command_time.set(self.command_time.get().saturating_sub(started.elapsed()));

        let finished = finished.map_err(|error| format!("cannot run `{program}`: {error}"))?;
        let failure = match finished.ending {
            _ if finished.stdout.overflowed => format!("printed over {} MB", COMMAND_OUTPUT_LIMIT >> 20),
            Ending::TimedOut => format!("did not finish in {} s", TIME_FOR_ONE_COMMAND.as_secs()),
            Ending::Exited(status) if status.success() => {
                return Ok(String::from_utf8_lossy(&finished.stdout.bytes).into());
            }
            Ending::Exited(status) => {
                format!(
                    "failed ({status}) {}",
                    text::one_line(&String::from_utf8_lossy(&finished.stderr.bytes), 120)
                )
            }
        };
        Err(format!("`{program}` {}", failure.trim_end()).into())
    }
}
