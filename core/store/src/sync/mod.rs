//! One memory on several machines, through a folder that something else carries. `docs/sync.md` has the format.
//!
//! Each machine's files hold all that it knows, as records that merge in any order to the same end. So nothing
//! depends on a clock, on the order of arrival, or on any one machine's files.

mod file;
mod folder;
mod history;
mod incoming;
mod local;
mod memories;
mod memory_record;
mod naming;
mod pins;
mod project_erasure;
mod receive;
mod record;
mod run;
mod send;
mod state;
mod table;
mod versioned;

pub use folder::Folder;
pub(crate) use local::{follow_erasure, follow_scrub};
pub use pins::{Channel, take_arrived_pins};
pub use project_erasure::note_project_erasure;
pub use run::{machines_holding, run};
pub use state::{Outcome, Surroundings};
pub use table::{Machine, machines, rewrite_all};
