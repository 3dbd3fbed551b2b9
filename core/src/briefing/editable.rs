//! The sources of the briefing that an editor may load, preview and save.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use signet_harness::hint::Hint;
use signet_harness::{InstallError, Role, files};
use signet_store::Caller;

use super::assemble::assemble;
use super::{Broken, Options, system};
use crate::config::{self, ConfigError};
use crate::install::Plan;
use crate::signet::Signet;
use crate::workspace::IdentityFile;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum Editable {
    SystemPrompt,
    Persona,
    Identity(IdentityFile),
}

#[derive(Debug, Serialize)]
pub struct Loaded {
    text: String,
    /// Names the file as it is now. A save must bring it back.
    version: String,
    /// Saving this text goes back to the built-in one, and to each newer one after it.
    built_in: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("`{0}` has changed since it was loaded, so nothing was saved")]
    Stale(String),
    #[error("nothing was saved: {0}")]
    Breaks(Broken),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Write(#[from] InstallError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for EditError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Stale(_) => Some("copy your text, reload, and edit it again".into()),
            Self::Config(error) => error.hint(),
            Self::Write(error) => error.hint(),
            Self::Breaks(_) | Self::Io(_) => None,
        }
    }

    fn changed_nothing(&self) -> bool {
        matches!(self, Self::Write(error) if error.changed_nothing())
    }
}

impl TryFrom<String> for Editable {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let identity = IdentityFile::ALL.into_iter().find(|file| file.name() == name).map(Self::Identity);
        match name.as_str() {
            "system" => Ok(Self::SystemPrompt),
            "persona" => Ok(Self::Persona),
            _ => identity.ok_or(format!("`{name}` cannot be edited here")),
        }
    }
}

impl Editable {
    pub fn load(self, signet: &Signet) -> Result<Loaded, EditError> {
        let file = files::read_text(&self.path(signet))?;
        let version = version_of(file.as_deref());
        let (text, built_in) = match self {
            Self::SystemPrompt => {
                (file.unwrap_or_else(system::default_template), Some(system::default_template()))
            }
            Self::Persona => (config::persona_in(&file.unwrap_or_default()), None),
            Self::Identity(_) => (file.unwrap_or_default(), None),
        };
        Ok(Loaded { text, version, built_in })
    }

    /// Signet as it would be with `text` saved.
    pub fn drafted(self, signet: &Signet, text: &str) -> Result<Signet, EditError> {
        let mut drafted = Signet::new(
            signet.host.clone(),
            signet.workspace.clone(),
            signet.layers.clone(),
            signet.harnesses,
        );
        drafted.drafts.set(self.path(signet), self.file_with(signet, text)?);
        Ok(drafted)
    }

    /// Refuses to overwrite a file that is no longer at `version`, or to break the briefing.
    pub fn save(self, signet: &Signet, text: &str, version: &str) -> Result<(), EditError> {
        let path = self.path(signet);
        let faults = |signet: &Signet| {
            assemble(signet, &Caller { role: Role::Lead, ..signet.caller_here() }, &Options::default())
                .messages()
        };
        let (mut new_faults, known) = (faults(&self.drafted(signet, text)?), faults(signet));
        new_faults.retain(|fault| !known.contains(fault));
        if !new_faults.is_empty() {
            return Err(EditError::Breaks(Broken(new_faults)));
        }

        let mut plan = Plan::for_edit(&signet.host, &signet.workspace)?;
        let old = plan.read(&path)?.unwrap_or_default();
        match self.file_with(signet, text)? {
            Some(text) => plan.write(&path, saved_like(&old, &text))?,
            None => plan.remove(&path)?,
        }
        // From here on, the applier notices a change itself.
        if version_of(files::read_text(&path)?.as_deref()) != version {
            return Err(EditError::Stale(signet.show(&path)));
        }
        Ok(plan.apply().map(drop)?)
    }

    fn path(self, signet: &Signet) -> PathBuf {
        match self {
            Self::SystemPrompt => signet.workspace.system_prompt_file(),
            Self::Persona => signet.workspace.config_file(),
            Self::Identity(file) => signet.workspace.identity_file(file),
        }
    }

    /// The whole file that holds `text`; `None` if there should be no file.
    fn file_with(self, signet: &Signet, text: &str) -> Result<Option<String>, EditError> {
        Ok(match self {
            Self::SystemPrompt if ["", system::default_template().trim()].contains(&text.trim()) => None,
            Self::SystemPrompt | Self::Identity(_) => Some(text.into()),
            Self::Persona => {
                Some(config::with_persona(&files::read_text(&self.path(signet))?.unwrap_or_default(), text)?)
            }
        })
    }
}

fn version_of(text: Option<&str>) -> String {
    text.map_or_else(|| "absent".into(), |text| files::sha256(text.as_bytes()))
}

/// `text` with the byte order mark and the line ends of `old`.
fn saved_like(old: &[u8], text: &str) -> Vec<u8> {
    const BOM: &str = "\u{feff}";
    let newline = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let mark = if old.starts_with(BOM.as_bytes()) { BOM } else { "" };
    format!("{mark}{}", text.replace("\r\n", "\n").replace('\n', newline)).into()
}
