//! Telling a new session, in any harness, where an earlier one stopped.

mod pending;
mod text;

pub(crate) use pending::{deliver, offer, repeat};
use signet_store::sessions::{self, Session};
use signet_store::{Caller, StoreError};
pub use text::compose;

use crate::signet::Signet;

/// How many of the project's latest sessions are looked at for one of this worktree.
const CANDIDATES: u32 = 50;

/// The user's own last session in the caller's worktree, or else in its project.
pub fn last_session(signet: &Signet, caller: &Caller) -> Result<Option<Session>, StoreError> {
    let (latest, finder) = (sessions::latest(&signet.store, &caller.project, CANDIDATES)?, signet.projects());
    let top = finder.top_of(&caller.cwd);
    // Release 0.1.0 noted no folder.
    let is_here =
        |session: &&Session| session.recap.folder.as_ref().is_none_or(|it| finder.top_of(it) == top);
    Ok(latest.iter().find(is_here).or(latest.first()).cloned())
}
