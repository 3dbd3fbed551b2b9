//! What a harness must tell Signet about itself. A connector only translates: it writes no prompt
//! text and no file.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::change::Installation;
use crate::error::InstallError;
use crate::event::{Event, Hook, Reply, Route, SessionInfo};
use crate::health::Checkup;
use crate::history::{Archive, History, OwnMemory};
use crate::host::Host;
use crate::leftover::Leftover;
use crate::live::{LiveCheck, LiveTurn, Skipped};
use crate::setup::Setup;
use crate::spawn::{Opening, Run, Spawn};
use crate::tool::ToolServer;
use crate::transcript::Entry;
use crate::version::Versions;
use crate::{command_hook, shim};

/// All that is constant about a harness.
#[derive(Debug)]
pub struct Harness {
    /// The name on the command line and in `agent.yaml`.
    pub id: &'static str,
    /// The name that people know.
    pub title: &'static str,
    /// The harness's executable.
    pub command: &'static str,
    /// The command that installs the harness itself.
    pub install_command: &'static str,
    /// The versions that Signet works with, from the oldest line of releases to the newest.
    pub versions: &'static [Versions],
    /// Text that the harness acts on or alters in a prompt. Each starts with `<`, which is escaped in
    /// every harness's briefing so that all get the same bytes.
    pub control_markers: &'static [&'static str],
    pub protocol: Protocol,
    /// Whether it keeps notes of its own, which [`Connector::read_memory`] reads.
    pub has_own_memory: bool,
}

/// How a harness's plugin talks to `signet hook`.
#[derive(Debug, Clone, Copy)]
pub enum Protocol {
    /// The harness runs it as a command hook, and what it prints takes this route.
    CommandHook(Route),
    /// A JavaScript plugin calls it through the shim.
    Shim,
}

impl Protocol {
    /// What a hook's payload means; `None` if Signet has nothing to do.
    pub fn event(
        self,
        hook: Hook,
        payload: &Value,
        read_record: &dyn Fn(&str) -> Vec<Entry>,
    ) -> Option<Event> {
        match self {
            Self::CommandHook(route) => command_hook::event(hook, payload, route, None),
            Self::Shim => shim::event(hook, payload, read_record),
        }
    }

    /// The hook's standard output.
    pub fn output(self, payload: &Value, reply: &Reply) -> String {
        match self {
            Self::CommandHook(_) => command_hook::output(payload, reply),
            Self::Shim => shim::output(payload, reply),
        }
    }
}

pub trait Connector: Sync {
    fn harness(&self) -> &'static Harness;

    /// The harness's configuration folder. With this or its command present, the harness is here.
    fn config_dir(&self, host: &Host) -> PathBuf;

    /// Where the harness looks for global instructions.
    fn instructions(&self, host: &Host) -> Instructions;

    /// Whether this version turns to the other [`Instructions::candidates`] where the first is missing.
    fn reads_fallback_instructions(&self, _version: Option<&str>) -> bool {
        true
    }

    /// All that makes the harness load Signet, whether or not it is in place already.
    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError>;

    /// The command that starts or resumes a session.
    fn spawn(&self, run: &Run, host: &Host) -> Spawn;

    /// The arguments that open the harness's own interface, or why it cannot be opened so. They widen no
    /// permission.
    fn open(&self, opening: &Opening, host: &Host) -> Result<Vec<String>, &'static str>;

    /// The turn by which `signet doctor --live` proves delivery.
    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped>;

    /// The folders in which the harness works when it is not given a project. Memories there are global.
    fn own_workspaces(&self, _setup: &Setup) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What the TypeScript Signet may have left. Its copies of `AGENTS.md` and its marked blocks are found
    /// through [`Connector::instructions`].
    fn leftovers(&self, _setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        Ok(Vec::new())
    }

    /// The harness's own reasons for dropping a briefing in silence. Whatever `signet install` would
    /// change is found without it.
    fn health(&self, _checkup: &mut Checkup) -> Result<(), InstallError> {
        Ok(())
    }

    /// For a harness that departs from its [`Protocol`]. `payload` is `Null` if it could not be read.
    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        self.harness().protocol.event(hook, payload, &|record| self.read_record(record))
    }

    /// Whether a prompt's session is known to have run without a briefing. It is for a harness that fires no
    /// start hook on resume, and is asked only if Signet remembers no briefing for the session.
    fn lacks_briefing(&self, _payload: &Value) -> bool {
        false
    }

    fn tool_server(&self) -> ToolServer {
        ToolServer::default()
    }

    /// The variables that the user's settings give the harness's shell, but not its tool server.
    fn shell_variables(&self, _setup: &Setup) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The session behind a tool call, from the MCP request's `_meta` and the server's environment.
    fn tool_session(&self, meta: &Value, _host: &Host) -> SessionInfo {
        shim::tool_session(meta)
    }

    /// The folder that the session was in when this record was written, for a harness whose sessions move.
    fn folder_of_record(&self, _record: &str) -> Option<PathBuf> {
        None
    }

    /// What one record of the harness's history holds. Signet fetches the records, so that no connector needs
    /// a library for the container that they lie in.
    fn read_record(&self, _record: &str) -> Vec<Entry> {
        Vec::new()
    }

    /// The sessions that the harness has kept, without those of groups and of its own jobs.
    fn history(&self, _host: &Host, _archive: &dyn Archive) -> History {
        History::default()
    }

    /// For a harness with a memory of its own, the folders in which it keeps that: all of them, or the one
    /// for the `project` in a folder. Hooks ask for the latter, so it must be quick.
    fn memory_folders(&self, _host: &Host, _project: Option<&Path>) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What one of those folders holds.
    fn read_memory(&self, _host: &Host, _archive: &dyn Archive, _folder: &Path) -> io::Result<OwnMemory> {
        Ok(OwnMemory::default())
    }
}

impl dyn Connector + '_ {
    pub fn id(&self) -> &'static str {
        self.harness().id
    }

    pub fn title(&self) -> &'static str {
        self.harness().title
    }
}

/// A harness's global instruction files.
#[derive(Debug, Clone, Default)]
pub struct Instructions {
    /// The harness reads the first of these that exists.
    pub candidates: Vec<PathBuf>,
    /// Files that it reads as well, such as those that the first one imports.
    pub also_read: Vec<PathBuf>,
    /// Where a link to `AGENTS.md` belongs when no candidate exists; `None` if links are refused.
    pub link: Option<PathBuf>,
}
