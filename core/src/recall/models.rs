//! Where the models lie, which of them serves, and searching with it.

use std::path::Path;
use std::sync::OnceLock;

use signet_harness::files;
use signet_model::{Hub, Model, Source};
use signet_store::index::models::{self, Identity, ModelNumber};
use signet_store::index::queue::{self, Coverage};
use signet_store::search::{self, Encoder, Hit, Prompt, Query, Relevant, Thresholds};
use signet_store::{Store, StoreError};

use super::error::RecallError;
use super::thresholds;
use crate::signet::Signet;

#[derive(Debug)]
pub struct Results {
    pub hits: Vec<Hit>,
    /// Why a model, though present, took no part.
    pub model_fault: Option<RecallError>,
}

/// A model, and its vectors in the store.
pub struct Serving {
    pub model: Model,
    pub number: ModelNumber,
}

/// The model that `recall.model` names, and the store that it serves.
pub struct Recall<'a> {
    pub chosen: Source,
    signet: &'a Signet,
    pub(super) store: &'a Store,
}

impl<'a> Recall<'a> {
    pub fn of(signet: &'a Signet) -> Self {
        Self { chosen: locate(signet, &signet.config().recall.model), signet, store: &signet.store }
    }

    /// What search goes by here, in words.
    pub fn method(&self) -> &'static str {
        if matches!(self.embedding_source(), Ok(Some(_))) { "meaning and keywords" } else { "keywords" }
    }

    /// Fetches the chosen model unless a sound copy is there, which is Signet's only use of the network, and
    /// prepares it. `progress` is told the bytes received and expected of the file in hand.
    pub fn download(&self, progress: &dyn Fn(u64, u64)) -> Result<(), RecallError> {
        if !self.chosen.is_download {
            return self.load(&self.chosen).map(drop);
        }
        files::create_ignored_dir(&self.store.layout.state_dir())?;
        files::create_private_dir(&self.chosen.folder)?;
        let hub = Hub::new(&|name| self.signet.host.var(name));
        Ok(signet_model::download(&self.chosen, &hub, progress)?)
    }

    /// Prepares the model if need be.
    pub fn load(&self, source: &Source) -> Result<Model, RecallError> {
        if let Some(model) = Model::open(source) {
            return Ok(model);
        }
        files::create_ignored_dir(&self.store.layout.state_dir())?;
        source.prepared.parent().map(files::create_private_dir).transpose()?;
        Ok(Model::load(source)?)
    }

    /// The model that new rows are embedded with: the chosen one, or until that is there, the one before it.
    pub fn embedding_source(&self) -> Result<Option<Source>, StoreError> {
        if self.chosen.is_present() {
            return Ok(Some(self.chosen.clone()));
        }
        Ok(self.others()?.into_iter().next())
    }

    /// That of the model that new rows are embedded with.
    pub fn coverage(&self) -> Result<Coverage, StoreError> {
        let registered = match self.embedding_source()?.as_ref().and_then(Model::open) {
            Some(model) => models::find(self.store, &identity(&model))?,
            None => None,
        };
        queue::coverage(self.store, registered.map(|it| it.number))
    }

    /// The best hits, best first. It goes by meaning too if a model serves.
    pub fn search(&self, query: &Query) -> Result<Results, StoreError> {
        let fault = OnceLock::new();
        let serving =
            self.serving_among(|source| self.load(source).map_err(|error| fault.set(error)).ok())?;
        let Some(Serving { model, number }) = serving else {
            return Ok(Results {
                hits: search::search(self.store, query, None)?,
                model_fault: fault.into_inner(),
            });
        };
        let fault = OnceLock::new();
        let embed = |text: &str| model.embed_query(text).map_err(|error| fault.set(error.into())).ok();
        let (thresholds, is_garbled) = (thresholds::of(&model), is_garbled(&model, query.text));
        let encoder = Encoder { model: number, thresholds, is_garbled, embed: &embed };
        let hits = search::search(self.store, query, Some(encoder))?;
        Ok(Results { hits, model_fault: fault.into_inner() })
    }

    /// What bears on a prompt. It waits for no model, and goes by keywords if the model fails.
    pub fn relevant(&self, prompt: &Prompt) -> Result<Relevant, StoreError> {
        let Some((Serving { model, number }, thresholds)) = self.serving_prompts()? else {
            return search::relevant(self.store, prompt, None);
        };
        let embed = |text: &str| model.embed_query(text).ok();
        let encoder =
            Encoder { model: number, thresholds: Some(thresholds), is_garbled: false, embed: &embed };
        search::relevant(self.store, prompt, Some(encoder))
    }

    /// The model that searches go by.
    pub fn serving(&self) -> Result<Option<Serving>, StoreError> {
        self.serving_among(|source| self.load(source).ok())
    }

    /// The same for a hook, which waits for no preparation, and needs a model whose cosines it can judge.
    pub fn serving_prompts(&self) -> Result<Option<(Serving, Thresholds)>, StoreError> {
        let Some(serving) = self.serving_among(Model::open)? else { return Ok(None) };
        Ok(thresholds::of(&serving.model).map(|thresholds| (serving, thresholds)))
    }

    /// The chosen model serves once it has been through the store. Until then an earlier one finds more.
    fn serving_among(&self, open: impl Fn(&Source) -> Option<Model>) -> Result<Option<Serving>, StoreError> {
        let chosen = Some(self.chosen.clone()).into_iter().filter(Source::is_present);
        let mut unfinished = None;
        for source in chosen.chain(self.others()?) {
            let Some(model) = open(&source) else { continue };
            let Some(registered) = models::find(self.store, &identity(&model))? else { continue };
            let serving = Serving { model, number: registered.number };
            if registered.has_caught_up {
                return Ok(Some(serving));
            }
            unfinished.get_or_insert(serving);
        }
        Ok(unfinished)
    }

    /// The other models that have made vectors here and are still on the disk, the one that was last used first.
    fn others(&self) -> Result<Vec<Source>, StoreError> {
        let sources = models::names(self.store)?.into_iter().map(|name| locate(self.signet, &name));
        Ok(sources.filter(|source| *source != self.chosen && source.is_present()).collect())
    }
}

/// Words come in tokens of four letters or so, and random letters in tokens of two.
fn is_garbled(model: &Model, text: &str) -> bool {
    const LEAST_LETTERS_PER_TOKEN: f32 = 2.7;
    let letters = text.bytes().filter(u8::is_ascii_graphic).count();
    // The first and the last only mark the text's ends.
    let tokens = model.query_tokens(text).map_or(0, |tokens| tokens.len().saturating_sub(2));
    text.is_ascii() && (letters as f32) < tokens as f32 * LEAST_LETTERS_PER_TOKEN
}

pub(super) fn identity(model: &Model) -> Identity<'_> {
    Identity { name: model.name(), fingerprint: model.fingerprint(), pools_by_mean: model.pools_by_mean() }
}

fn locate(signet: &Signet, name: &str) -> Source {
    let Signet { host, workspace, .. } = signet;
    let (own, models) = (host.resolve(name, workspace.root()), workspace.state_dir().join("models"));
    let is_download = !(name.starts_with(['.', '~']) || Path::new(name).is_absolute() || own.is_dir());
    let (folder, prepared) = if is_download {
        let folder = models.join(name.replace(['/', '\\'], "--"));
        (folder.clone(), folder.join("prepared"))
    } else {
        let prepared =
            models.join(format!("prepared-{:.16}", files::sha256(own.as_os_str().as_encoded_bytes())));
        (own, prepared)
    };
    Source { name: name.into(), folder, prepared, is_download }
}
