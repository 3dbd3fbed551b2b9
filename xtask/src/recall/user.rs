//! A scratch home, and the ways in which the measurements ask it.

use std::cell::Cell;
use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::shell;

/// All that the model's download may need of the environment.
const NETWORK_VARIABLES: [&str; 6] =
    ["HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY"];

pub struct User {
    exe: PathBuf,
    home: tempfile::TempDir,
    prompts: Cell<u32>,
}

/// A memory's id, or a session's id and a turn's number.
pub struct Hit {
    pub id: String,
    pub turn: Option<usize>,
}

impl User {
    pub fn new(exe: PathBuf) -> Result<Self> {
        Ok(Self { exe, home: tempfile::tempdir()?, prompts: Cell::new(0) })
    }

    pub fn write(&self, file: &str, text: &str) -> Result<PathBuf> {
        let path = self.home.path().join(file);
        fs_err::create_dir_all(path.parent().unwrap_or(&path))?;
        fs_err::write(&path, text)?;
        Ok(path)
    }

    pub fn project(&self, name: &str) -> Result<PathBuf> {
        self.write(&format!("{name}/.git/HEAD"), "")?;
        Ok(self.home.path().join(name))
    }

    fn signet(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = crate::shell::isolated(&self.exe, self.home.path());
        command.args(args).current_dir(folder);
        command
    }

    pub fn output(&self, folder: &Path, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let input = fs_err::File::open(self.write("input", input)?)?.into_file();
        let output = self.signet(folder, args).stdin(input).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "`signet {}` failed", args.join(" "));
        Ok(output.stdout)
    }

    /// Downloads the model, and embeds everything.
    pub fn add_model(&self) -> Result<()> {
        let network = NETWORK_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
        shell::run(self.signet(self.home.path(), &["memory", "reindex"]).envs(network))
    }

    /// Each is an id and a text.
    pub fn remember<'a>(
        &self,
        project: &Path,
        memories: impl Iterator<Item = (String, &'a str)>,
    ) -> Result<()> {
        let row = |(id, text)| format!("{}\n", json!({"id": id, "content": text, "project": project}));
        self.output(project, &["memory", "import", "-"], &memories.map(row).collect::<String>()).map(drop)
    }

    /// Ends a session with this payload, and gives Signet's id for it.
    pub fn capture(&self, project: &Path, harness: &str, key: &str, mut payload: Value) -> Result<String> {
        (payload["session_id"], payload["cwd"]) = (key.into(), json!(project));
        self.output(project, &["hook", "session-end", "-H", harness], &payload.to_string())?;
        let shown: Value =
            serde_json::from_slice(&self.output(project, &["session", "show", key, "--json"], "")?)?;
        Ok(shown["node"]["id"].as_str().context("a session has no id")?.into())
    }

    /// What the hook sends beside the first prompt of a new session.
    pub fn prompt(&self, project: &Path, prompt: &str) -> Result<String> {
        let session = format!("prompt-{}", self.prompts.replace(self.prompts.get() + 1));
        let payload = json!({"session_id": session, "cwd": project, "prompt": prompt}).to_string();
        Ok(String::from_utf8(self.output(
            project,
            &["hook", "user-prompt-submit", "-H", "claude-code"],
            &payload,
        )?)?)
    }

    /// The top ten of `memory_search` for each query.
    pub fn search<'a>(
        &self,
        project: &Path,
        queries: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Vec<Hit>>> {
        let mut server =
            self.signet(project, &["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut requests, answers) =
            server.stdin.take().zip(server.stdout.take()).context("the server has no pipes")?;
        let mut answers = BufReader::new(answers).lines();
        let mut id = 0;
        let mut request = |method: &str, params: Value| -> Result<Value> {
            id += 1;
            requests.write_all(
                format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
                    .as_bytes(),
            )?;
            Ok(serde_json::from_str(&answers.next().context("the server stopped")??)?)
        };
        let client = json!({"name": "xtask", "version": "1"});
        request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        )?;
        let mut found = Vec::new();
        for query in queries {
            let answer =
                request("tools/call", json!({"name": "memory_search", "arguments": {"query": query}}))?;
            let text = answer["result"]["content"][0]["text"].as_str().with_context(|| answer.to_string())?;
            found.push(text.lines().filter_map(hit).collect());
        }
        drop(requests);
        server.wait()?;
        Ok(found)
    }
}

fn hit(line: &str) -> Option<Hit> {
    let (label, id) = line.split_once("] ")?.1.split_once(';')?.0.split_once(": ")?;
    let turn = match label {
        "id" => None,
        _ => Some(line.rsplit_once(", turn ")?.1.split_once(' ')?.0.parse().ok()?),
    };
    Some(Hit { id: id.into(), turn })
}
