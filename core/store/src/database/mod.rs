//! Opening and migrating the one SQLite file. Each subject keeps its own queries.

mod connection;
pub(crate) mod locks;
pub(crate) mod schema;

pub use connection::{Database, connect_to_foreign, log_of};
pub(crate) use connection::{connect_without_writing, damage_in, has_existed};
