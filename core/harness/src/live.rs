//! A turn for `signet doctor --live`: the user's own configuration, with a recording model in place of theirs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::error::InstallError;
use crate::setup::Setup;
use crate::spawn::Spawn;

/// How the name of the scratch folder starts.
pub const FOLDER_PREFIX: &str = "signet-live-check-";

/// A provider and a model that no user has, so that a harness which did not learn of them fails to start.
pub const PROVIDER: &str = "signet-check";
pub const MODEL: &str = "recorder";
/// The only credential that the recording model should be sent.
pub const KEY: &str = "signet-check-key";
/// As `NO_PROXY`, this keeps the briefing from passing through the user's proxy.
pub const LOOPBACK: &str = "127.0.0.1,localhost";
/// Pointed at the recording model, which forwards nothing, these keep a turn off the network.
pub const PROXIES: [&str; 6] =
    ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];

pub struct LiveCheck<'a> {
    pub setup: &'a Setup<'a>,
    /// The harness's, if it could be read.
    pub version: Option<&'a str>,
    /// Where the recording model answers the Messages and the Responses API. It has no `/v1`.
    pub model_url: &'a str,
    /// For the turn's own files. It is deleted afterwards.
    pub scratch: &'a Path,
}

impl LiveCheck<'_> {
    /// Skips a harness for which an administrator has set preferences on macOS, since we cannot read those.
    pub fn refuse_managed_preferences(&self, domain: &str) -> Result<(), Skipped> {
        let (folder, name) = (Path::new("/Library/Managed Preferences"), format!("{domain}.plist"));
        let of_user = folder.join(self.setup.host.var("USER").unwrap_or_default());
        match [folder.join(&name), of_user.join(&name)].iter().find(|file| file.exists()) {
            Some(file) => Err(Skipped(format!("the policy in `{}` may choose its provider", file.display()))),
            None => Ok(()),
        }
    }

    /// JavaScript that adds the recording model to a harness whose extensions can call `registerProvider`.
    pub fn provider_extension(&self) -> String {
        let model = json!({
            "id": MODEL,
            "name": MODEL,
            "reasoning": false,
            "input": ["text"],
            "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
            "contextWindow": 1_000_000,
            "maxTokens": 4096,
        });
        let provider =
            json!({"baseUrl": self.model_url, "apiKey": KEY, "api": "anthropic-messages", "models": [model]});
        format!("export default (api) => api.registerProvider({PROVIDER:?}, {provider});\n")
    }
}

/// One turn that keeps no session, and can reach no other model.
#[derive(Debug, Clone)]
pub struct LiveTurn {
    pub spawn: Spawn,
    /// Variables to set. An empty value unsets one.
    pub env: Vec<(String, OsString)>,
    /// Files in the scratch folder, which Signet writes first.
    pub files: Vec<(PathBuf, String)>,
}

impl LiveTurn {
    pub fn new(spawn: Spawn) -> Self {
        Self { spawn, env: Vec::new(), files: Vec::new() }
    }

    pub fn var(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn file(mut self, path: PathBuf, text: impl ToString) -> Self {
        self.files.push((path, text.to_string()));
        self
    }

    /// For a harness whose extensions or wrapper may call another model: the recording model becomes its proxy,
    /// and refuses all.
    pub fn without_network(self, check: &LiveCheck) -> Self {
        PROXIES.into_iter().fold(self, |turn, name| turn.var(name, check.model_url))
    }
}

/// Why a harness's model cannot be redirected for certain, completing "it was skipped, because ...".
#[derive(Debug)]
pub struct Skipped(pub String);

impl From<InstallError> for Skipped {
    fn from(error: InstallError) -> Self {
        Self(error.to_string())
    }
}

impl From<std::io::Error> for Skipped {
    fn from(error: std::io::Error) -> Self {
        Self(error.to_string())
    }
}
