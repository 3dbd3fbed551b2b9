//! `agent.yaml` and the layers over it. Later layers win, key by key and entry by name.

mod listing;
mod schema;
mod scoped;
mod yaml;

use std::fmt;
use std::path::{Path, PathBuf};

pub use listing::Setting;
use schema::Layer;
pub use schema::{Entry, OneOrMore, Prompt, When, json_schema};
pub use scoped::{Placed, Scoped};
pub(crate) use yaml::front_matter;
use yaml::{Mistake, Reading};

use crate::{Hint, Signet, files};

/// The layers that the user chose to put over `agent.yaml`.
#[derive(Debug, Clone, Default)]
pub struct Layers {
    pub profile: Option<String>,
    pub patches: Vec<PathBuf>,
}

/// A part of the configuration that could not be read.
#[derive(Debug, Clone, thiserror::Error)]
pub struct ConfigError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "`{}`{line}: {}", self.file, self.message)
    }
}

impl Hint for ConfigError {
    fn hint(&self) -> Option<String> {
        Some(format!("mend `{}`; `signet config --schema` describes every key", self.file))
    }
}

/// The merged layers.
#[derive(Debug)]
pub struct Config {
    pub capture: Capture,
    pub recall: Recall,
    pub faults: Vec<ConfigError>,
    /// Each with its origin, lowest first.
    layers: Vec<(String, Layer)>,
}

#[derive(Debug)]
pub struct Capture {
    /// Off as well while in doubt.
    pub enabled: bool,
    /// A setting may have been lost to a mistake, and it could be an exclusion.
    pub in_doubt: bool,
    pub exclude: Vec<PathBuf>,
    /// With none, transcripts are kept for ever.
    pub keep_days: Option<u32>,
}

impl Capture {
    /// Whether a session in `folder` is excluded. A worktree may lie outside its `project`, and either
    /// may be what the user named.
    pub fn excludes(&self, folder: &Path, project: &Path) -> bool {
        self.exclude
            .iter()
            .any(|excluded| project.starts_with(excluded) || files::canonical(folder).starts_with(excluded))
    }
}

#[derive(Debug)]
pub struct Recall {
    /// A Hugging Face name or a folder.
    pub model: String,
    pub on_prompt: bool,
}

impl Config {
    pub(crate) fn load(signet: &Signet) -> Self {
        let Signet { host, workspace, layers: chosen, .. } = signet;
        let profile =
            chosen.profile.iter().map(|name| workspace.join("profiles").join(format!("{name}.yaml")));
        let named_files = profile.chain(chosen.patches.iter().cloned()).map(|path| (path, true));

        let mut layers = vec![("built in".to_owned(), Layer::defaults())];
        let mut faults = Vec::new();
        let mut capture_in_doubt = false;
        for (path, required) in std::iter::once((workspace.config_file(), false)).chain(named_files) {
            let reading = read(signet, &path, required);
            let pattern = pattern_in_exclusions(signet, &reading.layer);
            capture_in_doubt |= reading.capture_in_doubt || pattern.is_some();
            let mistakes =
                reading.mistake.into_iter().chain(pattern).chain(misplaced(signet, &reading.layer));
            faults.extend(mistakes.map(|mistake| mistake.in_file(host.show(&path))));
            layers.push((signet.origin(&path), reading.layer));
        }

        let captures = || layers.iter().rev().filter_map(|(_, layer)| layer.capture.as_ref());
        let recalls = || layers.iter().rev().filter_map(|(_, layer)| layer.recall.as_ref());
        let exclude = captures().find_map(|keys| keys.exclude.as_ref()).into_iter().flatten();
        let capture = Capture {
            enabled: !capture_in_doubt && captures().find_map(|keys| keys.enabled).unwrap_or_default(),
            in_doubt: capture_in_doubt,
            exclude: exclude
                .map(|folder| files::canonical(&host.resolve(folder, workspace.root())))
                .collect(),
            keep_days: captures().find_map(|keys| keys.keep_days).map(u32::from),
        };
        let recall = Recall {
            model: recalls().find_map(|keys| keys.model.clone()).unwrap_or_default(),
            on_prompt: recalls().find_map(|keys| keys.on_prompt).unwrap_or_default(),
        };
        Self { capture, recall, faults, layers }
    }

