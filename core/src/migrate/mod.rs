//! Moving over from the TypeScript Signet. `docs/upgrading.md` says what moves and what goes.

mod cleanup;
mod copies;
mod daemon;
mod import;
mod markers;

pub(crate) use cleanup::{clean_harness, clean_workspace, leftovers};
pub(crate) use copies::users_text;
pub use daemon::{old_executable_on_path, refuse_if_running};
pub use import::{ImportError, Imported, Tally, import, unimported};
