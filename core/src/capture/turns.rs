//! Handing a turn to the store, or keeping it off the record.

use std::path::Path;
use std::time::Duration;

use signet_harness::{Connector, Entry, Role, SessionInfo, Transcript};
use signet_store::sessions::open_turns::{self, OpenTurn};
use signet_store::sessions::{self, Consent, Expiry, Header, Notes, Occasion, Source, queue};
use signet_store::{Caller, Project, SessionId, StoreError, live};

use super::excluded;
use super::work::{self, Places};
use crate::callers;
use crate::signet::Signet;

/// What one hook has no time for is left to the next, and to the tool server.
const TIME_FOR_EXPIRY: Duration = Duration::from_millis(200);

/// What became of the turns that were handed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    /// They were stored, queued, or skipped for good.
    Settled,
    /// The settings or the store cannot be read, or the project is not known yet.
    Waiting,
}

/// One session's capture.
pub(crate) struct Capture<'a> {
    signet: &'a Signet,
    /// As it was when the session started.
    caller: Caller,
    /// Where it is now.
    cwd: &'a Path,
    harness: &'static str,
    /// The harness's id for the session.
    key: &'a str,
    id: SessionId,
    consent: Consent,
}

impl<'a> Capture<'a> {
    /// `None` for a session that is never captured, and so needs no notes either.
    pub fn of(signet: &'a Signet, caller: &'a Caller) -> Option<Self> {
        let (harness, key) = caller.harness.zip(caller.session.as_deref())?;
        let at_start = callers::at_start(signet, caller);
        let consent = match caller.role {
            Role::Flush => return None,
            Role::Guest => Consent::Refused,
            Role::Lead | Role::Worker if signet.host.is_bypassed => Consent::Refused,
            Role::Lead | Role::Worker => match consent_in(signet, &caller.cwd, &caller.project) {
                Consent::Given if at_start.project != caller.project => {
                    consent_in(signet, &at_start.cwd, &at_start.project)
                }
                consent => consent,
            },
        };
        Some(Self {
            signet,
            caller: at_start,
            cwd: &caller.cwd,
            harness,
            key,
            id: SessionId::of(harness, key),
            consent,
        })
    }

    /// Noted before the turn, since one that fails fires no later hook.
    pub fn note_prompt(&self, text: &str, session: &SessionInfo) -> Result<(), StoreError> {
        let Signet { store, host, .. } = self.signet;
        if self.is_refused() {
            open_turns::close(&store.layout, &self.id)?;
        }
        self.notes()?.note_prompt(text, host.clock.now(), self.consent.clone())?;
        // A worker's transcript needs its parent, which only its own hooks know.
        if let Some(transcript) = &session.transcript
            && !self.is_refused()
            && self.caller.role == Role::Lead
        {
            let turn = OpenTurn {
                session: self.header(),
                id: session.turn.clone(),
                transcript: host.resolve(transcript, &host.cwd),
                since: host.clock.now(),
            };
            open_turns::open(&store.layout, &turn)?;
        }
        Ok(())
    }

    pub fn is_refused(&self) -> bool {
        self.consent == Consent::Refused
    }

    /// Takes the transcript at the end of a turn. If that fails, the turn stays open, to be caught up with.
    pub fn end_turn(
        &self,
        connector: &dyn Connector,
        transcript: Transcript,
        turn: Option<&str>,
    ) -> Result<Fate, StoreError> {
        let Signet { store, host, .. } = self.signet;
        let fate = self.take(connector, transcript)?;
        if fate == Fate::Settled {
            open_turns::end(&store.layout, &self.id, turn, host.clock.now())?;
        }
        Ok(fate)
    }

    /// Noted at the start, since a subagent may end when its parent is back on the record.
    pub fn note_subagent_start(&self, parent: &SessionId) -> Result<(), StoreError> {
        Ok(self.notes()?.note_subagent_start(parent, self.consent.clone())?)
    }

    /// A guest has joined a session that the owner may speak in too.
    pub fn note_guest(&self) -> Result<(), StoreError> {
        Ok(self.notes()?.note_gap()?)
    }

