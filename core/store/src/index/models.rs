//! The embedding models that have vectors in the store. Each has its own vectors and its own queue, since those of
//! two models cannot be compared.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, params};

use super::corpus::Corpus;
use super::work::IS_WORK;
use crate::error::StoreError;
use crate::sql::{self, Time};
use crate::store::Store;

/// A model that has embedded nothing for so long, while another has, is no longer in any profile.
const ABANDONED_AFTER: SignedDuration = SignedDuration::from_hours(90 * 24);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModelNumber(i64);

impl ModelNumber {
    /// What its rows have as `corpus` in `vectors`, `sketches` and `unembedded`. The model of format 1 keeps the
    /// bare name, so that migrating rewrites no vector.
    pub(super) fn label(self, corpus: Corpus) -> String {
        match self.0 {
            0 => corpus.name().into(),
            number => format!("{}:{number}", corpus.name()),
        }
    }
}

/// What the store knows a model by.
pub struct Identity<'a> {
    pub name: &'a str,
    pub fingerprint: String,
    /// Format 1 always did, so its vectors are of no use to a model that does not.
    pub pools_by_mean: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Registered {
    pub number: ModelNumber,
    /// It has been through all the rows that were there when it came.
    pub has_caught_up: bool,
}

/// The names of the models, the one that was last used first.
pub fn names(store: &Store) -> Result<Vec<String>, StoreError> {
    store.read(|db| {
        sql::rows(db, "SELECT name FROM models ORDER BY used DESC, number DESC", [], |row| row.get(0))
    })
}

pub fn find(store: &Store, identity: &Identity) -> Result<Option<Registered>, StoreError> {
    store.read(|db| find_in(db, identity))
}

fn find_in(db: &Connection, identity: &Identity) -> Result<Option<Registered>, StoreError> {
    let sql = "SELECT number, has_caught_up FROM models WHERE fingerprint = ? OR (fingerprint IS NULL AND name = ? AND ?)
               ORDER BY fingerprint IS NULL";
    sql::row(db, sql, params![identity.fingerprint, identity.name, identity.pools_by_mean], |row| {
        Ok(Registered { number: ModelNumber(row.get(0)?), has_caught_up: row.get(1)? })
    })
}

/// Notes that a model is about to embed. For a new one, every row but work is queued.
pub fn register(store: &Store, identity: &Identity) -> Result<ModelNumber, StoreError> {
    store.open()?.write(|db| {
        let model = match find_in(db, identity)? {
            Some(known) => known.number,
            None => add(db)?,
        };
        let sql = "UPDATE models SET name = ?, fingerprint = ?, used = ? WHERE number = ?";
        sql::run(db, sql, params![identity.name, identity.fingerprint, Time(store.clock.now()), model.0])?;
        Ok(model)
    })
}

fn add(db: &Connection) -> Result<ModelNumber, StoreError> {
    // Format 1 queued rows even while there was no model.
    drop_orphans(db)?;
    let sql = "INSERT INTO models (name, has_caught_up) VALUES ('', FALSE) RETURNING number";
    let model = ModelNumber(db.query_row(sql, [], |row| row.get(0))?);
    let is_speech = format!("kind != 'withdrawn' AND NOT {IS_WORK}");
    for (corpus, needs_vector) in [(Corpus::Memories, "forgotten IS NULL"), (Corpus::Turns, &is_speech)] {
        let sql = format!(
            "INSERT INTO unembedded (corpus, doc) SELECT ?, doc FROM {} WHERE {needs_vector}",
            corpus.name()
        );
        sql::run(db, &sql, [model.label(corpus)])?;
    }
    note_if_caught_up(db, model)?;
    Ok(model)
}

pub(super) fn note_if_caught_up(db: &Connection, model: ModelNumber) -> Result<(), StoreError> {
    let [memories, turns] = Corpus::ALL.map(|corpus| model.label(corpus));
    let sql = "UPDATE models SET has_caught_up = TRUE
               WHERE number = ? AND NOT has_caught_up AND NOT EXISTS (SELECT 1 FROM unembedded WHERE corpus IN (?, ?))";
    sql::run(db, sql, params![model.0, memories, turns]).map(drop)
}

/// Deletes the vectors of the models that have long been out of use.
pub fn drop_abandoned(store: &Store) -> Result<(), StoreError> {
    let now = store.clock.now();
    let cutoff = now.checked_sub(ABANDONED_AFTER).unwrap_or(Timestamp::MIN);
    store.open()?.write(|db| {
        sql::run(db, "UPDATE models SET used = ? WHERE used IS NULL", [Time(now)])?;
        if sql::run(db, "DELETE FROM models WHERE used < ?", [Time(cutoff)])? > 0 {
            drop_orphans(db)?;
        }
        Ok(())
    })
}

/// Deletes what belongs to no model.
pub(super) fn drop_orphans(db: &Connection) -> Result<(), StoreError> {
    let mut kept = Vec::new();
    for corpus in Corpus::ALL {
        kept.extend(labels(db, corpus)?);
    }
    for table in ["vectors", "sketches", "unembedded"] {
        let sql = format!("DELETE FROM {table} WHERE corpus NOT IN (SELECT value FROM json_each(?))");
        sql::run(db, &sql, [sql::Json(&kept)])?;
    }
    Ok(())
}

/// Every model's label for `corpus`.
pub(super) fn labels(db: &Connection, corpus: Corpus) -> Result<Vec<String>, StoreError> {
    sql::rows(db, "SELECT number FROM models", [], |row| Ok(ModelNumber(row.get(0)?).label(corpus)))
}
