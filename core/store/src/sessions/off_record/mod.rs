//! Keeping what was said off the record from being captured later.
//!
//! A harness's transcript holds every turn, and the next capture would take all that is new in it. So hooks
//! note each prompt that is not to be kept, and each capture first sorts the new entries against those notes.
//! The notes are files, because neither a locked store nor a restored one may lose them.

mod notes;
mod screen;
pub(super) mod skipped;
mod sort;
pub(crate) mod transfer;
mod undecided;

pub use notes::{Consent, Notes};
pub(super) use screen::Screen;
pub use skipped::was_edited_off_record;
