//! Which project a folder is. `docs/projects.md` has the rules.

mod exclusion;
mod finder;
mod git;
mod imported;
mod origin;
mod overview;
mod past;
mod paths;
mod placing;
mod rules;
mod site;

pub use finder::{Finder, Found};
pub use git::Git;
pub use overview::{Folder, NamingError, Overview};
