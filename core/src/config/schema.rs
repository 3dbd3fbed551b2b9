//! What one layer of configuration may say. The published JSON Schema is generated from these types,
//! and their doc comments are what an editor shows.

use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use signet_harness::Role;

/// Signet's part of `agent.yaml`. Other top-level keys are ignored.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "agent.yaml")]
#[serde(expecting = "a map of settings")]
pub struct Layer {
    pub prompt: Option<Prompt>,
    pub capture: Option<CaptureKeys>,
    pub recall: Option<RecallKeys>,
}

impl Layer {
    pub const KEYS: [&str; 3] = ["prompt", "capture", "recall"];

    /// The layer beneath all others.
    pub fn defaults() -> Self {
        let budgets = [
            ("total", 24_000),
            ("soul", 4_000),
            ("identity", 2_000),
            ("user", 6_000),
            ("pins", 8_000),
            ("memory", 2_800),
            ("recent-sessions", 10_000),
            ("memory-file", 10_000),
            ("heartbeat", 2_000),
            ("skills", 2_000),
        ];
        Self {
            prompt: Some(Prompt {
                enabled: Some(true),
                runtime_context: Some(true),
                budgets: Some(Map(budgets.map(|(name, budget)| (name.into(), budget)).into())),
                ..Prompt::default()
            }),
            capture: Some(CaptureKeys {
                enabled: Some(true),
                exclude: Some(Vec::new()),
                keep_days: None,
                mirror: Some(true),
            }),
            recall: Some(RecallKeys {
                model: Some(signet_model::MINILM.name.into()),
                on_prompt: Some(true),
                announce: Some(true),
            }),
        }
    }
}

/// The capture of conversations.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map of settings")]
pub struct CaptureKeys {
    pub enabled: Option<bool>,
    /// Folders in and under which nothing is captured. Each is absolute, or starts with `~`.
    pub exclude: Option<Vec<PathBuf>>,
    /// Older transcripts are erased; their summaries stay. Without it, they are kept for ever.
    pub keep_days: Option<NonZeroU32>,
    /// `false`: the notes that a harness keeps by itself are not mirrored as memories.
    pub mirror: Option<bool>,
}

/// Search.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map of settings")]
pub struct RecallKeys {
    /// The embedding model: a name on Hugging Face, or a folder.
    pub model: Option<String>,
    /// Whether relevant memories are sent beside each prompt.
    pub on_prompt: Option<bool>,
    /// `false`: you are not shown a line about what was recalled for a prompt.
    pub announce: Option<bool>,
}

/// The briefing.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map of settings")]
pub struct Prompt {
    /// `false`: no briefing.
    pub enabled: Option<bool>,
    /// The line after the system prompt.
    pub persona: Option<String>,
    /// Values for `{{name}}`.
    pub variables: Option<Map<String>>,
    pub sections: Option<Vec<SectionConfig>>,
    /// Facts that change during a session, sent beside the user's prompt.
    pub contexts: Option<Vec<SectionConfig>>,
    /// `false`: no contexts.
    pub runtime_context: Option<bool>,
    /// Tool names in order, with `<unlisted-tools>` for the rest.
    pub tool_order: Option<Vec<String>>,
    /// Tools that are neither offered nor callable.
    pub hidden_tools: Option<Vec<String>>,
    /// More variables for `secret_exec` and dispatched agents, in a harness that passes on only those that are named.
    /// Run `signet install` after a change.
    pub tool_env: Option<Vec<String>>,
    /// Commands that get the sections as JSON and print those to use.
    pub rewrite: Option<Vec<Vec<String>>>,
    pub skills: Option<Skills>,
    /// Characters for each section by its name, and for the `total`.
    pub budgets: Option<Map<usize>>,
    pub scopes: Option<Scopes>,
}

impl Prompt {
    /// These settings, then each scope's.
    pub(super) fn with_scopes(&self) -> impl Iterator<Item = &Self> {
        let scopes = self.scopes.iter().flat_map(|scopes| [&scopes.harness, &scopes.project, &scopes.agent]);
        std::iter::once(self).chain(scopes.flat_map(entries).map(|(_, prompt)| prompt))
    }
}

#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map of settings")]
pub struct Skills {
    /// Skills whose whole text joins the briefing.
    pub inline: Option<Vec<String>>,
}

/// Settings for some sessions only. Agent shadows project, project harness, and harness global.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map of settings")]
pub struct Scopes {
    /// By the harness's id.
    pub harness: Option<Map<Prompt>>,
    /// By the project's folder.
    pub project: Option<Map<Prompt>>,
    /// By the agent's type or name.
    pub agent: Option<Map<Prompt>>,
}

/// A section or a context, with one of `text`, `file` and `command`.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map of settings")]
#[schemars(rename = "Entry")]
pub struct SectionConfig {
    pub name: String,
    /// Lower comes first. The default is that of the built-in section of this name, else 30.
    pub order: Option<f64>,
    pub text: Option<String>,
    /// Relative to the workspace.
    pub file: Option<PathBuf>,
    /// A program and its arguments, run with no shell in the session's folder.
    pub command: Option<Vec<String>>,
    /// `true`: `{{name}}` is plain text. That is the default for a command's output only.
    pub raw: Option<bool>,
    /// `true`: this section is the whole briefing.
    pub complete: Option<bool>,
    pub when: Option<When>,
}

/// Conditions, all of which must hold.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map of settings")]
pub struct When {
    pub harness: Option<OneOrMore<String>>,
    /// A skill that is installed in `skills/`.
    pub skill: Option<String>,
    /// The default is `lead` and `worker`.
    pub role: Option<OneOrMore<Role>>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "expected a known name, or a list of them")]
#[schemars(inline)]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

/// A map that refuses a repeated key, where serde's own would keep the last in silence.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Map<T>(#[schemars(with = "std::collections::BTreeMap<String, T>")] pub IndexMap<String, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Map<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(IndexMap::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Map<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            if let (at, Some(_)) = self.0.insert_full(key, value) {
                return Err(A::Error::custom(format_args!("`{}` is defined twice", self.0.keys()[at])));
            }
        }
        Ok(self)
    }
}

/// The entries of a map that may be absent.
pub(super) fn entries<T>(map: &Option<Map<T>>) -> impl Iterator<Item = (&str, &T)> {
    map.iter().flat_map(|map| &map.0).map(|(key, value)| (key.as_str(), value))
}

/// The JSON Schema of `agent.yaml`.
pub fn json_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Layer).as_value())
}

pub(super) fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
