//! One non-interactive turn, as Signet asks for it and as a harness is started for it.

use std::ffi::OsString;

#[derive(Debug, Clone)]
pub struct Run {
    /// Letters and digits that name this run, and again each time it is resumed. Hooks find the run's
    /// role, agent and project by it: in `SIGNET_RUN`, or else in [`Session::ticket`](super::Session::ticket).
    pub ticket: String,
    pub model: Option<String>,
    pub resume: Option<Resume>,
}

#[derive(Debug, Clone)]
pub struct Resume {
    /// The harness's id of the session to continue.
    pub session: String,
}

/// The arguments after [`Connector::command`](super::Connector::command). They widen no permission.
#[derive(Debug, Clone)]
pub struct Spawn {
    pub args: Vec<OsString>,
    pub input: Input,
}

/// How the message reaches the harness.
#[derive(Debug, Clone, Copy)]
pub enum Input {
    Stdin,
    /// In a private file, whose path follows this prefix in the last argument.
    File(&'static str),
    /// After this prefix in the last argument.
    Argument(&'static str),
}
