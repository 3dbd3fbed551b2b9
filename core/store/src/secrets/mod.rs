//! Secrets: kept encrypted, given to commands, and redacted from everything else.

mod copies;
mod environment;
mod error;
mod mark;
mod randomness;
mod redact;
mod shapes;
mod vault;

pub use copies::Copies;
pub use environment::prepare;
pub use error::SecretError;
pub(crate) use mark::MARK;
pub use redact::{Redactor, Stream};
pub use vault::{LONGEST_VALUE, Reach, delete, names, names_not_redacted_from_storage};
pub(crate) use vault::{put, values_to_redact};
