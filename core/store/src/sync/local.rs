//! Turning what has changed on this machine into records.

use rusqlite::Connection;

use super::record::{AgentRecord, FactRecord, Record, SessionRecord, key};
use super::table::{self, Row};
use super::versioned::{Versioned, unite};
use super::{memories, naming, project_erasure};
use crate::assertions::Assertion;
use crate::error::StoreError;
use crate::ids::{ProjectId, SessionId};
use crate::layout::Layout;
use crate::memory::{self, MemoryError, Writer, mirror};
use crate::secrets::Redactor;
use crate::sessions::Portable;
use crate::sql::{self, Json};
use crate::store::Store;
use crate::{agents, checkouts};

/// For one transaction, which keeps hooks waiting.
const CHANGES_AT_A_TIME: u32 = 2_000;

pub(super) fn record_changes(store: &Store) -> Result<(), MemoryError> {
    // An erasure comes first, or what it took would seem to have been merged away.
    let sql = "SELECT kind, id FROM sync_changes ORDER BY kind, id LIMIT ?";
    loop {
        let changes =
            sql::rows(&store.open()?.db, sql, [CHANGES_AT_A_TIME], |row| <(String, String)>::try_from(row))?;
        if changes.is_empty() {
            return Ok(());
        }
        memory::writing(store, |writer| {
            changes.iter().try_for_each(|(kind, id)| record(writer, &store.layout, kind, id))
        })?;
    }
}

/// Takes erased text out of the records at once. The files follow at the next sync.
pub(crate) fn follow_erasure(store: &Store) -> Result<(), MemoryError> {
    if table::exist(&store.open()?.db)? {
        record_changes(store)?;
    }
    Ok(())
}

/// Redacts anew the records that hold `secret`, which has just been put in the vault.
pub(crate) fn follow_scrub(store: &Store, secret: &str) -> Result<(), StoreError> {
    let (database, redactor) = (store.open()?, Redactor::for_storage(&store.layout));
    if !table::exist(&database.db)? {
        return Ok(());
    }
    database.write(|db| {
        for mut row in Row::such_that(db, "instr(record, trim(json_quote(?), '\"'))", [secret])? {
            match &mut row.record {
                Record::Memory(memory) => drop(memory.prepare(&redactor, store.clock.now())),
                Record::Agent(record) => record.agent.1.iter_mut().for_each(|agent| agent.redact(&redactor)),
                Record::Fact(_) => {
                    row.delete(db)?;
                    continue;
                }
                Record::Erased(_) | Record::ErasedProject(_) | Record::Session(_) => {}
            }
            row.save(db)?;
        }
        Ok(())
    })
}

pub(super) fn record(writer: &mut Writer, layout: &Layout, kind: &str, id: &str) -> Result<(), MemoryError> {
    let db = writer.db;
    if kind == "memory" {
        return memories::record_change(writer, layout, &id.into());
    }
    if !table::take_change(db, kind, id)? {
        return Ok(());
    }
    match kind {
        "erased" => erasure(writer, id),
        "agent" => Ok(agent(db, writer.redactor(), id)?),
        "fact" => Ok(fact(db, layout, writer.redactor(), id)?),
        _ => Ok(session(db, layout, &id.into())?),
    }
}

fn erasure(writer: &mut Writer, id: &str) -> Result<(), MemoryError> {
    let db = writer.db;
    if mirror::is_id(id) {
        return Ok(());
    }
    // They have the very text that was to go.
    for folded in memories::folded_ids(db, &id.into())? {
        sql::run(db, "INSERT OR IGNORE INTO erased (id) VALUES (?)", [&folded])?;
    }
    for row in Row::such_that(db, "key IN (?, ?)", [key("memory", id), key("session", id)])? {
        row.delete(db)?;
    }
    Ok(Row::of(Record::Erased(id.into()), ProjectId::default()).save(db)?)
}

fn agent(db: &Connection, redactor: &Redactor, name: &str) -> Result<(), StoreError> {
    let mut agent = agents::named(db, name)?;
    agent.iter_mut().for_each(|agent| agent.redact(redactor));
    let mut record = match Row::get(db, &key("agent", name))?.map(|row| row.record) {
        Some(Record::Agent(record)) => record,
        _ => AgentRecord { name: name.into(), agent: Versioned(0, None) },
    };
    record.agent.set(&agent);
    Row::of(Record::Agent(record), ProjectId::default()).save(db)
}

fn fact(db: &Connection, layout: &Layout, redactor: &Redactor, fingerprint: &str) -> Result<(), StoreError> {
    let sql = "SELECT assertion, owner, project, folder FROM assertions JOIN placed_shelves ON placed_shelves.id = shelf
               WHERE fingerprint = CAST(? AS INTEGER)";
    let found = sql::row(db, sql, [fingerprint], |row| {
        Ok((row.get::<_, Json<Assertion>>(0)?.0, row.get::<_, String>(1)?, checkouts::project_in(row, 2, 3)?))
    })?;
    let Some((mut assertion, owner, project)) = found else { return Ok(()) };
    // It may be older than a secret that it holds.
    if assertion.prepare(redactor).is_err() {
        return Ok(());
    }
    let record = FactRecord {
        assertion,
        project: naming::identity(db, layout, project.as_ref())?,
        owner: if owner.is_empty() { None } else { Some(owner) },
        after: project_erasure::known(db)?,
    };
    Row::of(Record::Fact(record), naming::id_of(project.as_ref())).save(db)
}

fn session(db: &Connection, layout: &Layout, id: &SessionId) -> Result<(), StoreError> {
    let Some((project, is_whole)) = Portable::state(db, id)? else { return Ok(()) };
    let mut row = match Row::get(db, &key("session", id))? {
        Some(row) => row,
        None => {
            let (project, after) =
                (naming::identity(db, layout, project.as_ref())?, project_erasure::known(db)?);
            let record = SessionRecord { id: id.clone(), version: 0, project, after, session: None };
            Row::of(Record::Session(record), ProjectId::default())
        }
    };
    row.is_foreign = Portable::is_foreign(db, id)?;
    // How long a transcript is kept is each machine's own choice.
    if let Record::Session(record) = &mut row.record
        && !row.is_foreign
    {
        record.version = record.version.saturating_add(is_whole.into());
        record.project = naming::identity(db, layout, project.as_ref())?;
        unite(&mut record.after, &project_erasure::known(db)?);
    }
    row.project = naming::id_of(project.as_ref());
    row.save(db)?;
    table::touch(db, &row.record.part())
}
