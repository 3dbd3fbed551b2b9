//! Backing the store up, restoring it, and repairing it.

mod backup;
mod btree;
mod error;
mod pages;
mod repair;
mod replacement;
mod restore;
mod salvage;

pub use backup::back_up;
pub use error::RecoveryError;
pub use repair::{Repaired, diagnose, repair};
pub use replacement::{Contents, Replaced};
pub use restore::Restore;
