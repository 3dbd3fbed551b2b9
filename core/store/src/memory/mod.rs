//! Memories: what the user or an agent chose to keep.

mod error;
pub mod file;
mod filter;
mod merge;
pub mod mirror;
mod period;
mod read;
mod record;
mod replica;
pub mod snapshot;
mod transfer;
mod write;
mod writer;

pub use error::MemoryError;
pub use filter::{DayBound, Filter, Sought, moment};
pub(crate) use merge::merge;
pub(crate) use period::Period;
pub use read::{Labels, Listing, Pinning, count, foremost, get, labels, list, projects_with_pins};
pub(crate) use read::{find, matching, of_session};
pub use record::{LONGEST_CONTENT, Memory, Revision, Tags, split_tags};
pub use transfer::{Imported, Naming, export, import, import_file};
pub use write::{
    Mark, Marked, Placement, Scope, Update, edit, forget, insert_all, mark_all, remember, supersede,
};
pub(crate) use write::{purge, scrub, writing};
pub(crate) use writer::Writer;
pub use writer::{Author, Stored};
