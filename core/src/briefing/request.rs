//! What the sections of one briefing share.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use signet_harness::{files, text};
use signet_store::agents::{self, Agent};
use signet_store::{Caller, MemoryId, Store, StoreError};

use super::outcome::{Fault, FaultSource};
use crate::callers;
use crate::config::Scoped;
use crate::process::{self, Ending, Limits};
use crate::prompt::{self, About, LeftOut, ProviderError, Reason};
use crate::signet::Signet;
use crate::tools::{Offer, Tool};

const TIME_FOR_ONE_COMMAND: Duration = Duration::from_secs(2);
/// However many commands hang, a hook still answers before its deadline.
const TIME_FOR_ALL_COMMANDS: Duration = Duration::from_secs(4);
const COMMAND_OUTPUT_LIMIT: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Leave the date out, for a copy that should change only when its sources do.
    pub timeless: bool,
    /// Files that reach the model some other way.
    pub already_read: Vec<PathBuf>,
}

pub(super) struct Request<'a> {
    pub signet: &'a Signet,
    pub caller: &'a Caller,
    pub options: &'a Options,
    pub settings: Scoped<'a>,
    /// Sections that were never registered, and why.
    pub left_out: RefCell<Vec<LeftOut>>,
    /// The id and the text of each memory that a section shows, so that it is not recalled again.
    pub memories: RefCell<Vec<(MemoryId, String)>>,
    faults: RefCell<IndexSet<Fault>>,
    is_store_open: OnceCell<bool>,
    agents: OnceCell<Vec<Agent>>,
    tools: OnceCell<Vec<&'static Tool>>,
    command_time: Cell<Duration>,
}

impl<'a> Request<'a> {
    pub fn new(signet: &'a Signet, caller: &'a Caller, options: &'a Options) -> Self {
        Self {
            signet,
            caller,
            options,
            settings: callers::settings(signet, caller),
            left_out: RefCell::default(),
            memories: RefCell::default(),
            faults: RefCell::default(),
            is_store_open: OnceCell::new(),
            agents: OnceCell::new(),
            tools: OnceCell::new(),
            command_time: Cell::new(TIME_FOR_ALL_COMMANDS),
        }
    }

    /// Notes a fault that a section works around.
    pub fn report(&self, fault: impl Display) {
        self.faults.borrow_mut().insert(Fault::of_workspace(fault));
    }

    /// The value, with a failure noted as a fault.
    pub fn or_report<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    pub fn leave_out(&self, about: About, why: impl Into<String>) {
        self.left_out.borrow_mut().push(LeftOut { about: Rc::new(about), reason: Reason::Other(why.into()) });
    }

    /// The configuration's faults, then this request's and its assembly's.
    pub fn faults(&self, of_assembly: &[prompt::Fault]) -> Vec<Fault> {
        let of_config = self.signet.config().faults.iter().map(Fault::of_workspace);
        of_config.chain(self.own_faults(of_assembly)).collect()
    }

    pub fn own_faults(&self, of_assembly: &[prompt::Fault]) -> Vec<Fault> {
        self.faults.borrow().iter().cloned().chain(of_assembly.iter().map(Fault::of_workspace)).collect()
    }

    /// A file of the user's, unless the harness puts it into the request itself.
    pub fn read_unless_delivered(&self, path: &Path) -> io::Result<Option<String>> {
        let is_delivered = self.options.already_read.iter().any(|read| files::same(read, path));
        if is_delivered { Ok(None) } else { self.signet.drafts.read_text(path) }
    }

    /// What `read` finds in the store; `None`, with a fault noted, if that cannot be read. Opening is tried once.
    pub fn read_store<T>(&self, read: impl FnOnce(&Store) -> Result<T, StoreError>) -> Option<T> {
        let store = &self.signet.store;
        let report = |error: StoreError| {
            self.faults.borrow_mut().insert(Fault { source: FaultSource::Store, message: error.to_string() });
        };
        if !self.is_store_open.get_or_init(|| store.exists().map_err(report).is_ok()) {
            return None;
        }
        read(store).map_err(report).ok()
    }

    pub fn agents(&self) -> &[Agent] {
        self.agents.get_or_init(|| self.read_store(agents::list).unwrap_or_default())
    }

    pub fn tools(&self) -> &[&'static Tool] {
        self.tools.get_or_init(|| {
            let offer = Offer::new(self.signet.config(), &self.settings, self.caller.role, self.agents());
            offer.faults.iter().for_each(|fault| self.report(fault));
            offer.tools
        })
    }

    /// The output of a command from the configuration, run in the session's folder.
    pub fn run(&self, argv: &[String], input: Vec<u8>) -> Result<String, ProviderError> {
        let Signet { host, workspace, .. } = self.signet;
        let (program, args) = argv.split_first().ok_or("its command is empty")?;
        // A relative program is the workspace's: a project's folder is never a source of configuration.
        let is_path = program.contains(['/', '\\']);
        let mut command =
            host.command(if is_path { host.resolve(program, workspace.root()) } else { program.into() });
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
