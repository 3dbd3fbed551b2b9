//! From a message for a harness to the command that delivers it.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::Command;

use signet_harness::hint::Hint;
use signet_harness::{Connector, Input, Resume, Role, Run, files, text};
use signet_store::{Caller, StoreError, live, runs};
use tempfile::NamedTempFile;

use super::{Agent, history};
use crate::harnesses::UnknownHarness;
use crate::signet::Signet;
use crate::{callers, install};

pub const MESSAGE_LIMIT: usize = 4 << 20;

/// A request to a harness for one non-interactive turn.
pub struct Invocation {
    connector: &'static dyn Connector,
    caller: Caller,
    message: String,
    resumes: bool,
}

/// A command that is ready to spawn.
pub struct Launch {
    pub command: Command,
    /// All of its standard input.
    pub stdin: String,
    /// Deleted when this is dropped, so keep it until the command has ended.
    pub message_file: Option<NamedTempFile>,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("a {0} cannot start other agents")]
    NotLead(Role),
    #[error("the message is empty")]
    Empty,
    #[error("the message is over the limit of {} MB", MESSAGE_LIMIT >> 20)]
    TooLong,
    #[error("`{command}` is not on `PATH`")]
    NoHarness { command: &'static str, install: &'static str },
    #[error("Signet is not installed in `{0}`")]
    NotConnected(&'static str),
    #[error("there is no session of {0} to resume in this project")]
    NothingToResume(&'static str),
    #[error(transparent)]
    Harness(#[from] UnknownHarness),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for RunError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::NotLead(_) => "do the task yourself, or with your harness's own subagents".into(),
            Self::Empty => "say what the agent should do".into(),
            Self::TooLong => "put the text into a file, and name that in the message".into(),
            Self::NoHarness { install, .. } => format!("install it with `{install}`"),
            Self::NotConnected(id) => format!("run `signet install {id}`"),
            Self::NothingToResume(_) => {
                "leave out `--resume`, or give the same `--agent` and `--role` as before".into()
            }
            Self::Store(error) => return error.hint(),
            Self::Harness(error) => return error.hint(),
            Self::Io(error) => return error.hint(),
        })
    }
}

impl Invocation {
    /// A new session that knows only `message`. `from` is who asks, and says where.
    pub fn new(from: Caller, connector: &'static dyn Connector, message: String) -> Result<Self, RunError> {
        if from.role != Role::Lead {
            return Err(RunError::NotLead(from.role));
        }
        if message.trim().is_empty() {
            return Err(RunError::Empty);
        }
        if message.len() > MESSAGE_LIMIT {
            return Err(RunError::TooLong);
        }
        Ok(Self {
            connector,
            caller: Caller { harness: Some(connector.id()), ..from },
            message,
            resumes: false,
        })
    }

    /// An agent's model is a name that only its own harness is sure to know.
    pub fn for_agent(mut self, agent: &Agent) -> Self {
        self.caller.agent = Some(agent.name.clone());
        self.caller.model = if agent.harness == self.connector.id() { agent.model.clone() } else { None };
        self
    }

    pub fn in_role(mut self, role: Role) -> Self {
        self.caller.role = role;
        self
    }

    pub fn resuming(self) -> Self {
        Self { resumes: true, ..self }
    }

    /// Puts the project's recent conversation before the message. A guest may not read it.
    pub fn with_history(mut self, signet: &Signet) -> Result<Self, RunError> {
        if self.caller.role != Role::Guest {
            self.message =
                history::before(&signet.store, signet.harnesses, &self.caller.project, &self.message)?;
        }
        Ok(self)
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn launch(mut self, signet: &Signet) -> Result<Launch, RunError> {
        let (host, connector) = (&signet.host, self.connector);
        let no_harness = RunError::NoHarness {
            command: connector.harness().command,
            install: connector.harness().install_command,
        };
        let program = host.which(connector.harness().command).ok_or(no_harness)?;
        if install::installed_executable(&signet.host, &signet.workspace, connector).is_none() {
            return Err(RunError::NotConnected(connector.id()));
        }
        let run = self.run(signet)?;
        let spawn = connector.spawn(&run, host);
        let mut launch = Launch { command: Command::new(program), stdin: String::new(), message_file: None };
        launch.command.args(spawn.args);
        self.set_surroundings(signet, &run, &mut launch.command);
        let session = run.resume.as_ref().map(|resume| resume.session.as_str());
        runs::record(&signet.store, &self.caller, &run.ticket, session)?;

        match spawn.input {
            Input::Stdin => launch.stdin = self.message,
            Input::File(prefix) => {
                let state = signet.workspace.state_dir();
                files::create_ignored_dir(&state)?;
                let mut file =
                    tempfile::Builder::new().prefix("message-").suffix(".md").tempfile_in(state)?;
                file.write_all(self.message.as_bytes())?;
                launch.command.arg(OsString::from_iter([prefix.as_ref(), file.path().as_os_str()]));
                launch.message_file = Some(file);
            }
        }
        Ok(launch)
    }

    /// Resumes the last run like this one, or else the last such session that the user started. Some
    /// harnesses find a session only from the folder in which it began.
    fn run(&mut self, signet: &Signet) -> Result<Run, RunError> {
        let mut run = Run { ticket: text::random_hex(12)?, model: self.caller.model.clone(), resume: None };
        if !self.resumes {
            return Ok(run);
        }
        let (session, cwd) = match runs::last_like(&signet.store, &self.caller)? {
            Some(earlier) => {
                run.ticket = earlier.ticket;
                (earlier.session.unwrap_or_default(), earlier.cwd)
            }
            None => {
                let own = live::last_like(&signet.store, &self.caller)?;
                own.map(|own| (own.session, own.cwd))
                    .ok_or(RunError::NothingToResume(self.connector.title()))?
            }
        };
        if cwd.is_dir() {
            self.caller.cwd = cwd;
        }
        Ok(Run { resume: Some(Resume { session }), ..run })
    }

    fn set_surroundings(&self, signet: &Signet, run: &Run, command: &mut Command) {
        let Caller { cwd, role, agent, .. } = &self.caller;
        command.current_dir(cwd).env("PWD", cwd).env("SIGNET_PATH", signet.workspace.root());
        command.env(callers::TICKET_VARIABLE, &run.ticket).env("SIGNET_ROLE", role.name());
        command.envs(agent.iter().map(|agent| ("SIGNET_AGENT_ID", agent)));
        command.envs(signet.layers.profile.iter().map(|profile| ("SIGNET_PROFILE", profile)));
    }
}
