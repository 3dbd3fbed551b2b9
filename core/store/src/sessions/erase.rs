//! Erasing a session, and taking a secret out of what is kept.

use rusqlite::Connection;

use super::log::Log;
use super::record::DIGEST_WIDTH;
use super::{Session, SessionError, markdown, read};
use crate::error::StoreError;
use crate::ids::{DocId, SessionId};
use crate::removals::{self, Removal};
use crate::secrets::Redactor;
use crate::shelf::View;
use crate::store::Store;
use crate::{live, sql};

/// Erases a session and its subagents from the store, the index and the files, and gives their ids. If it
/// is still running, it is not captured again. The memories that it stored stay.
pub(crate) fn forget(store: &Store, view: &View, id: &str) -> Result<Vec<SessionId>, SessionError> {
    let session = match read::get(store, view, id) {
        Err(SessionError::NotFound(_)) if remove_files_of_lost(store, &id.into())? => {
            return Ok(vec![id.into()]);
        }
        session => session?,
    };
    let erased = store.open()?.write_durably(|db| {
        let relatives = read::family(db, &session.id)?;
        let erased = erase_rows(db, &session.id)?;
        remove_files(store, &erased)?;
        for relative in relatives.iter().filter(|relative| erased.iter().all(|gone| gone.id != relative.id)) {
            store.derived(markdown::write_summary(store, db, relative))?;
        }
        Ok::<_, StoreError>(erased)
    })?;
    let ids: Vec<_> = erased.into_iter().map(|session| session.id).collect();
    let removals: Vec<_> = ids.iter().map(|id| Removal::Erased { id: id.to_string() }).collect();
    store.derived(removals::note(&store.layout, &removals))?;
    Ok(ids)
}

/// After a restore or a repair, a session may be left in its files alone. Returns whether this one was.
fn remove_files_of_lost(store: &Store, id: &SessionId) -> Result<bool, StoreError> {
    let Some(database) = store.existing()? else { return Ok(false) };
    if read::by_id(&database.db, id)?.is_some() || !markdown::remove_anywhere(store, &[id].into())? {
        return Ok(false);
    }
    database.write_durably(|db| erase_rows(db, id))?;
    store.derived(removals::note(&store.layout, &[Removal::Erased { id: id.to_string() }]))?;
    Ok(true)
}

/// Erases the session with this id, if there is one, and its subagents, which repeat their tasks.
pub(crate) fn erase_rows(db: &Connection, id: &SessionId) -> Result<Vec<Session>, StoreError> {
    let (mut waiting, mut erased) = (vec![id.clone()], Vec::new());
    while let Some(id) = waiting.pop() {
        let sql = "SELECT child FROM lineage WHERE parent = ? AND relation = 'subagent'";
        waiting.extend(sql::rows(db, sql, [&id], |row| row.get::<_, SessionId>(0))?);
        if let Some(session) = read::by_id(db, &id)? {
            Log::open(db, &session)?.remove(&read::turns_from(db, &session, 0, u32::MAX)?)?;
            live::drop_briefings_holding(db, &id)?;
            erased.push(session);
        }
        for sql in [
            "DELETE FROM sessions WHERE id = ?",
            "DELETE FROM lineage WHERE child = ?1 OR parent = ?1",
            "INSERT OR IGNORE INTO erased (id) VALUES (?)",
        ] {
            sql::run(db, sql, [&id])?;
        }
    }
    Ok(erased)
}

pub(crate) fn remove_files(store: &Store, sessions: &[Session]) -> Result<(), StoreError> {
    if !sessions.is_empty() {
        let ids = sessions.iter().map(|session| &session.id).collect();
        store.derived(markdown::remove_anywhere(store, &ids).map_err(Into::into))?;
    }
    Ok(())
}

/// Redacts anew the sessions that hold `secret`, which has just been put in the vault.
pub(crate) fn scrub(store: &Store, secret: &str) -> Result<(), StoreError> {
    let redactor = Redactor::for_storage(&store.layout);
    let condition = format!(
        "instr(asked || outcome, ?1) OR instr(progress ->> 'title', ?1) OR instr(progress -> 'recap', trim(json_quote(?1), '\"'))
         OR doc IN (SELECT doc - doc % {} FROM turns WHERE instr(text, ?1))",
        DocId::SESSION_SPAN
    );
    // A digest is cut short, perhaps in the middle of the secret.
    let without_stub = |text: String| {
        let stubs =
            secret.char_indices().take(DIGEST_WIDTH).skip(4).map(|(end, _)| format!("{}…", &secret[..end]));
        if text.contains('…') { stubs.fold(text, |text, stub| text.replace(&stub, "…")) } else { text }
    };
    store.open()?.write(|db| {
        read::such_that(db, &condition, [secret])?.iter().try_for_each(|session| {
            let mut log = Log::open(db, session)?;
            log.rewrite(|text| without_stub(redactor.text(text)))?;
            live::drop_briefings_holding(db, &session.id)?;
            log.close(store)
        })
    })
}
