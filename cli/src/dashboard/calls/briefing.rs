//! The data of the Briefing and Editor views.

use serde::{Deserialize, Serialize};
use signet_core::Signet;
use signet_core::briefing::{self, Briefing, Editable, Loaded, Row};

use crate::audience::Audience;
use crate::failure::Outcome;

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
    /// Why there is no text.
    blank: Option<String>,
    /// Why sessions would not get all of the draft.
    shortfalls: Vec<String>,
}

#[derive(Serialize)]
pub struct Saved {
    #[serde(flatten)]
    loaded: Loaded,
    shortfalls: Vec<String>,
}

#[derive(Serialize)]
struct Section {
    name: String,
    text: String,
}

pub fn prompt(signet: &Signet, audience: Audience) -> Outcome<Briefing> {
    Ok(briefing::inspect(signet, &audience.caller(signet)?))
}

pub fn preview(mut signet: Signet, PreviewOf { audience, draft }: PreviewOf) -> Outcome<Preview> {
    if let Some(Draft { source, text, .. }) = &draft {
        signet = source.drafted(&signet, text)?;
    }
    let briefing = prompt(&signet, audience)?;
    let (mut faults, mut shortfalls) = (briefing.messages(), Vec::new());
    if let Some(Draft { source, text, .. }) = &draft {
        let mut hidden_faults = source.faults(&signet, text);
        hidden_faults.retain(|fault| !faults.contains(fault));
        faults.extend(hidden_faults);
        shortfalls = source.shortfalls(&signet, &briefing);
    }
    let (rows, total, blank) = (briefing.rows(), briefing.total(), briefing.why_blank());
    let parts = briefing.assembly.sections.into_iter();
    let sections = parts.map(|part| Section { name: part.about.name.clone(), text: part.text }).collect();
    Ok(Preview { sections, rows, total, faults, blank, shortfalls })
}

pub fn load(signet: &Signet, Source { source }: Source) -> Outcome<Loaded> {
    Ok(source.load(signet)?)
}

pub fn save(signet: &Signet, Draft { source, text, version }: Draft) -> Outcome<Saved> {
    let shortfalls = source.save(signet, &text, &version)?;
    Ok(Saved { loaded: source.load(signet)?, shortfalls })
}
