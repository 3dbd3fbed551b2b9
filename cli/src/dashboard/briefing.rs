//! The data of the Briefing and Editor views.

use serde::{Deserialize, Serialize};
use signet_core::briefing::{self, Briefing, Editable, Loaded, Row};
use signet_core::workspace::skills;
use signet_core::{Signet, agents};

use crate::audience::Audience;
use crate::failure::Outcome;

#[derive(Serialize)]
pub struct Overview {
    harnesses: Vec<Harness>,
    agents: Vec<String>,
    skills: Vec<String>,
    project: String,
}

#[derive(Serialize)]
struct Harness {
    id: &'static str,
    title: &'static str,
}

#[derive(Deserialize)]
pub struct Source {
    source: Editable,
}

#[derive(Deserialize)]
pub struct Draft {
    source: Editable,
    text: String,
    #[serde(default)]
    version: String,
}

#[derive(Deserialize)]
pub struct PreviewOf {
    #[serde(default)]
    audience: Audience,
    draft: Option<Draft>,
}

#[derive(Serialize)]
pub struct Preview {
    sections: Vec<Section>,
    rows: Vec<Row>,
    total: Row,
    faults: Vec<String>,
}

#[derive(Serialize)]
struct Section {
    name: String,
    text: String,
}

/// A broken store must not hide the views that say so.
pub fn overview(signet: &Signet) -> Outcome<Overview> {
    Ok(Overview {
        harnesses: signet.harnesses.iter().map(|it| Harness { id: it.id(), title: it.title() }).collect(),
        agents: agents::list(&signet.store).unwrap_or_default().into_iter().map(|agent| agent.name).collect(),
        skills: skills::installed(&signet.workspace)?,
        project: signet.host.show(&signet.host.cwd),
    })
}

pub fn prompt(signet: &Signet, audience: Audience) -> Outcome<Briefing> {
    Ok(briefing::inspect(signet, &audience.caller(signet)?))
}

pub fn preview(mut signet: Signet, of: PreviewOf) -> Outcome<Preview> {
    if let Some(Draft { source, text, .. }) = of.draft {
        signet = source.drafted(&signet, &text)?;
    }
    let briefing = prompt(&signet, of.audience)?;
    let (rows, total, faults) = (briefing.rows(), briefing.total(), briefing.messages());
    let parts = briefing.assembly.sections.into_iter();
    let sections = parts.map(|part| Section { name: part.about.name.clone(), text: part.text }).collect();
    Ok(Preview { sections, rows, total, faults })
}

pub fn load(signet: &Signet, Source { source }: Source) -> Outcome<Loaded> {
    Ok(source.load(signet)?)
}

pub fn save(signet: &Signet, Draft { source, text, version }: Draft) -> Outcome<Loaded> {
    source.save(signet, &text, &version)?;
    Ok(source.load(signet)?)
}
