//! Reading `heartbeat.json`.

use std::collections::HashSet;
use std::io;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};
use signet_harness::{Connector, files, hint, text};

use super::Schedule;
use super::schedule::WrittenSchedule;
use crate::agents::{self, Agent, Invocation};
use crate::signet::Signet;

/// A job that hangs would otherwise never run again.
const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);

#[derive(Debug, Clone)]
pub struct Job {
    /// What its runs are recorded under: its id, else its name, else its prompt's hash.
    pub key: String,
    pub name: String,
    pub enabled: bool,
    pub prompt: String,
    pub schedule: Schedule,
    /// Its own, or else the file's.
    pub harness: Option<&'static str>,
    pub agent: Option<String>,
    pub project: Option<PathBuf>,
    pub time_limit: Duration,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("heartbeat job `{name}`: {problem}")]
pub struct BadJob {
    pub name: String,
    pub problem: String,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object with a list of `jobs`")]
struct WrittenFile {
    harness: Option<String>,
    /// Read one by one, so that a bad job does not stop the others.
    jobs: Vec<Value>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenJob {
    #[serde(default)]
    enabled: bool,
    prompt: String,
    schedule: WrittenSchedule,
    harness: Option<String>,
    agent: Option<String>,
    project: Option<PathBuf>,
    timeout_seconds: Option<NonZeroU32>,
}

impl WrittenJob {
    /// Other tools' keys are ignored, but not one that would make the job run elsewhere or at another time.
    fn read(written: &Value) -> Result<Self, String> {
        let fields = written.as_object().ok_or("it is not an object")?;
        hint::check_spelling(
            fields,
            &["enabled", "prompt", "schedule", "harness", "agent", "project", "timeoutSeconds"],
        )?;
        if let Some(key) = fields.keys().find(|key| key.eq_ignore_ascii_case("timeZone")) {
            return Err(format!("`{key}` belongs inside `schedule`"));
        }
        serde_path_to_error::deserialize(written).map_err(|error| error.to_string())
    }
}

impl Job {
    pub fn state(&self) -> &'static str {
        if self.enabled { "enabled" } else { "paused" }
    }

    /// Fails if something that the job names is gone.
    pub fn check(&self, signet: &Signet) -> Result<(), BadJob> {
        self.runner(signet).map(drop)
    }

    /// The job as a turn of the owner's own, with no history.
    pub fn invocation(&self, signet: &Signet) -> Result<Invocation, BadJob> {
        let (connector, agent) = self.runner(signet)?;
        let from = signet.caller_in(self.project.as_ref().unwrap_or(&signet.host.cwd));
        let invocation =
            Invocation::new(from, connector, self.prompt.clone()).map_err(|error| self.bad(error))?;
        Ok(agent.iter().fold(invocation.for_job(), Invocation::for_agent))
    }

    /// Without a harness of its own, the file's or its agent's, it runs in the only one that is connected.
    fn runner(&self, signet: &Signet) -> Result<(&'static dyn Connector, Option<Agent>), BadJob> {
        let agent = self.agent.as_ref().map(|name| agents::find(&signet.store, name)).transpose();
        let agent = agent.map_err(|error| self.bad(error))?;
        if let Some(folder) = &self.project
            && !folder.is_dir()
        {
            return Err(self.bad(format!("there is no folder `{}`", folder.display())));
        }
        let named = self.harness.or(agent.as_ref().map(|agent| agent.harness.as_str()));
        match (named.and_then(|id| signet.harnesses.find(id)), signet.connected().as_slice()) {
            (Some(connector), _) | (None, &[connector]) => Ok((connector, agent)),
            (None, _) => Err(self.bad("it needs a `harness`, of its own or at the top of `heartbeat.json`")),
        }
    }

    fn bad(&self, problem: impl ToString) -> BadJob {
        BadJob { name: self.name.clone(), problem: problem.to_string() }
    }

    pub fn preview(&self) -> String {
        text::one_line(&self.prompt, 60)
    }
}

/// The jobs in the file's order.
pub fn jobs(signet: &Signet) -> io::Result<Vec<Result<Job, BadJob>>> {
    let file: WrittenFile = files::read_json(&signet.workspace.join("heartbeat.json"))?;
    hint::check_spelling(&file.others, &["jobs", "harness"])
        .map_err(|problem| io::Error::other(format!("`heartbeat.json`: {problem}")))?;
    let mut keys = HashSet::new();
    let read = |(written, number): (&Value, usize)| {
        let label = |field: &str| match &written[field] {
            Value::Number(id) => Some(id.to_string()),
            other => other.as_str().map(|text| text::one_line(text, 80)).filter(|text| !text.is_empty()),
        };
        let name = label("name").or_else(|| label("id")).unwrap_or_else(|| format!("job {number}"));
        let key = label("id")
            .or_else(|| label("name"))
            .unwrap_or_else(|| files::sha256(written.to_string().as_bytes()));
        let bad = |problem: String| BadJob { name: name.clone(), problem };
        if !keys.insert(key.clone()) {
            return Err(bad("an earlier job has the same id or name".into()));
        }
        let job = WrittenJob::read(written).map_err(bad)?;
        if job.prompt.trim().is_empty() {
            return Err(bad("its prompt is empty".into()));
        }
        // An agent brings its own harness.
        let harness = job.harness.as_ref().or(file.harness.as_ref().filter(|_| job.agent.is_none()));
        let harness = harness
            .map(|id| signet.harnesses.named(id))
            .transpose()
            .map_err(|error| bad(error.to_string()))?;
        Ok(Job {
            schedule: job.schedule.check().map_err(bad)?,
            harness: harness.map(|connector| connector.id()),
            project: job.project.map(|folder| signet.host.resolve(folder, signet.workspace.root())),
            time_limit: job
                .timeout_seconds
                .map_or(TIME_LIMIT, |seconds| Duration::from_secs(seconds.get().into())),
            enabled: job.enabled,
            prompt: job.prompt,
            agent: job.agent,
            key,
            name,
        })
    };
    Ok(file.jobs.iter().zip(1..).map(read).collect())
}
