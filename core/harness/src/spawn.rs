//! Starting a harness: for one non-interactive turn, or with its own interface.

use std::ffi::OsString;

#[derive(Debug, Clone)]
pub struct Run {
    /// Letters and digits that name this run, and again each time it is resumed. Hooks find the run's
    /// role, agent and project by it: in `SIGNET_RUN`, or else in [`SessionInfo::ticket`](crate::SessionInfo::ticket).
    pub ticket: String,
    pub model: Option<String>,
    pub resume: Option<Resume>,
    /// The harness's, if it has several lines of [`Versions`](crate::Versions) and tells which.
    pub version: Option<String>,
    /// What the user gave after `--`.
    pub arguments: Vec<OsString>,
}

impl Run {
    /// The harness's id of the session to continue.
    pub fn resumed_session(&self) -> Option<&str> {
        self.resume.as_ref().map(|resume| resume.session.as_str())
    }
}

#[derive(Debug, Clone)]
pub struct Resume {
    /// The harness's id of the session to continue.
    pub session: String,
}

/// The arguments after [`Harness::command`](crate::Harness::command). They widen no permission.
#[derive(Debug, Clone)]
pub struct Spawn {
    pub args: Vec<OsString>,
    pub input: Input,
}

impl Spawn {
    /// `args`, with the message on standard input.
    pub fn new(args: &[&str]) -> Self {
        Self { args: args.iter().map(OsString::from).collect(), input: Input::Stdin }
    }

    /// Adds the user's own arguments.
    pub fn with(mut self, arguments: &[OsString]) -> Self {
        self.args.extend_from_slice(arguments);
        self
    }

    pub fn flag(mut self, flag: Option<&str>) -> Self {
        self.args.extend(flag.map(OsString::from));
        self
    }

    /// Adds `flag` and its value, if there is one.
    pub fn option(mut self, flag: &str, value: Option<&str>) -> Self {
        self.args.extend(value.into_iter().flat_map(|value| [flag.into(), value.into()]));
        self
    }
}

/// How the message reaches the harness.
#[derive(Debug, Clone, Copy)]
pub enum Input {
    Stdin,
    /// In a private file, whose path follows this prefix in the last argument.
    File(&'static str),
}

/// What a harness's own interface is opened on.
#[derive(Debug, Clone, Copy)]
pub enum Opening<'a> {
    /// A new session, which starts with a short, fixed `message`. The rest is as in [`Run`].
    New { message: &'a str, ticket: &'a str, version: Option<&'a str> },
    /// The session with this id of the harness's.
    Resume { session: &'a str },
}
