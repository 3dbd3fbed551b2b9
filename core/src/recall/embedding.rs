//! Filling in missing vectors. Storing only queues a row, so it never waits for the model.

use rusqlite::{Connection, params};

use super::index::Corpus;
use super::model::{Model, ModelError, ModelSource};
use super::vectors;
use crate::store::{self, StoreError, locks};
use crate::{Signet, files};

/// Rows taken from the queue at a time, and saved together.
const ROUND: u32 = 64;
/// Texts are padded to the longest of their batch, so a round is sorted by length and split.
const BATCH: usize = 8;

/// How much of the store has its vectors.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Coverage {
    pub memories: u32,
    pub turns: u32,
    /// Memories and turns that the configured model has yet to embed.
    pub unembedded: u32,
}

pub fn coverage(signet: &Signet) -> Result<Coverage, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(Coverage::default()) };
    let sql = "SELECT coalesce(sum(memories), 0), coalesce(sum(turns), 0), (SELECT count(*) FROM unembedded) FROM shelves";
    let (memories, turns, queued) = store.db.query_row(sql, [], |row| row.try_into())?;
    let is_current = vectors::model(&store.db)?.as_ref() == Some(&signet.config().recall.model);
    Ok(Coverage { memories, turns, unembedded: if is_current { queued } else { memories + turns } })
}

/// The right to embed. One process has it at a time, so no row is embedded twice.
pub struct Embedding<'a> {
    signet: &'a Signet,
    _lock: fs_err::File,
}

impl<'a> Embedding<'a> {
    /// `None` if another process is at it.
    pub fn if_free(signet: &'a Signet) -> Result<Option<Self>, StoreError> {
        signet.store()?;
        let lock = files::open_private(&signet.workspace.state_dir().join("embedding.lock"))?;
        Ok(lock.file().try_lock().ok().map(|()| Self { signet, _lock: lock }))
    }

    /// Embeds until nothing is missing, memories first. `progress` is told of each round's rows.
    pub fn run(self, progress: &dyn Fn(u64)) -> Result<(), ModelError> {
        let (store, source) = (self.signet.store()?, ModelSource::of(self.signet));
        let model = Model::load(&source)?;
        store.write(|db| adopt(db, &source.name))?;
        while let Some((corpus, mut round)) = next_round(&store.db)? {
            if locks::is_wanted(&self.signet.workspace) {
                return Err(StoreError::InUse.into());
            }
            round.sort_by_key(|queued| queued.text.len());
            let mut embedded = Vec::new();
            for batch in round.chunks(BATCH) {
                embedded.extend(
                    model.embed_passages(&batch.iter().map(|it| it.text.as_str()).collect::<Vec<_>>())?,
                );
            }
            store.write(|db| {
                for (queued, vector) in round.iter().zip(&embedded) {
                    if store::run(db, "DELETE FROM unembedded WHERE ticket = ?", [queued.ticket])? > 0 {
                        vectors::set(db, corpus, queued.doc, Some(vector))?;
                    }
                }
                Ok::<_, StoreError>(())
            })?;
            progress(round.len() as u64);
        }
        Ok(())
    }
}

struct Queued {
    ticket: i64,
    doc: i64,
    text: String,
}

fn next_round(db: &Connection) -> Result<Option<(Corpus, Vec<Queued>)>, StoreError> {
    for (corpus, text) in [(Corpus::Memories, "content"), (Corpus::Turns, "text")] {
        let sql = format!(
            "SELECT ticket, doc, {text} FROM unembedded CROSS JOIN {} USING (doc) WHERE corpus = ? ORDER BY doc DESC LIMIT ?",
            corpus.name()
        );
        let round = store::rows(db, &sql, params![corpus.name(), ROUND], |row| {
            Ok(Queued { ticket: row.get(0)?, doc: row.get(1)?, text: row.get(2)? })
        })?;
        if !round.is_empty() {
            return Ok(Some((corpus, round)));
        }
    }
    Ok(None)
}

/// Vectors of two models cannot be compared, so a new model starts over.
fn adopt(db: &Connection, model: &str) -> Result<(), StoreError> {
    if vectors::model(db)?.as_deref() != Some(model) {
        db.execute_batch(
            "DELETE FROM vectors;
             DELETE FROM vector_model;
             INSERT OR IGNORE INTO unembedded (corpus, doc) SELECT 'memories', doc FROM memories WHERE forgotten IS NULL;
             INSERT OR IGNORE INTO unembedded (corpus, doc) SELECT 'turns', doc FROM turns",
        )?;
        db.execute("INSERT INTO vector_model VALUES (?)", [model])?;
    }
    Ok(())
}
