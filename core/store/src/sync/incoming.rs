//! Merging the records of a file into the store. They are held to the limits of any input, and redacted.

use super::record::{AgentRecord, FactRecord, ProjectErasure, Record, SessionRecord, key};
use super::table::{self, Row};
use super::versioned::unite;
use super::{local, memories};
use crate::ids::{ProjectId, SessionId};
use crate::memory::{MemoryError, Writer, mirror};
use crate::project::Project;
use crate::sessions::{self, Session};
use crate::shelf::{self, View};
use crate::store::Store;
use crate::{agents, assertions, sql};

const LONGEST_ID: usize = 200;

/// What a file's records did.
#[derive(Default)]
pub(super) struct Intake {
    pub news: usize,
    pub has_erased: bool,
    /// Their files are yet to be removed.
    pub erased_sessions: Vec<Session>,
}

impl Intake {
    /// `project` is the one that the record names. One that is not fit fails with [`MemoryError::Invalid`].
    pub fn take(
        &mut self,
        store: &Store,
        writer: &mut Writer,
        record: Record,
        project: Option<Project>,
    ) -> Result<(), MemoryError> {
        let is_new = match record {
            Record::Memory(mut memory) if !mirror::is_id(&memory.id) => {
                memory.prepare(writer.redactor(), writer.now()).map_err(MemoryError::Invalid)?;
                memories::take_in(writer, &store.layout, *memory, project)?
            }
            Record::Erased(id) if id.len() <= LONGEST_ID && !mirror::is_id(&id) => {
                self.erase(store, writer, &id)?
            }
            Record::Memory(_) | Record::Erased(_) => {
                return Err(MemoryError::Invalid("its id is not one".into()));
            }
            Record::Agent(record) => agent(store, writer, record)?,
            Record::Fact(record) => fact(writer, record, project)?,
            Record::ErasedProject(erasure) => project_erasure(writer, erasure)?,
            Record::Session(record) => session(store, writer, record, project)?,
        };
        self.news += usize::from(is_new);
        Ok(())
    }

    fn erase(&mut self, store: &Store, writer: &mut Writer, id: &str) -> Result<bool, MemoryError> {
        if writer.was_erased(id)? {
            return Ok(false);
        }
        if writer.find(&id.into())?.is_some() {
            writer.erase(&View::everything(), &id.into())?;
            memories::unfold(writer, &store.layout, &id.into())?;
        } else {
            self.erased_sessions.extend(sessions::erase_rows(writer.db, &id.into())?);
            writer.note_erased(id);
        }
        local::record(writer, &store.layout, "erased", id)?;
        self.has_erased = true;
        Ok(true)
    }
}

fn agent(store: &Store, writer: &mut Writer, mut record: AgentRecord) -> Result<bool, MemoryError> {
    let db = writer.db;
    if let Some(agent) = &mut record.agent.1 {
        if agent.name.to_ascii_lowercase() != record.name {
            return Err(MemoryError::Invalid("an agent has two names".into()));
        }
        agent.redact(writer.redactor());
    }
    local::record(writer, &store.layout, "agent", &record.name)?;
    if let Some(Record::Agent(ours)) = Row::get(db, &key("agent", &record.name))?.map(|row| row.record) {
        record.agent.merge(&ours.agent);
        if record.agent == ours.agent {
            return Ok(false);
        }
    }
    agents::put(db, &record.name, record.agent.1.as_ref())?;
    table::take_change(db, "agent", &record.name)?;
    Row::of(Record::Agent(record), ProjectId::default()).save(db)?;
    Ok(true)
}

fn fact(writer: &mut Writer, mut record: FactRecord, project: Option<Project>) -> Result<bool, MemoryError> {
    let db = writer.db;
    record.assertion.prepare(writer.redactor()).map_err(MemoryError::Invalid)?;
    let shelf = shelf::find(db, project.as_ref(), record.owner.as_deref())?;
    let is_new = assertions::insert(db, shelf, None, std::slice::from_ref(&record.assertion))? > 0;
    // It would be recorded again, under this machine's name for its project.
    let own_doing = "DELETE FROM sync_changes WHERE kind = 'fact' AND id = (SELECT CAST(fingerprint AS TEXT) FROM assertions ORDER BY rowid DESC)";
    if is_new {
        sql::run(db, own_doing, [])?;
    }
    if let Some(Record::Fact(ours)) = Row::get(db, &Record::Fact(record.clone()).key())?.map(|row| row.record)
    {
        unite(&mut record.after, &ours.after);
    }
    Row::of(Record::Fact(record), shelf::project_of(db, shelf)?).save(db)?;
    Ok(is_new)
}

fn project_erasure(writer: &mut Writer, mut erasure: ProjectErasure) -> Result<bool, MemoryError> {
    let ours = Row::get(writer.db, &key("project", &erasure.id))?.map(|row| row.record);
    if let Some(Record::ErasedProject(ours)) = &ours {
        unite(&mut erasure.done, &ours.done);
    }
    Row::of(Record::ErasedProject(erasure), ProjectId::default()).save(writer.db)?;
    Ok(ours.is_none())
}

fn session(
    store: &Store,
    writer: &mut Writer,
    mut record: SessionRecord,
    project: Option<Project>,
) -> Result<bool, MemoryError> {
    let db = writer.db;
    if SessionId::kept(record.id.to_string()) != record.id {
        return Err(MemoryError::Invalid("a session's id could not name a file".into()));
    }
    let Some(portable) = record.session.take() else {
        return Err(MemoryError::Invalid("a session lacks its turns".into()));
    };
    local::record(writer, &store.layout, "session", &record.id)?;
    if writer.was_erased(&record.id)? {
        return Ok(false);
    }
    if let Some(Row { record: Record::Session(ours), is_foreign, project, .. }) =
        Row::get(db, &key("session", &record.id))?
    {
        // What was captured here is not overwritten, though its counter must not fall behind its own old files.
        if !is_foreign {
            let version = ours.version.max(record.version);
            unite(&mut record.after, &ours.after);
            Row::of(Record::Session(SessionRecord { version, after: record.after, ..ours }), project)
                .save(db)?;
            return Ok(false);
        }
        if (ours.version, ours.after.len()) >= (record.version, record.after.len()) {
            return Ok(false);
        }
    }
    let Some(project) = portable.put(store, db, writer.redactor(), &record.id, project)? else {
        return Ok(false);
    };
    table::take_change(db, "session", &record.id)?;
    Row { is_foreign: true, ..Row::of(Record::Session(record), project) }.save(db)?;
    Ok(true)
}