    /// The names of the configured sections, in whichever layer and scope.
    pub fn section_names(&self) -> impl Iterator<Item = &str> {
        let prompts =
            self.layers.iter().filter_map(|(_, layer)| layer.prompt.as_ref()).flat_map(Prompt::with_scopes);
        prompts.flat_map(|prompt| prompt.sections.iter().flatten()).map(|entry| entry.name.as_str())
    }

    /// Fails unless every layer was read whole.
    pub fn check(&self) -> Result<&Self, ConfigError> {
        self.faults.first().cloned().map_or(Ok(self), Err)
    }
}

/// The global `prompt.persona` in the text of an `agent.yaml`.
pub fn persona_in(text: &str) -> String {
    yaml::read(text).layer.prompt.and_then(|prompt| prompt.persona).unwrap_or_default()
}

/// The text of an `agent.yaml` with another persona, and its comments as they were.
pub fn with_persona(text: &str, persona: &str) -> Result<String, ConfigError> {
    yaml::with_persona(text, persona).map_err(|mistake| mistake.in_file("agent.yaml".into()))
}

impl Mistake {
    fn in_file(self, file: String) -> ConfigError {
        ConfigError { file, line: self.line, message: self.message }
    }
}

fn read(signet: &Signet, path: &Path, required: bool) -> Reading {
    match signet.read_text(path) {
        Ok(Some(text)) => yaml::read(&text),
        Ok(None) if required => Reading::unreadable("there is no such file"),
        Ok(None) if holds_settings(&path.with_extension("yml")) => {
            Reading::unreadable("there is no such file; rename `agent.yml`, which is not read")
        }
        Ok(None) => Reading::default(),
        Err(error) => Reading::unreadable(error.to_string()),
    }
}

fn holds_settings(path: &Path) -> bool {
    let Ok(Some(text)) = files::read_text(path) else { return false };
    !matches!(yaml::read(&text).layer, Layer { prompt: None, capture: None, recall: None })
}

/// An exclusion written for a shell matches no folder, so all that it was meant to keep out would be kept.
fn pattern_in_exclusions(signet: &Signet, layer: &Layer) -> Option<Mistake> {
    let pattern = layer.capture.as_ref()?.exclude.as_ref()?.iter().find(|folder| {
        let written = folder.to_string_lossy();
        (written.contains('*') || written.starts_with(['$', '%']))
            && !signet.host.resolve(folder, signet.workspace.root()).exists()
    })?;
    let message = format!(
        "`capture.exclude` takes folders such as `~/code/client`, with no pattern or variable as in `{}`",
        pattern.display()
    );
    Some(Mistake { line: None, message })
}

/// Settings that are well formed but could never apply.
fn misplaced(signet: &Signet, layer: &Layer) -> Vec<Mistake> {
    let Some(global) = &layer.prompt else { return Vec::new() };
    let nested = global.with_scopes().skip(1).find(|scoped| scoped.scopes.is_some());
    let nested =
        nested.map(|_| "a scope has `scopes` of its own, and scopes do not nest".to_owned()).into_iter();

    let entries =
        global.with_scopes().flat_map(|prompt| prompt.sections.iter().chain(&prompt.contexts).flatten());
    let conditions =
        entries.filter_map(|entry| entry.when.as_ref()?.harness.as_ref()).flat_map(OneOrMore::as_slice);
    let harness_scopes = global.scopes.iter().flat_map(|scopes| schema::entries(&scopes.harness));
    let harnesses = harness_scopes.map(|(name, _)| name).chain(conditions.map(String::as_str));
    let unknown = harnesses.filter_map(|name| Some(signet.named_connector(name).err()?.to_string()));
    nested.chain(unknown).map(|message| Mistake { line: None, message }).collect()
}
