//! Reading the layers, and merging what does not depend on the session.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexSet;
use signet_harness::files;

use super::capture::Capture;
use super::doubt::Doubt;
use super::error::ConfigError;
use super::schema::{self, Layer, Prompt, Scopes, is_variable_name};
use super::sources::Sources;
use super::{ineffective, layer_file};

/// The layers that the user chose to put over `agent.yaml`.
#[derive(Debug, Clone, Default)]
pub struct Layers {
    pub profile: Option<String>,
    pub patches: Vec<PathBuf>,
}

/// The merged layers.
#[derive(Debug)]
pub struct Config {
    pub capture: Capture,
    pub recall: Recall,
    pub faults: Vec<ConfigError>,
    /// Each with its origin, lowest first.
    pub(super) layers: Vec<(String, Layer)>,
    doubt: Doubt,
}

#[derive(Debug)]
pub struct Recall {
    /// A Hugging Face name or a folder.
    pub model: String,
    pub on_prompt: bool,
    pub announce: bool,
}

impl Config {
    pub(crate) fn load(sources: &Sources, chosen: &Layers) -> Self {
        let Sources { host, workspace, .. } = sources;
        let main_file = workspace.config_file();
        let mut readings = vec![(layer_file::read_main(sources, &main_file), main_file)];
        let profile =
            chosen.profile.iter().map(|name| workspace.join("profiles").join(format!("{name}.yaml")));
        for path in profile.chain(chosen.patches.iter().cloned()) {
            readings.push((layer_file::read_chosen(sources, &path), path));
        }

        let mut layers = vec![("built in".to_owned(), Layer::defaults())];
        let mut faults = Vec::new();
        let mut doubt = Doubt::default();
        for (mut reading, path) in readings {
            let ineffective = ineffective::find(sources, &reading.layer, &mut reading.doubt);
            let mistakes = reading.mistakes.into_iter().chain(ineffective);
            faults.extend(mistakes.map(|mistake| mistake.in_file(host.show(&path))));
            doubt.add(reading.doubt);
            layers.push((workspace.show(host, &path), reading.layer));
        }
        let (capture, recall) = (capture(sources, &layers, &doubt), recall(&layers, &doubt));
        Self { capture, recall, faults, layers, doubt }
    }

    /// The names of the configured sections, in whichever layer and scope.
    pub fn section_names(&self) -> impl Iterator<Item = &str> {
        let prompts = self.prompts().flat_map(Prompt::with_scopes);
        prompts.flat_map(|prompt| prompt.sections.iter().flatten()).map(|entry| entry.name.as_str())
    }

    /// The names in `toolEnv`. A plugin serves all sessions, so each layer and scope counts.
    pub fn tool_env(&self) -> BTreeSet<String> {
        let prompts = self.prompts().flat_map(Prompt::with_scopes);
        let names = prompts.flat_map(|prompt| prompt.tool_env.iter().flatten());
        names.filter(|name| is_variable_name(name)).cloned().collect()
    }

    /// The scopes that put other text in place of a built-in section, such as "harness `codex`".
    pub fn scopes_replacing(&self, section: &str) -> IndexSet<String> {
        let replaces = |prompt: &Prompt| {
            (section == "persona" && prompt.persona.is_some())
                || prompt.sections.iter().flatten().any(|entry| entry.name == section)
        };
        let mut replacing = IndexSet::new();
        for Scopes { harness, project, agent } in self.prompts().filter_map(|prompt| prompt.scopes.as_ref()) {
            for (kind, scopes) in [("harness", harness), ("project", project), ("agent", agent)] {
                let names = schema::entries(scopes).filter(|(_, prompt)| replaces(prompt));
                replacing.extend(names.map(|(name, _)| format!("{kind} `{name}`")));
            }
        }
        replacing
    }

    /// If a mistake may have cost a `hiddenTools` setting, the names that it seems to have held.
    pub fn lost_hidden_tools(&self) -> Option<&[String]> {
        self.doubt.hidden_tools.as_deref()
    }

    /// The names in `hiddenTools` for any agent or type of agent.
    pub fn tools_hidden_from_any_agent(&self) -> Vec<String> {
        let scopes = self.prompts().filter_map(|prompt| prompt.scopes.as_ref()?.agent.as_ref());
        let lists = scopes.flat_map(|agents| agents.0.values()).filter_map(|it| it.hidden_tools.as_ref());
        lists.flatten().cloned().collect()
    }

    /// Fails unless every layer was read whole.
    pub fn check(&self) -> Result<&Self, ConfigError> {
        match self.faults.first() {
            Some(fault) => Err(fault.clone()),
            None => Ok(self),
        }
    }

    fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.layers.iter().filter_map(|(_, layer)| layer.prompt.as_ref())
    }
}

fn capture(sources: &Sources, layers: &[(String, Layer)], doubt: &Doubt) -> Capture {
    let strongest_first = || layers.iter().rev().filter_map(|(_, layer)| layer.capture.as_ref());
    let is_off = strongest_first().find_map(|keys| keys.enabled) == Some(false);
    let keep_days = strongest_first().find_map(|keys| keys.keep_days).map(u32::from);
    let exclude = strongest_first().find_map(|keys| keys.exclude.as_ref()).into_iter().flatten();
    let resolve = |folder| files::canonical(&sources.host.resolve(folder, sources.workspace.root()));
    Capture {
        enabled: !is_off && !doubt.capture,
        in_doubt: doubt.capture,
        is_off,
        mirror: strongest_first().find_map(|keys| keys.mirror) == Some(true),
        exclude: exclude.map(resolve).collect(),
        keep_days: if doubt.capture { None } else { keep_days },
    }
}

fn recall(layers: &[(String, Layer)], doubt: &Doubt) -> Recall {
    let strongest_first = || layers.iter().rev().filter_map(|(_, layer)| layer.recall.as_ref());
    Recall {
        model: strongest_first().find_map(|keys| keys.model.clone()).unwrap_or_default(),
        announce: strongest_first().find_map(|keys| keys.announce) == Some(true),
        on_prompt: !doubt.on_prompt && strongest_first().find_map(|keys| keys.on_prompt) == Some(true),
    }
}
