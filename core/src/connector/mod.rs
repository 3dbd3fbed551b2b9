//! What a harness must tell Signet about itself. A connector only translates: it writes no prompt
//! text and no file.

mod ailment;
pub mod command_hook;
mod event;
mod payload;
pub mod shim;
mod spawn;
mod transcript;

use std::path::PathBuf;

use serde_json::Value;

pub use ailment::Ailment;
pub use event::{Action, Event, Hook, Reply, Route, Session};
pub use payload::fields;
pub use spawn::{Input, Resume, Run, Spawn};
pub use transcript::{Content, Entry, EntryKind, Relation, Speaker, Transcript};

use crate::Host;
use crate::install::{InstallError, Installation, Setup};
use crate::migrate::Leftover;

pub trait Connector: Sync {
    /// The name on the command line and in `agent.yaml`.
    fn id(&self) -> &'static str;

    /// The name that people know.
    fn title(&self) -> &'static str;

    /// The harness's executable.
    fn command(&self) -> &'static str;

    /// The command that installs the harness itself.
    fn install_command(&self) -> &'static str;

    /// The harness's configuration folder. With this or its command present, the harness is here.
    fn config_dir(&self, host: &Host) -> PathBuf;

    /// Text that the harness acts on or alters in a prompt. Each starts with `<`, which is escaped in
    /// every harness's briefing so that all get the same bytes.
    fn control_markers(&self) -> &'static [&'static str] {
        &[]
    }

    /// Where the harness looks for global instructions.
    fn instructions(&self, host: &Host) -> Instructions;

    /// All that makes the harness load Signet, whether or not it is in place already.
    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError>;

    /// What the TypeScript Signet may have left. Its copies of `AGENTS.md` and its marked blocks are found
    /// through [`Connector::instructions`].
    fn leftovers(&self, _setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        Ok(Vec::new())
    }

    /// The harness's own reasons for dropping a briefing in silence. Whatever `signet install` would
    /// change is found without it.
    fn health(&self, _setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
        Ok(Vec::new())
    }

    /// What a hook's payload means; `None` if Signet has nothing to do.
    fn event(&self, hook: Hook, payload: &Value, host: &Host) -> Option<Event>;

    /// The hook's standard output.
    fn output(&self, payload: &Value, reply: &Reply) -> String;

    /// The session behind a tool call, from the MCP request's `_meta` and the server's environment.
    fn tool_session(&self, meta: &Value, host: &Host) -> Session;

    /// What one line of a [`Transcript::File`] holds.
    fn transcript_line(&self, _line: &str) -> Vec<Entry> {
        Vec::new()
    }

    /// How to start one non-interactive turn.
    fn spawn(&self, run: &Run, host: &Host) -> Spawn;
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
