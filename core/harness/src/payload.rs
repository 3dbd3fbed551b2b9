//! The JSON on a hook's standard input, as far as all harnesses' plugins agree on it.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::event::{Action, Hook, Reading, Route, SessionInfo};
use crate::transcript::{Entry, Transcript};

/// The fields of `payload` that `T` names, all of them optional. One of the wrong type counts as
/// absent, and costs none of the others.
pub fn fields<T: DeserializeOwned + Default>(payload: &Value) -> T {
    T::deserialize(payload).unwrap_or_else(|_| {
        let mut sound = payload.as_object().cloned().unwrap_or_default();
        sound.retain(|name, value| T::deserialize(json!({name: value})).is_ok());
        T::deserialize(Value::Object(sound)).unwrap_or_default()
    })
}

#[derive(Debug, Default, Deserialize)]
pub(crate) struct Payload {
    pub session_id: Option<String>,
    pub cwd: Option<PathBuf>,
    pub model: Option<String>,
    /// Why the session starts: `startup`, `resume`, `fork`, `clear` or `compact`.
    pub source: Option<String>,
    pub prompt: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub summary: Option<String>,
    /// Files that the harness itself puts into this request.
    #[serde(default)]
    pub already_read: Vec<PathBuf>,
    pub harness_version: Option<String>,
}

impl Payload {
    pub fn session(&self) -> SessionInfo {
        SessionInfo {
            id: self.session_id.clone().filter(|id| !id.is_empty()),
            cwd: self.cwd.clone().filter(|cwd| !cwd.as_os_str().is_empty()),
            transcript: self.transcript_path.clone(),
            model: self.model.clone(),
            ..SessionInfo::default()
        }
    }

    /// `entries` are what the payload itself says of the conversation.
    pub fn action(self, hook: Hook, route: Route, entries: Vec<Entry>) -> Option<Action> {
        Some(match hook {
            Hook::SessionStart => Action::Brief {
                rebuild: matches!(self.source.as_deref(), Some("clear" | "compact")),
                route,
                reading: Reading { files: self.already_read, version: self.harness_version },
            },
            Hook::UserPromptSubmit => Action::Prompt { text: self.prompt?, kept: true, route },
            Hook::CompactionComplete => Action::Compacted { summary: self.summary },
            Hook::SessionEnd => Action::Capture(match self.transcript_path {
                Some(path) => Transcript::File { path, extra: entries },
                None => Transcript::Entries(entries),
            }),
            Hook::Tools => Action::ListTools,
            Hook::ToolApproval => return None,
        })
    }
}
