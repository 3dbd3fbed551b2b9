//! The hand-offs that wait for their sessions, as one small file each. A file holds ids alone, so what is erased
//! meanwhile is not handed over. A harness's hooks may run in a server of its own, which no variable reaches.

use std::io;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use signet_harness::{Role, files};
use signet_store::sessions::{self, SessionError};
use signet_store::{Caller, SessionId, View};

use super::text;
use crate::signet::Signet;

/// The user may leave a harness's first questions unanswered for a long time.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(24);

#[derive(Serialize, Deserialize)]
struct Pending {
    harness: String,
    cwd: PathBuf,
    earlier: SessionId,
    since: Timestamp,
}

/// Leaves a hand-off for the session that `caller` is about to open under this ticket.
pub(crate) fn offer(signet: &Signet, caller: &Caller, ticket: &str, earlier: &SessionId) -> io::Result<()> {
    let pending = Pending {
        harness: caller.harness.unwrap_or_default().into(),
        cwd: caller.cwd.clone(),
        earlier: earlier.clone(),
        since: signet.host.clock.now(),
    };
    files::create_private_dir(&folder(signet))?;
    files::write_atomic(&folder(signet).join(ticket), &serde_json::to_vec(&pending)?)
}

/// The hand-off for a session that has sent the opening message. It is the same if that is sent again.
pub(crate) fn deliver(
    signet: &Signet,
    caller: &Caller,
    ticket: Option<&str>,
) -> Result<String, SessionError> {
    let (Some(new), Role::Lead) = (caller.session_id(), caller.role) else { return Ok(String::new()) };
    let earlier = match sessions::continued_by(&signet.store, &new)? {
        Some(earlier) => earlier,
        None => {
            let Some((file, earlier)) = waiting_for(signet, caller, ticket) else { return Ok(String::new()) };
            // A locked store costs the link, and not the hand-off.
            if sessions::note_continuation(&signet.store, &new, &earlier).is_ok() {
                let _ = fs_err::remove_file(file);
            }
            earlier
        }
    };
    compose(signet, caller, &earlier)
}

/// The hand-off that a session has had, for a harness that forgets what stood beside an earlier prompt.
pub(crate) fn repeat(signet: &Signet, caller: &Caller) -> Result<String, SessionError> {
    let (Some(new), Role::Lead) = (caller.session_id(), caller.role) else { return Ok(String::new()) };
    match sessions::continued_by(&signet.store, &new)? {
        Some(earlier) => compose(signet, caller, &earlier),
        None => Ok(String::new()),
    }
}

fn compose(signet: &Signet, caller: &Caller, earlier: &SessionId) -> Result<String, SessionError> {
    Ok(text::compose(signet, &sessions::get(&signet.store, &View::of(caller), earlier)?)?)
}

/// The one with this ticket, or else the latest for this harness and folder.
fn waiting_for(signet: &Signet, caller: &Caller, ticket: Option<&str>) -> Option<(PathBuf, SessionId)> {
    let mut waiting = Vec::new();
    for file in files::entries(&folder(signet)) {
        let Some(pending) = files::read_lines::<Pending>(&file).ok().and_then(|mut lines| lines.pop()) else {
            continue;
        };
        if signet.host.clock.now().duration_since(pending.since) > LONGEST_WAIT {
            let _ = fs_err::remove_file(file);
        } else if Some(pending.harness.as_str()) == caller.harness && files::same(&pending.cwd, &caller.cwd) {
            waiting.push((file, pending));
        }
    }
    let has_ticket = |file: &PathBuf| ticket.is_some_and(|ticket| file.ends_with(ticket));
    let (file, pending) =
        waiting.into_iter().max_by_key(|(file, pending)| (has_ticket(file), pending.since))?;
    Some((file, pending.earlier))
}

fn folder(signet: &Signet) -> PathBuf {
    signet.workspace.state_dir().join("hand-offs")
}
