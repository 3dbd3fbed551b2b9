//! Installing and uninstalling, as lists of changes that one applier carries out.

mod change;
mod error;

pub use change::{Change, Edit, Grant, Installation, Setup};
pub use error::InstallError;
