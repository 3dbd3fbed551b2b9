//! What a connector tells `signet doctor`.

use std::path::Path;

use crate::Host;

/// Something that keeps Signet from working in a harness.
#[derive(Debug, Clone)]
pub struct Ailment {
    /// What is wrong, in a sentence with no full stop.
    pub problem: String,
    /// The command or the edit that mends it; `None` if `signet install` does.
    pub fix: Option<String>,
}

impl Ailment {
    pub const SECOND_SERVER: &str = "an MCP server named `signet` offers the tools a second time";

    pub fn new(problem: &str, fix: String) -> Self {
        Self { problem: problem.into(), fix: Some(fix) }
    }

    pub fn until_reinstalled(problem: &str) -> Self {
        Self { problem: problem.into(), fix: None }
    }

    /// Caused by an entry of the user's, which is theirs to remove.
    pub fn setting(problem: &str, entry: &str, file: &Path, host: &Host) -> Self {
        Self::new(problem, format!("remove `{entry}` from `{}`", host.show(file)))
    }

    /// Caused by a member of one of the user's lists.
    pub fn member(problem: &str, member: &str, list: &str, file: &Path, host: &Host) -> Self {
        Self::new(problem, format!("remove `{member}` from `{list}` in `{}`", host.show(file)))
    }

    /// Caused by a file or folder that Signet did not put there.
    pub fn file(problem: &str, path: &Path, host: &Host) -> Self {
        Self::new(problem, format!("delete `{}`", host.show(path)))
    }
}
