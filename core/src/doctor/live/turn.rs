//! Running a harness for one turn in a scratch folder, and recording what its model is sent.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use signet_harness::host::{Host, LIVE_CHECK};
use signet_harness::{Connector, Input, LiveCheck, LiveTurn, Skipped, files, live};

use crate::hook::live_check;
use crate::install::Plan;
use crate::process::{self, Finished, Limits};
use crate::recording_model::{RecordingModel, Request, wire};
use crate::signet::Signet;
use crate::tools;

const PROMPT: &str = include_str!("prompt.md");
/// A first start may install packages.
pub(super) const LIMITS: Limits = Limits { time: Duration::from_secs(180), bytes: 64 << 10 };
/// These would make the turn part of whatever session runs doctor.
const OF_THE_CALLER: [&str; 3] = ["SIGNET_RUN", "SIGNET_ROLE", "SIGNET_AGENT_ID"];

pub(super) struct Recorded {
    pub requests: Vec<Request>,
    /// What Signet's hooks gave the harness for the start of the session.
    pub sent: Vec<String>,
    pub finished: Finished,
    /// Where the turn ran.
    pub folder: PathBuf,
}

impl Recorded {
    pub fn sent_own_credential(&self) -> bool {
        self.requests.iter().flat_map(|request| &request.credentials).any(|it| it != live::KEY)
    }

    /// The agent's request, as against one for a title or the like.
    pub fn agents_request(&self) -> Option<&Request> {
        let with_prompt = self.requests.iter().filter(|request| request.has(PROMPT.trim()));
        with_prompt.max_by_key(|request| request.tool_definitions().len())
    }
}

pub(super) fn run(
    signet: &Signet,
    connector: &dyn Connector,
    version: Option<&str>,
    unwanted: &dyn Fn() -> bool,
) -> Result<Recorded, Skipped> {
    let (host, command) = (&signet.host, connector.harness().command);
    if host.is_bypassed {
        return Err(Skipped("`SIGNET_BYPASS` is set".into()));
    }
    let program = host.which(command).ok_or_else(|| Skipped(format!("`{command}` is not on `PATH`")))?;
    let scratch = tempfile::Builder::new().prefix(live::FOLDER_PREFIX).tempdir()?;
    let (record, requests) = mpsc::channel();
    let model = RecordingModel::start(move |request| {
        let response = wire::text(request.api, "check", "OK", 1);
        let _ = record.send(request);
        response
    })?;

    // A connector's files may hold the user's settings, so they lie in a folder that only the user can read.
    let (private, folder) = (scratch.path().join("private"), scratch.path().join("project"));
    files::create_private_dir(&private)?;
    files::create_private_dir(&folder)?;
    let (plan, tools) = (Plan::new(host, &signet.workspace), tools::summaries());
    let check = LiveCheck { setup: &plan.setup(&tools), version, model_url: &model.url, scratch: &private };
    let turn = connector.live_turn(&check)?;

    let mut command = Command::new(program);
    command.current_dir(&folder).env("PWD", &folder).env(LIVE_CHECK, &private);
    let input = prepare(&mut command, turn, host, &private)?;
    let finished = process::run_unless(command, input, LIMITS, unwanted)?;
    if unwanted() {
        return Err(Skipped("it was interrupted".into()));
    }
    Ok(Recorded {
        requests: requests.try_iter().collect(),
        sent: live_check::sent(&private)?,
        finished,
        folder,
    })
}

/// Gives the command's standard input.
fn prepare(command: &mut Command, turn: LiveTurn, host: &Host, private: &Path) -> io::Result<Vec<u8>> {
    for (path, text) in &turn.files {
        fs_err::write(path, text)?;
    }
    for name in OF_THE_CALLER {
        command.env_remove(name);
    }
    for name in host.env.keys().filter(|name| name.to_string_lossy().ends_with("_API_KEY")) {
        command.env(name, live::KEY);
    }
    command.env("NO_PROXY", live::LOOPBACK).env("no_proxy", live::LOOPBACK);
    for (name, value) in turn.env {
        if value.is_empty() {
            command.env_remove(name);
        } else {
            command.env(name, value);
        }
    }
    command.args(turn.spawn.args);
    match turn.spawn.input {
        Input::Stdin => Ok(PROMPT.into()),
        Input::File(prefix) => {
            let file = private.join("prompt.md");
            fs_err::write(&file, PROMPT)?;
            command.arg(format!("{prefix}{}", file.display()));
            Ok(Vec::new())
        }
    }
}
