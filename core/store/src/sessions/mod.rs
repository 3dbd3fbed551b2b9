//! Captured conversations: their turns, their summaries, and how they descend from each other.

mod capture;
mod erase;
mod error;
mod expand;
mod expiry;
mod header;
mod import;
mod log;
mod markdown;
pub(crate) mod off_record;
pub mod open_turns;
mod progress;
pub mod queue;
mod read;
pub(crate) mod rebuild;
mod record;
mod steps;
mod tail;
pub(crate) mod transfer;
mod unread;
pub(crate) mod unstored;

pub use capture::{Source, capture, skip};
pub(crate) use erase::{erase_rows, forget, remove_files, scrub};
pub use error::SessionError;
pub use expand::{Excerpt, Expansion, Node, Position, expand};
pub use expiry::Expiry;
pub use header::Header;
pub use import::{Past, import};
pub use markdown::summary_files;
pub(crate) use markdown::{folder as files_folder, remove_own as remove_own_files};
pub use off_record::{Consent, Notes};
pub(crate) use read::{active, at, turn_at, withdrawn_turns};
pub use read::{get, latest, list, recent_turns, turns};
pub use record::{Session, Turn, TurnKind};
pub use unread::unread_transcript;
