//! The one SQLite file. Each subject keeps its own queries; this module opens and migrates it.

mod columns;
mod connection;
mod error;
pub(crate) mod locks;
mod query;
pub(crate) mod removals;
pub(crate) mod schema;
pub(crate) mod shelf;

pub(crate) use columns::{Json, Time, fingerprint};
pub use connection::Store;
pub(crate) use connection::{connect_without_writing, damage_in, has_existed, log_of};
pub use error::StoreError;
pub use query::Page;
pub(crate) use query::{row, rows, run};
pub use shelf::View;
