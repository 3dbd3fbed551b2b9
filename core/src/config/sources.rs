//! What reading the configuration needs to know.

use signet_harness::host::Host;

use crate::harnesses::Harnesses;
use crate::workspace::{Drafts, Workspace};

pub struct Sources<'a> {
    pub host: &'a Host,
    pub workspace: &'a Workspace,
    /// For telling a misspelt one.
    pub harnesses: Harnesses,
    pub drafts: &'a Drafts,
}
