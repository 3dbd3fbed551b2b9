//! The commands that open a harness's own interface: on a hand-off, or on a session of its own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use signet_harness::injected::HandOff;
use signet_harness::{Connector, Opening, Relation, Role, text};
use signet_store::sessions::Session;
use signet_store::{Caller, runs};

use super::launch::{self, RunError};
use crate::archive::Reader;
use crate::hand_off;
use crate::signet::Signet;
use crate::versions;

/// Opens `connector` in the caller's folder, on a new session that gets a hand-off from `earlier`.
pub fn continuing(
    signet: &Signet,
    from: Caller,
    connector: &'static dyn Connector,
    earlier: &Session,
    arguments: &[OsString],
) -> Result<Command, RunError> {
    if from.role != Role::Lead {
        return Err(RunError::NotLead(from.role));
    }
    if signet.host.is_bypassed {
        return Err(RunError::Bypassed);
    }
    let (caller, ticket) = (Caller { harness: Some(connector.id()), ..from }, text::random_hex(12)?);
    let version = versions::if_it_matters(&signet.host, connector);
    let opening = Opening::New { message: HandOff::OPENING, ticket: &ticket, version: version.as_deref() };
    let own_arguments = connector
        .open(&opening, &signet.host)
        .map_err(|why| RunError::TakesNoHandOff { harness: connector.id(), why })?;
    let mut command = Command::new(launch::connected_program(signet, connector)?);
    // A flag of the user's that takes any number of values would take the message too, if it came first.
    command.args(own_arguments).args(arguments);
    launch::set_surroundings(signet, &caller, &ticket, &mut command);
    runs::record(&signet.store, &caller, &ticket, None)?;
    hand_off::offer(signet, &caller, &ticket, &earlier.id)?;
    Ok(command)
}

/// Whether the harness can be opened on a hand-off.
pub fn takes_hand_off(signet: &Signet, connector: &dyn Connector) -> bool {
    let opening = Opening::New { message: HandOff::OPENING, ticket: "", version: None };
    connector.open(&opening, &signet.host).is_ok()
}

/// How a session is reopened in its own harness.
pub struct Resumption {
    pub connector: &'static dyn Connector,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
}

impl Resumption {
    pub fn of(signet: &Signet, session: &Session) -> Result<Self, RunError> {
        let cannot = |why: String| RunError::CannotResume { session: session.id.clone(), why };
        let connector = signet
            .harnesses
            .find(&session.harness)
            .ok_or_else(|| cannot(format!("it ran in `{}`, which Signet cannot start", session.harness)))?;
        let history = connector.history(&signet.host, &Reader);
        let Some(past) = history.sessions.into_iter().find(|past| past.key == session.key) else {
            let fault = history.faults.into_iter().next();
            return Err(cannot(
                fault.unwrap_or(format!("{} does not have it on this machine", connector.title())),
            ));
        };
        if past.parent().is_some_and(|(_, relation)| relation == Relation::Subagent) {
            return Err(cannot("it was a subagent's".into()));
        }
        if !past.cwd.is_dir() {
            return Err(cannot(format!("its folder, `{}`, is gone", signet.host.show(&past.cwd))));
        }
        let opening = Opening::Resume { session: past.name.as_deref().unwrap_or(&past.key) };
        let arguments = connector.open(&opening, &signet.host).map_err(|why| cannot(why.into()))?;
        Ok(Self { connector, arguments, folder: past.cwd })
    }

    pub fn command(&self, signet: &Signet) -> Result<Command, RunError> {
        if signet.role() != Role::Lead {
            return Err(RunError::NotLead(signet.role()));
        }
        let mut command = Command::new(launch::program(signet, self.connector)?);
        command.args(&self.arguments).current_dir(&self.folder).env("PWD", &self.folder);
        Ok(command)
    }
}
