//! Taking in the turns after which no hook came, such as one that met a usage limit, and those that met a locked
//! store. A limit is just when the user changes harness, so it is done before a briefing and before a search.

use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, Instant};

use jiff::SignedDuration;
use signet_harness::{Connector, Role, Transcript};
use signet_store::sessions::open_turns::{self, OpenTurn};
use signet_store::sessions::{Header, queue};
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

/// What a session has that the store lacks.
enum Backlog {
    Queued(Header),
    Open(OpenTurn),
}

impl Backlog {
    fn all(signet: &Signet) -> io::Result<Vec<Self>> {
        let layout = &signet.store.layout;
        let queued = queue::sessions(layout)?.into_iter().map(Self::Queued);
        Ok(open_turns::all(layout)?.into_iter().map(Self::Open).chain(queued).collect())
    }

    fn session(&self) -> &Header {
        match self {
            Self::Queued(session) => session,
            Self::Open(turn) => &turn.session,
        }
    }

    fn take_in(&self, signet: &Signet, most_bytes: u64) -> Result<(), StoreError> {
        let Some(connector) = signet.harnesses.find(&self.session().harness) else { return Ok(()) };
        match self {
            Self::Queued(session) => {
                let caller = caller_of(signet, connector, session);
                Capture::of(signet, &caller).map_or(Ok(()), |capture| capture.take_queued())
            }
            Self::Open(turn) => take_open_turn(signet, connector, turn, most_bytes),
        }
    }
}

/// Catches up with the sessions of the caller's project, as far as is quick. Whatever goes wrong is left to a
/// later call, and is met by whoever reads the store next.
pub fn catch_up(signet: &Signet, caller: &Caller) {
    if caller.role != Role::Lead || signet.host.is_bypassed {
        return;
    }
    let start = Instant::now();
    let _ = mirror::follow_project(signet, caller, WAIT_FOR_STORE);
    for backlog in Backlog::all(signet).unwrap_or_default() {
        if start.elapsed() > TIME {
            return;
        }
        // A session has its own turn before it, and would only find its own question.
        let is_own_turn =
            matches!(&backlog, Backlog::Open(turn) if Some(turn.session.id()) == caller.session_id());
        if is_own_turn || project_of(signet, backlog.session()) != caller.project {
            continue;
        }
        let taken = signet.store.without_waiting_over(WAIT_FOR_STORE, || backlog.take_in(signet, MOST_BYTES));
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
        Backlog::all(signet)?.iter().map(|backlog| backlog.take_in(signet, u64::MAX)).collect();
    outcomes.into_iter().collect()
}

/// The sessions of a project that may have turns which the store lacks.
pub fn sessions_behind(signet: &Signet, project: &Project) -> io::Result<Vec<Header>> {
    let mut sessions: Vec<_> =
        Backlog::all(signet)?.iter().map(|backlog| backlog.session().clone()).collect();
    sessions.retain(|session| project_of(signet, session) == *project);
    Ok(sessions)
}

fn caller_of(signet: &Signet, connector: &dyn Connector, session: &Header) -> Caller {
    Caller {
        harness: Some(connector.id()),
        session: Some(session.key.clone()),
        project: project_of(signet, session),
        agent: session.agent.clone(),
        role: Role::Lead,
        ..signet.caller_in(&session.cwd)
    }
}

/// Its folder may be gone by now, or hold something else. Where the hook's project has no row, or has been
/// merged, the folder is all there is to go by.
fn project_of(signet: &Signet, session: &Header) -> Project {
    match checkouts::saved_project(&signet.store, &session.project) {
        Ok(Some(project)) => project,
        Ok(None) | Err(_) => signet.projects().project_in(&session.cwd),
    }
}

fn take_open_turn(
    signet: &Signet,
    connector: &dyn Connector,
    turn: &OpenTurn,
    most_bytes: u64,
) -> Result<(), StoreError> {
    let unread = turn.unread_bytes(&signet.store)?;
    if unread > most_bytes {
        return Ok(());
    }
    let end =
        || Ok(open_turns::end(&signet.store.layout, &turn.session.id(), turn.id.as_deref(), turn.since)?);
    let mut is_over = signet.host.clock.now().duration_since(turn.since) > LONGEST_TURN;
    if unread > 0 {
        let caller = caller_of(signet, connector, &turn.session);
        let Some(capture) = Capture::of(signet, &caller) else { return Ok(()) };
        if !capture.is_refused() && has_entered_excluded_folder(signet, connector, turn)? {
            // Only the session's own hook can tell what of it may be kept.
            return end();
        }
        let transcript = Transcript::File { path: turn.transcript.clone(), extra: Vec::new() };
        if capture.take(connector, transcript)? == Fate::Waiting {
            return Ok(());
        }
        // Capture has been turned off since the prompt, and what was new has just been skipped for good.
        is_over |= capture.is_refused();
    }
    if is_over { end() } else { Ok(()) }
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
