//! Taking in whole sessions from elsewhere.

use std::collections::HashSet;

use jiff::Timestamp;
use rusqlite::Connection;

use super::log::{self, Log};
use super::read;
use super::record::{Session, TurnKind};
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::project::Project;
use crate::secrets::Redactor;
use crate::store::Store;

/// A finished session from elsewhere.
#[derive(Debug, Clone, Default)]
pub struct Past {
    pub id: SessionId,
    pub harness: String,
    pub key: String,
    /// Without one, every project sees the session.
    pub project: Option<Project>,
    pub agent: Option<String>,
    pub started: Timestamp,
    pub ended: Timestamp,
    pub summary: Option<String>,
    /// They are cleaned and redacted here.
    pub turns: Vec<(TurnKind, String)>,
    /// The ids of the sessions or wider summaries that it is a part of.
    pub parents: Vec<SessionId>,
}

/// Stores those of `sessions` that are neither here nor erased, in one transaction, and counts them.
pub fn import(store: &Store, sessions: Vec<Past>) -> Result<usize, StoreError> {
    let (database, redactor) = (store.open()?, Redactor::for_storage(&store.layout));
    database.write(|db| {
        let mut added = 0;
        for Past { id, harness, key, project, agent, started, ended, summary, turns, parents } in sessions {
            if database.was_erased(&id)? || read::by_id(db, &id)?.is_some() {
                continue;
            }
            let mut log =
                Log::open(db, &Session { project, agent, ended, ..Session::new(id, harness, key, started) })?;
            for parent in &parents {
                log::link(db, &log.session.id, parent, "part")?;
            }
            let turns = turns.into_iter().map(|(kind, text)| (kind, started, text));
            for (kind, at, said) in turns.chain(summary.map(|summary| (TurnKind::Summary, ended, summary))) {
                let text = log::cleaned(&redactor, &said);
                if !text.is_empty() {
                    log.push(kind, at, text)?;
                }
            }
            // The old Signet kept no word of how a session ended.
            log.session.recap.is_cut_off = false;
            added += usize::from(log.last()?.is_some());
            log.close(store)?;
        }
        Ok(added)
    })
}

/// What [`import`] stored of a session. Those turns have no keys, and all bear the time of its start.
pub(super) fn texts_from_old_signet(db: &Connection, id: &SessionId) -> Result<HashSet<String>, StoreError> {
    let Some(session) = read::by_id(db, id)? else { return Ok(HashSet::new()) };
    let turns = read::turns_from(db, &session, 0, u32::MAX)?;
    let texts: HashSet<_> =
        turns.into_iter().take_while(|turn| turn.at == session.started).map(|turn| turn.text).collect();
    // The first turn of any session bears that time.
    Ok(if texts.len() > 1 { texts } else { HashSet::new() })
}
