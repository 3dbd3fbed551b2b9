//! Taking in the turns after which no hook came, such as one that met a usage limit. That is just when the user
//! changes harness, so it is done before a briefing and before a search.

use std::time::{Duration, Instant};

use jiff::SignedDuration;
use signet_harness::{Role, Transcript};
use signet_store::sessions::open_turns::{self, OpenTurn};
use signet_store::{Caller, Project, StoreError};

use super::turns::{Capture, Fate};
use crate::signet::Signet;

/// No further session is begun after this time, and none with more than this to read.
const TIME: Duration = Duration::from_millis(150);
const MOST_BYTES: u64 = 16 << 20;
const WAIT_FOR_STORE: Duration = Duration::from_millis(100);
/// After this, a turn with nothing more to read is taken to be over.
const LONGEST_TURN: SignedDuration = SignedDuration::from_hours(24);

/// Catches up with the other sessions of the caller's project, as far as is quick. Whatever goes wrong is left
/// to a later call, and is met by whoever reads the store next.
pub fn catch_up(signet: &Signet, caller: &Caller) {
    if caller.role != Role::Lead || signet.host.is_bypassed {
        return;
    }
    let start = Instant::now();
    for turn in open_turns::all(&signet.store.layout).unwrap_or_default() {
        if start.elapsed() > TIME {
            return;
        }
        // A session has its own turn before it, and would only find its own question.
        if Some(turn.session()) == caller.session_id() || !is_in(signet, &turn, &caller.project) {
            continue;
        }
        let taken = signet.store.without_waiting_over(WAIT_FOR_STORE, || take_in(signet, &turn, MOST_BYTES));
        if taken.is_err_and(|error| error.is_locked()) {
            return;
        }
    }
}

/// Catches up with every session, however long that takes.
pub fn catch_up_everywhere(signet: &Signet) -> Result<(), StoreError> {
    if signet.host.is_bypassed {
        return Ok(());
    }
    let outcomes: Vec<_> =
        open_turns::all(&signet.store.layout)?.iter().map(|turn| take_in(signet, turn, u64::MAX)).collect();
    outcomes.into_iter().collect()
}

fn is_in(signet: &Signet, turn: &OpenTurn, project: &Project) -> bool {
    // The hook may not have known its project, or that has been merged since.
    turn.project == project.id || signet.projects().project_in(&turn.cwd) == *project
}

fn take_in(signet: &Signet, turn: &OpenTurn, most_bytes: u64) -> Result<(), StoreError> {
    let unread = turn.unread_bytes(&signet.store)?;
    if unread > 0
        && unread <= most_bytes
        && let Some(connector) = signet.harnesses.find(&turn.harness)
    {
        let caller = Caller {
            harness: Some(connector.id()),
            session: Some(turn.key.clone()),
            agent: turn.agent.clone(),
            role: Role::Lead,
            ..signet.caller_in(&turn.cwd)
        };
        let Some(capture) = Capture::of(signet, &caller) else { return Ok(()) };
        if capture.is_refused() {
            // The user has turned capture off since, perhaps in the middle of this very turn.
            return Ok(open_turns::close(&signet.store.layout, &turn.session())?);
        }
        let transcript = Transcript::File { path: turn.transcript.clone(), extra: Vec::new() };
        if capture.take(connector, transcript)? == Fate::Waiting {
            return Ok(());
        }
    }
    if unread <= most_bytes && signet.host.clock.now().duration_since(turn.since) > LONGEST_TURN {
        open_turns::close(&signet.store.layout, &turn.session())?;
    }
    Ok(())
}
