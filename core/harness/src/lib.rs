//! The contract between Signet and a harness's connector, and the little that both sides need: the host,
//! files and text. `docs/adding-a-harness.md` walks through it.

mod change;
mod clock;
pub mod command_hook;
mod connector;
mod error;
mod event;
pub mod files;
mod health;
pub mod hint;
mod history;
pub mod host;
pub mod injected;
mod leftover;
pub mod old_hooks;
mod payload;
pub mod plugin;
mod role;
pub mod row;
mod setup;
mod shell;
pub mod shim;
mod spawn;
pub mod text;
mod tool;
mod transcript;
mod work;

pub use change::{Change, Edit, Grant, Installation};
pub use clock::Clock;
pub use connector::{Connector, Harness, Instructions, Protocol};
pub use error::InstallError;
pub use event::{Action, Event, Hook, Reply, Route, SessionInfo};
pub use health::{Checkup, Problem};
pub use hint::Hint;
pub use history::{Archive, History, Note, OwnMemory, PastSession, Records, no_session_in};
pub use host::Host;
pub use leftover::Leftover;
pub use payload::fields;
pub use role::{Role, UnknownRole};
pub use setup::{ConfigFiles, Setup};
pub use spawn::{Input, Opening, Resume, Run, Spawn};
pub use tool::{NativeTool, ToolSchema, ToolSummary};
pub use transcript::{Entry, EntryKind, Namer, Provenance, Relation, Rewind, Speaker, Transcript};
pub use work::{GitNews, Task, TaskChange, Work};
