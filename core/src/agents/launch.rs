//! From a message for a harness to the command that delivers it.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

use signet_harness::hint::Hint;
use signet_harness::{Connector, Harness, Input, Resume, Role, Run, files, text};
use signet_store::{Caller, SessionId, StoreError, live, runs};
use tempfile::NamedTempFile;

use super::{Agent, history};
use crate::harnesses::UnknownHarness;
use crate::signet::Signet;
use crate::{callers, install, versions};

pub const MESSAGE_LIMIT: usize = 4 << 20;

/// A request to a harness for one non-interactive turn.
pub struct Invocation {
    connector: &'static dyn Connector,
    caller: Caller,
    message: String,
    resumes: bool,
    is_job: bool,
    arguments: Vec<OsString>,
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
    #[error("`{harness}` cannot be opened on a hand-off: {why}")]
    TakesNoHandOff { harness: &'static str, why: &'static str },
    #[error("Signet is bypassed, so no hand-off would arrive")]
    Bypassed,
    #[error("session {session} cannot be resumed: {why}")]
    CannotResume { session: SessionId, why: String },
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
            Self::TakesNoHandOff { harness, .. } => {
                format!("`signet run {harness} \"Carry on\"` runs one turn with the recent conversation")
            }
            Self::Bypassed => "unset `SIGNET_BYPASS`".into(),
            Self::CannotResume { session, .. } => {
                format!("`signet continue HARNESS {session}` starts a new session on its work")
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
            is_job: false,
            arguments: Vec::new(),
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

    /// A heartbeat's run, which is none of the user's own sessions.
    pub fn for_job(self) -> Self {
        Self { is_job: true, ..self }
    }

    pub fn passing_on(self, arguments: Vec<OsString>) -> Self {
        Self { arguments, ..self }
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
        let program = connected_program(signet, connector)?;
        let run = self.run(signet)?;
        let spawn = connector.spawn(&run, host);
        let mut launch = Launch { command: Command::new(program), stdin: String::new(), message_file: None };
        launch.command.args(spawn.args);
        set_surroundings(signet, &self.caller, &run.ticket, &mut launch.command);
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
        let ticket = format!("{}{}", if self.is_job { runs::JOB_TICKET } else { "" }, text::random_hex(12)?);
        let version = versions::if_it_matters(&signet.host, self.connector);
        let mut run = Run {
            ticket,
            version,
            model: self.caller.model.clone(),
            resume: None,
            arguments: self.arguments.clone(),
        };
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
}

pub(super) fn program(signet: &Signet, connector: &dyn Connector) -> Result<PathBuf, RunError> {
    let Harness { command, install_command, .. } = *connector.harness();
    signet.host.which(command).ok_or(RunError::NoHarness { command, install: install_command })
}

pub(super) fn connected_program(signet: &Signet, connector: &dyn Connector) -> Result<PathBuf, RunError> {
    let program = program(signet, connector)?;
    if install::installed_executable(&signet.host, &signet.workspace, connector).is_none() {
        return Err(RunError::NotConnected(connector.id()));
    }
    Ok(program)
}

pub(super) fn set_surroundings(signet: &Signet, caller: &Caller, ticket: &str, command: &mut Command) {
    let Caller { cwd, role, agent, .. } = caller;
    command.current_dir(cwd).env("PWD", cwd).env("SIGNET_PATH", signet.workspace.root());
    command.env(callers::TICKET_VARIABLE, ticket).env("SIGNET_ROLE", role.name());
    command.envs(agent.iter().map(|agent| ("SIGNET_AGENT_ID", agent)));
    command.envs(signet.layers.profile.iter().map(|profile| ("SIGNET_PROFILE", profile)));
}
