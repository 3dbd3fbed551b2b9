//! Giving rows their vectors: one memory as it is stored, or the whole backlog.

use std::num::NonZero;
use std::{io, panic, thread};

use signet_harness::files;
use signet_model::{Model, ModelError};
use signet_store::index::models;
use signet_store::index::queue::{self, Backlog, Queued};
use signet_store::{MemoryId, View};

use super::error::RecallError;
use super::models::{Recall, identity};

/// The rest of a longer text is found by its keywords. Turns are many, and say what they are about early.
const MEMORY_TOKENS: usize = 256;
const TURN_TOKENS: usize = 128;

impl Recall<'_> {
    /// Gives a memory that has just been written its vector. Whatever goes wrong, the memory is stored and still
    /// queued, so that is no failure, and doctor reports it.
    pub fn embed_now(&self, id: &MemoryId) {
        let _ = self.embed_memory(id);
    }

    fn embed_memory(&self, id: &MemoryId) -> Result<(), RecallError> {
        let Some(source) = self.embedding_source()? else { return Ok(()) };
        let mut encoders = vec![self.load(&source)?];
        // While a new model catches up, searches go by the old one.
        encoders.extend(self.serving()?.map(|serving| serving.model));
        encoders.dedup_by_key(|model| model.fingerprint());
        for model in encoders {
            let number = models::register(self.store, &identity(&model))?;
            let waiting = Vec::from_iter(queue::memory(self.store, number, id)?);
            queue::save(self.store, number, &waiting, &embed(&model, &waiting)?)?;
        }
        Ok(())
    }

    /// `None` if another process is embedding.
    pub fn embedder(&self) -> io::Result<Option<Embedder<'_>>> {
        let state = self.store.layout.state_dir();
        files::create_ignored_dir(&state)?;
        let lock = files::open_private(&state.join("embedding.lock"))?;
        Ok(lock.file().try_lock().ok().map(|()| Embedder { recall: self, _lock: lock }))
    }
}

/// The right to embed the backlog. One process has it at a time, so no row is embedded twice.
pub struct Embedder<'a> {
    recall: &'a Recall<'a>,
    _lock: fs_err::File,
}

impl Embedder<'_> {
    /// Embeds until nothing is missing, starting with what `first` sees. `progress` is told of each round's rows.
    pub fn run(
        self,
        first: &View,
        threads: NonZero<usize>,
        progress: &dyn Fn(u64),
    ) -> Result<(), RecallError> {
        let Some(source) = self.recall.embedding_source()? else { return Ok(()) };
        let (model, store) = (self.recall.load(&source)?, self.recall.store);
        let number = models::register(store, &identity(&model))?;
        let mut backlog = Backlog::new(store, number, first);
        loop {
            let round = backlog.next_round()?;
            if round.is_empty() {
                break;
            }
            queue::save(store, number, &round, &embed_in_parallel(&model, &round, threads)?)?;
            progress(round.len() as u64);
        }
        models::drop_abandoned(store)?;
        while queue::sketch_some(store)? {}
        Ok(())
    }
}

fn embed(model: &Model, rows: &[Queued]) -> Result<Vec<Vec<f32>>, ModelError> {
    let most_tokens = |row: &Queued| if row.is_memory() { MEMORY_TOKENS } else { TURN_TOKENS };
    model.embed_passages(&rows.iter().map(|row| (row.text.as_str(), most_tokens(row))).collect::<Vec<_>>())
}

fn embed_in_parallel(
    model: &Model,
    rows: &[Queued],
    threads: NonZero<usize>,
) -> Result<Vec<Vec<f32>>, ModelError> {
    thread::scope(|scope| {
        let shares = rows.chunks(rows.len().div_ceil(threads.get()));
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| embed(model, share))).collect();
        let mut directions = Vec::new();
        for worker in workers {
            directions.extend(worker.join().unwrap_or_else(|fault| panic::resume_unwind(fault))?);
        }
        Ok(directions)
    })
}