    pub fn take(&self, connector: &dyn Connector, transcript: Transcript) -> Result<Fate, StoreError> {
        let (signet, store) = (self.signet, &self.signet.store);
        let places = Places::new(signet, &self.caller.cwd);
        let (parse, place) = (|line: &str| connector.read_record(line), |file: &str| places.of(file));
        let source = self.source(&parse, &place);
        let transcript = work::with_branch(signet, transcript, self.cwd);
        let mut notes = self.notes()?;
        let consent = if notes.started_off_record() { &Consent::Refused } else { &self.consent };
        match consent {
            Consent::Unknown(_) => return Ok(Fate::Waiting),
            Consent::Refused => {
                sessions::skip(store, source, &transcript)?;
                if !signet.host.is_bypassed {
                    Expiry::now(store, signet.config().capture.keep_days)?
                        .map_or(Ok(()), |expiry| expiry.run(TIME_FOR_EXPIRY))?;
                }
            }
            Consent::Given => {
                let reader = excluded::Reader::new(signet, connector, self.cwd);
                let source = Source { parse: &|line| reader.entries(line), ..source };
                let stored = self.store(source, transcript.clone(), &mut notes);
                if reader.has_met_excluded_folder() {
                    self.notes()?.note_gap()?;
                }
                match (stored, transcript) {
                    (Ok(Some(expiry)), _) => {
                        expiry.protect(&self.id)?;
                        expiry.run(TIME_FOR_EXPIRY)?;
                    }
                    (Ok(None), _) => {}
                    // There is no file to read again, and the harness may be about to exit.
                    (Err(error), Transcript::Entries(entries)) => {
                        queue::add(store, self.header(), entries, &error)?
                    }
                    (Err(error), Transcript::File { .. }) => return Err(error),
                }
            }
        }
        Ok(Fate::Settled)
    }

    /// Stores what the session has in the queue, or drops it if the settings have come to refuse it.
    pub fn take_queued(&self) -> Result<(), StoreError> {
        let store = &self.signet.store;
        match self.consent {
            Consent::Unknown(_) => Ok(()),
            Consent::Refused => Ok(queue::discard(&store.layout, &self.id)?),
            Consent::Given => {
                let places = Places::new(self.signet, &self.caller.cwd);
                let place = |file: &str| places.of(file);
                let source = self.source(&|_| Vec::new(), &place);
                let expiry = self.store(source, Transcript::Entries(Vec::new()), &mut self.notes()?)?;
                expiry.map_or(Ok(()), |expiry| expiry.protect(&self.id))
            }
        }
    }

    /// Stores the transcript after what the session has in the queue, and gives the expiry that is due.
    fn store(
        &self,
        source: Source,
        transcript: Transcript,
        notes: &mut Notes,
    ) -> Result<Option<Expiry<'a>>, StoreError> {
        let (store, caller) = (&self.signet.store, &self.caller);
        // The first release knew of guests by this row alone.
        if live::has_had_guests(store, caller)? {
            notes.note_gap()?;
        }
        let expiry = Expiry::now(store, self.signet.config().capture.keep_days)?;
        queue::flush(store, caller, source)?;
        sessions::capture(store, caller, source, transcript)?;
        Ok(expiry)
    }

    fn source<'s>(
        &'s self,
        parse: &'s dyn Fn(&str) -> Vec<Entry>,
        place: &'s dyn Fn(&str) -> Option<String>,
    ) -> Source<'s> {
        Source { harness: self.harness, key: self.key, parse, place, occasion: Occasion::Live }
    }

    fn header(&self) -> Header {
        Header {
            harness: self.harness.into(),
            key: self.key.into(),
            cwd: self.cwd.into(),
            project: self.caller.project.id.clone(),
            agent: self.caller.agent.clone(),
        }
    }

    fn notes(&self) -> Result<Notes<'a>, StoreError> {
        let mut notes = Notes::read(&self.signet.store.layout, &self.id)?;
        notes.decide(|folder| consent_for_folder(self.signet, folder))?;
        Ok(notes)
    }
}

/// Applies the settings to the turns that wait for them, in whichever session.
pub(crate) fn decide_waiting(signet: &Signet) -> Result<(), StoreError> {
    Ok(Notes::decide_all(&signet.store.layout, |folder| consent_for_folder(signet, folder))?)
}

fn consent_for_folder(signet: &Signet, folder: &Path) -> Consent {
    consent_in(signet, folder, &signet.projects().project_in(folder))
}

fn consent_in(signet: &Signet, folder: &Path, project: &Project) -> Consent {
    let capture = &signet.config().capture;
    if capture.is_off {
        return Consent::Refused;
    }
    match signet.excludes(folder, project) {
        Ok(true) => Consent::Refused,
        Ok(false) if !capture.in_doubt => Consent::Given,
        Ok(false) | Err(_) => Consent::Unknown(folder.into()),
    }
}
