//! Filling a model's folder from the hub, with nothing but a model that runs.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::architecture::Architecture;
use crate::error::{Cause, ModelError};
use crate::hub::Hub;
use crate::model::Model;
use crate::pins::{Pin, sha256};
use crate::source::{CONFIG, OPTIONAL_FILES, Source, TOKENIZER, WEIGHTS};
use crate::tensors::{self, Draft};
use crate::tokenizer::Tokenizer;

/// Fetches the model into its folder, which must exist, unless a sound one is there, and prepares it. `progress`
/// is told the bytes received and expected of the file in hand.
pub fn download(source: &Source, hub: &Hub, progress: &dyn Fn(u64, u64)) -> Result<(), ModelError> {
    let turn = fs_err::File::create(source.folder.join("download.lock"))?;
    turn.file().lock()?;
    let pin = Pin::named(&source.name);
    if source.is_present() {
        match Model::load(source) {
            Ok(model) if pin.is_none_or(|pin| model.has_weights_of(pin)) => return Ok(()),
            Err(ModelError::Io(error)) => return Err(error.into()),
            Ok(_) | Err(_) => {}
        }
    }
    if hub.is_offline {
        return Err(ModelError::Offline(source.name.clone()));
    }

    let download = Download { source, hub, pin, progress };
    let unsupported = |cause| ModelError::Unsupported { name: source.name.clone(), cause };
    for file in [CONFIG].into_iter().chain(OPTIONAL_FILES) {
        download.save(file)?;
    }
    Architecture::read(&source.folder).map_err(unsupported)?;
    download.save(TOKENIZER)?;
    Tokenizer::prepare(&source.folder, &mut Draft::default()).map_err(unsupported)?;
    download.save(WEIGHTS)?;
    let loaded = Model::load(source);
    if let Err(ModelError::Unusable { .. }) = loaded {
        fs_err::remove_file(source.folder.join(WEIGHTS))?;
    }
    loaded.map(drop)
}

struct Download<'a> {
    source: &'a Source,
    hub: &'a Hub,
    pin: Option<&'a Pin>,
    progress: &'a dyn Fn(u64, u64),
}

impl Download<'_> {
    fn save(&self, file: &str) -> Result<(), ModelError> {
        let revision = self.pin.map_or("main", |pin| pin.revision);
        let url = format!("{}/{}/resolve/{revision}/{file}", self.hub.endpoint, self.source.name);
        let (partial, path) = (self.source.folder.join("partial"), self.source.folder.join(file));
        let fetched = self.fetch(&url, file, &partial);
        if let Ok(true) = fetched {
            fs_err::create_dir_all(path.parent().unwrap_or(&self.source.folder))?;
            return Ok(fs_err::rename(partial, path)?);
        }
        let _ = fs_err::remove_file(partial);
        fetched.map(drop).map_err(|cause| ModelError::Download { url, cause })
    }

    /// Returns false for a file that the model does without.
    fn fetch(&self, url: &str, file: &str, to: &Path) -> Result<bool, Cause> {
        let checksum = self.pin.and_then(|pin| pin.checksum(file));
        let mut draft = fs_err::File::create(to)?;
        if !self.hub.fetch(url, &mut draft, self.progress)? {
            let is_optional = OPTIONAL_FILES.contains(&file) && checksum.is_none();
            return if is_optional { Ok(false) } else { Err("http status: 404".into()) };
        }
        draft.sync_all()?;

        let bytes = tensors::map(to)?;
        let is_well_formed = match file {
            WEIGHTS => safetensors::SafeTensors::read_metadata(&bytes).is_ok(),
            _ => serde_json::from_slice::<IgnoredAny>(&bytes).is_ok(),
        };
        if !is_well_formed {
            return Err(format!("the answer, of {} bytes, is not such a file", bytes.len()).into());
        }
        if checksum.is_some_and(|checksum| checksum != sha256(&bytes)) {
            return Err("its checksum is not the expected one".into());
        }
        Ok(true)
    }
}
