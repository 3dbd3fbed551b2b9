//! Taking in the turns after which no hook came, such as one that met a usage limit. That is just when the user
//! changes harness, so it is done before a briefing and before a search.

use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, Instant};

use jiff::SignedDuration;
use signet_harness::{Connector, Role, Transcript};
use signet_store::sessions::open_turns::{self, OpenTurn};
use signet_store::{Caller, Project, StoreError, checkouts};

use super::turns::{Capture, Fate};
use crate::mirror;
use crate::signet::Signet;

/// No further session is begun after this.
const TIME: Duration = Duration::from_millis(150);
/// A session with more to read is left to the tool server.
const MOST_BYTES: u64 = 2 << 20;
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
    let _ = mirror::follow_project(signet, caller, WAIT_FOR_STORE);
    for turn in open_turns::all(&signet.store.layout).unwrap_or_default() {
        if start.elapsed() > TIME {
            return;
        }
        // A session has its own turn before it, and would only find its own question.
        if Some(turn.session()) == caller.session_id() || project_of(signet, &turn) != caller.project {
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

/// The open turns of a project's sessions.
pub fn open_turns_in(signet: &Signet, project: &Project) -> io::Result<Vec<OpenTurn>> {
    let mut turns = open_turns::all(&signet.store.layout)?;
    turns.retain(|turn| project_of(signet, turn) == *project);
    Ok(turns)
}

/// Its folder may be gone by now, or hold something else. Where the hook's project has no row, or has been
/// merged, the folder is all there is to go by.
fn project_of(signet: &Signet, turn: &OpenTurn) -> Project {
    match checkouts::saved_project(&signet.store, &turn.project) {
        Ok(Some(project)) => project,
        Ok(None) | Err(_) => signet.projects().project_in(&turn.cwd),
    }
}

fn take_in(signet: &Signet, turn: &OpenTurn, most_bytes: u64) -> Result<(), StoreError> {
    let unread = turn.unread_bytes(&signet.store)?;
    let Some(connector) = signet.harnesses.find(&turn.harness).filter(|_| unread <= most_bytes) else {
        return Ok(());
    };
    let mut is_over = signet.host.clock.now().duration_since(turn.since) > LONGEST_TURN;
    if unread > 0 {
        let caller = Caller {
            harness: Some(connector.id()),
            session: Some(turn.key.clone()),
            project: project_of(signet, turn),
            agent: turn.agent.clone(),
            role: Role::Lead,
            ..signet.caller_in(&turn.cwd)
        };
        let Some(capture) = Capture::of(signet, &caller) else { return Ok(()) };
        if !capture.is_refused() && has_entered_excluded_folder(signet, connector, turn)? {
            // Only the session's own hook can tell what of it may be kept.
            return Ok(open_turns::close(&signet.store.layout, &turn.session())?);
        }
        let transcript = Transcript::File { path: turn.transcript.clone(), extra: Vec::new() };
        if capture.take(connector, transcript)? == Fate::Waiting {
            return Ok(());
        }
        // Capture has been turned off since the prompt, and what was new has just been skipped for good.
        is_over |= capture.is_refused();
    }
    if is_over {
        open_turns::close(&signet.store.layout, &turn.session())?;
    }
    Ok(())
}

fn has_entered_excluded_folder(
    signet: &Signet,
    connector: &dyn Connector,
    turn: &OpenTurn,
) -> Result<bool, StoreError> {
    let mut folders = BTreeSet::new();
    if !signet.config().capture.exclude.is_empty() {
        turn.each_unread_line(&signet.store, |line| folders.extend(connector.folder_of_record(line)))?;
    }
    for folder in folders {
        if signet.excludes(&folder, &signet.projects().project_in(&folder))? {
            return Ok(true);
        }
    }
    Ok(false)
}
