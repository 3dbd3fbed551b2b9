//! The data of the view of import and sync, which are the two ways in which things reach the store from elsewhere.

use serde::Serialize;
use signet_core::history::{self, Survey, Unnoted};
use signet_core::sync::{self, Membership, Wait};
use signet_core::{Signet, mirror};
use signet_store::sync::machines;

use crate::failure::{Failure, Outcome};

/// What an import would bring.
#[derive(Serialize)]
pub struct Waiting {
    tallies: Vec<Tally>,
    /// The titles of the harnesses whose own notes are mirrored.
    mirrored: Vec<&'static str>,
    remarks: Vec<String>,
    has_news: bool,
    faults: Vec<String>,
}

#[derive(Serialize)]
struct Tally {
    harness: &'static str,
    folder: String,
    sessions: usize,
    memories: usize,
}

#[derive(Serialize)]
pub struct Report {
    lines: Vec<String>,
    faults: Vec<String>,
}

#[derive(Serialize)]
pub struct SharedFolder {
    path: String,
    carries_sessions: bool,
    machines: Vec<Machine>,
    fault: Option<String>,
}

#[derive(Serialize)]
struct Machine {
    id: String,
    name: String,
    heard: String,
    is_this_one: bool,
}

fn survey_all(signet: &Signet) -> Outcome<Survey> {
    Ok(history::survey(signet, &Vec::from_iter(signet.harnesses.iter()), None, &|_, _| ())?)
}

pub fn survey(signet: &Signet) -> Outcome<Waiting> {
    let survey = survey_all(signet)?;
    let tallies = survey.tallies.iter().map(|((harness, project), tally)| Tally {
        harness,
        folder: signet.show_project(Some(project)),
        sessions: tally.sessions,
        memories: tally.memories,
    });
    Ok(Waiting {
        tallies: tallies.collect(),
        mirrored: mirror::mirrored(signet).map(|connector| connector.title()).collect(),
        remarks: survey.mirror_offers().into_iter().chain(survey.remark_on_unnoted()).collect(),
        has_news: survey.has_news(),
        faults: survey.faults,
    })
}

pub fn import(signet: &Signet) -> Outcome<Report> {
    let survey = survey_all(signet)?;
    let imported = history::import(signet, &survey, Unnoted::Leave, &|_, _| ())?;
    Ok(Report { lines: imported.describe(&survey), faults: imported.faults })
}

/// `None` unless this machine syncs.
pub fn state(signet: &Signet) -> Outcome<Option<SharedFolder>> {
    let Some(membership) = Membership::of(signet)? else { return Ok(None) };
    let own_id = sync::folder(signet, &membership)?.machine;
    let machines = machines(&signet.store)?.into_iter().map(|machine| Machine {
        is_this_one: machine.id == own_id,
        heard: signet.host.clock.show_time(machine.heard),
        id: machine.id,
        name: machine.name,
    });
    Ok(Some(SharedFolder {
        path: signet.host.show(&membership.folder),
        carries_sessions: membership.sessions,
        machines: machines.collect(),
        fault: sync::present_folder(signet, &membership).err().map(|fault| Failure::from(fault).to_string()),
    }))
}

pub fn run(signet: &Signet) -> Outcome<Report> {
    let outcome = sync::run(signet, Wait::ForOthers)?;
    Ok(Report { lines: vec![outcome.describe()], faults: outcome.faults })
}
