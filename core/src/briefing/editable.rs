//! The sources of the briefing that an editor may load, preview and save.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use signet_harness::hint::Hint;
use signet_harness::{InstallError, Role, files, text};
use signet_store::Caller;

use super::assemble::{assemble, faults_of_template};
use super::{Briefing, Broken, Options, reach, system};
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
    /// Names the text as it is now. A save must bring it back.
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
    #[error("nothing was saved: `{0}` would be over the limit of {limit} MB", limit = files::TEXT_LIMIT >> 20)]
    TooLong(String),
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
            Self::Stale(_) => Some("compare the two texts, and save again".into()),
            Self::Config(error) => error.hint(),
            Self::Write(error) => error.hint(),
            Self::Breaks(_) | Self::TooLong(_) | Self::Io(_) => None,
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
        let (text, built_in) = match self {
            Self::SystemPrompt => {
                (file.unwrap_or_else(system::default_template), Some(system::default_template()))
            }
            Self::Persona => (config::persona_in(&file.unwrap_or_default()), None),
            Self::Identity(_) => (file.unwrap_or_default(), None),
        };
        Ok(Loaded { version: files::sha256(text.as_bytes()), text, built_in })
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

    /// What is wrong with `text` in `drafted`, even if no session in this folder would get it.
    pub fn faults(self, drafted: &Signet, text: &str) -> Vec<String> {
        match (self, self.section()) {
            (Self::SystemPrompt | Self::Persona, Some(section)) => {
                faults_of_template(drafted, section, &drafted.show(&self.path(drafted)), text)
            }
            _ => Vec::new(),
        }
    }

    /// A sentence for each reason why a session would not get all of this source. `briefing` is a lead's here.
    pub fn shortfalls(self, signet: &Signet, briefing: &Briefing) -> Vec<String> {
        let (section, origin) = (self.section(), signet.show(&self.path(signet)));
        let mut shortfalls =
            section.map_or_else(Vec::new, |name| reach::of_section(signet, briefing, name, &origin));
        if let Self::Identity(file) = self {
            shortfalls.extend(reach::agents_with_their_own(signet, file));
        }
        shortfalls
    }

    /// Refuses to overwrite text that is no longer at `version`, or to break a briefing. Gives the
    /// [`shortfalls`](Self::shortfalls) of what was saved.
    pub fn save(self, signet: &Signet, text: &str, version: &str) -> Result<Vec<String>, EditError> {
        let path = self.path(signet);
        let mut plan = Plan::for_edit(&signet.host, &signet.workspace)?;
        let old = plan.read(&path)?.unwrap_or_default();
        // From here on, the applier notices a change itself.
        if self.load(signet)?.version != version {
            return Err(EditError::Stale(signet.show(&path)));
        }
        match self.file_with(signet, text)?.map(|file| saved_like(&old, &file)) {
            Some(bytes) if bytes.len() as u64 > files::TEXT_LIMIT => {
                return Err(EditError::TooLong(signet.show(&path)));
            }
            Some(bytes) => plan.write(&path, bytes)?,
            None => plan.remove(&path)?,
        }

        let drafted = self.drafted(signet, text)?;
        let (before, after) = (briefing_here(signet), briefing_here(&drafted));
        let mut faults = self.faults(&drafted, text);
        if faults.is_empty() {
            let new_faults = after.faults.iter().filter(|fault| !before.faults.contains(fault));
            faults.extend(new_faults.map(ToString::to_string));
        }
        if !faults.is_empty() {
            return Err(EditError::Breaks(Broken(faults)));
        }
        plan.apply()?;
        Ok(self.shortfalls(&drafted, &after))
    }

    /// The section that it fills. `AGENTS.md` travels beside the briefing.
    fn section(self) -> Option<&'static str> {
        match self {
            Self::SystemPrompt => Some("system"),
            Self::Persona => Some("persona"),
            Self::Identity(IdentityFile::Soul) => Some("soul"),
            Self::Identity(IdentityFile::Identity) => Some("identity"),
            Self::Identity(IdentityFile::User) => Some("user"),
            Self::Identity(IdentityFile::Agents) => None,
        }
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

fn briefing_here(signet: &Signet) -> Briefing {
    assemble(signet, &Caller { role: Role::Lead, ..signet.caller_here() }, &Options::default())
}

/// `text` with the byte order mark and the line ends of `old`.
fn saved_like(old: &[u8], text: &str) -> Vec<u8> {
    const BOM: &str = "\u{feff}";
    let newline = if text::has_crlf(old) { "\r\n" } else { "\n" };
    let mark = if old.starts_with(BOM.as_bytes()) { BOM } else { "" };
    format!("{mark}{}", text.replace("\r\n", "\n").replace('\n', newline)).into()
}
