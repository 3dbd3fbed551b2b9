//! Joining the embedding model to the store: where the model lies, searching with it, and filling in vectors.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use signet_harness::files;
use signet_harness::hint::Hint;
use signet_harness::host::Host;
pub use signet_model::ModelCache;
use signet_model::{FILES, Model, ModelError, Source};
use signet_store::index::queue::{self, Coverage};
use signet_store::search::{self, Encoder, Hit, Query};
use signet_store::{Store, StoreError};

use crate::signet::Signet;

/// Texts are padded to the longest of their batch, so a round is sorted by length and split.
const BATCH: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum RecallError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for RecallError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Model(ModelError::Download { .. }) => {
                Some("search uses keywords until `signet memory reindex` succeeds".into())
            }
            Self::Model(ModelError::Unusable { .. }) => Some(format!(
                "`recall.model` must name a BERT model with {}; delete a damaged download and run `signet memory reindex`",
                FILES.join(", ")
            )),
            Self::Store(error) => error.hint(),
            Self::Model(ModelError::Io(_)) | Self::Io(_) => None,
        }
    }
}

#[derive(Debug)]
pub struct Results {
    pub hits: Vec<Hit>,
    /// Why the model, though present, took no part.
    pub model_fault: Option<RecallError>,
}

/// The model that `recall.model` names, and the store that it serves.
pub struct Recall<'a> {
    pub model: Source,
    store: &'a Store,
}

impl<'a> Recall<'a> {
    pub fn of(signet: &'a Signet) -> Self {
        let Signet { host, workspace, store, .. } = signet;
        let name = signet.config().recall.model.clone();
        let own = host.resolve(&name, workspace.root());
        let is_download = !(name.starts_with(['.', '~']) || Path::new(&name).is_absolute() || own.is_dir());
        let downloaded = workspace.state_dir().join("models").join(name.replace(['/', '\\'], "--"));
        Self {
            model: Source { name, folder: if is_download { downloaded } else { own }, is_download },
            store,
        }
    }

    /// What search goes by here, in words.
    pub fn method(&self) -> &'static str {
        if self.model.is_present() { "meaning and keywords" } else { "keywords" }
    }

    /// Fails unless the model loads.
    pub fn check_model(&self) -> Result<(), RecallError> {
        Ok(Model::load(&self.model).map(drop)?)
    }

    pub fn coverage(&self) -> Result<Coverage, StoreError> {
        queue::coverage(self.store, &self.model.name)
    }

    /// Fetches what is missing of the model, which is Signet's only use of the network. `progress` is told the
    /// bytes received and expected of the file in hand.
    pub fn download(&self, host: &Host, progress: &dyn Fn(u64, u64)) -> Result<(), RecallError> {
        if self.model.is_download && !self.model.is_present() {
            files::create_ignored_dir(&self.store.layout.state_dir())?;
            files::create_private_dir(&self.model.folder)?;
            signet_model::download(&self.model, host.var("HF_ENDPOINT"), progress)?;
        }
        Ok(())
    }

    /// The best hits, best first. It uses the model if that is present and has embedded anything.
    pub fn search(&self, models: &ModelCache, query: &Query) -> Result<Results, StoreError> {
        let (source, fault) = (&self.model, OnceLock::new());
        let embed = |text: &str| {
            let direction = models.get(source).and_then(|model| model.embed_query(text));
            direction.map_err(|error| fault.set(error)).ok()
        };
        let encoder =
            if source.is_present() { Some(Encoder { model: &source.name, embed: &embed }) } else { None };
        let hits = search::search(self.store, query, encoder)?;
        Ok(Results { hits, model_fault: fault.into_inner().map(RecallError::from) })
    }

    /// `None` if another process is embedding.
    pub fn embedder(&self) -> io::Result<Option<Embedder<'_>>> {
        let state = self.store.layout.state_dir();
        files::create_ignored_dir(&state)?;
        let lock = files::open_private(&state.join("embedding.lock"))?;
        Ok(lock.file().try_lock().ok().map(|()| Embedder { recall: self, _lock: lock }))
    }
}

/// The right to embed. One process has it at a time, so no row is embedded twice.
pub struct Embedder<'a> {
    recall: &'a Recall<'a>,
    _lock: fs_err::File,
}

impl Embedder<'_> {
    /// Embeds until nothing is missing. `progress` is told of each round's rows.
    pub fn run(self, progress: &dyn Fn(u64)) -> Result<(), RecallError> {
        let Recall { model: source, store } = self.recall;
        let model = Model::load(source)?;
        queue::adopt(store, &source.name)?;
        loop {
            let mut round = queue::next_round(store)?;
            if round.is_empty() {
                return Ok(());
            }
            round.sort_by_key(|queued| queued.text.len());
            let mut directions = Vec::new();
            for batch in round.chunks(BATCH) {
                let texts: Vec<_> = batch.iter().map(|queued| queued.text.as_str()).collect();
                directions.extend(model.embed_passages(&texts)?);
            }
            queue::save(store, &round, &directions)?;
            progress(round.len() as u64);
        }
    }
}
