//! Offering an import of the harnesses' history, which `install` and `session import` both do.

use jiff::Timestamp;
use signet_core::Signet;
use signet_core::history::{self, Survey, SurveyError, Tally, Unnoted};
use signet_harness::Connector;
use signet_harness::text;

use crate::failure::Outcome;
use crate::output;

pub const QUESTION: &str = "Import this history, with secrets redacted?";

pub fn survey(
    signet: &Signet,
    connectors: &[&'static dyn Connector],
    since: Option<Timestamp>,
) -> Result<Survey, SurveyError> {
    let survey =
        output::with_progress("Reading", |progress| history::survey(signet, connectors, since, progress))?;
    survey.faults.iter().for_each(output::warn);
    Ok(survey)
}

/// If the import `is_agreed` already, mirroring is not offered, since the import will say that it has begun.
pub fn show(signet: &Signet, survey: &Survey, is_agreed: bool) -> Outcome {
    let mut rows = Vec::new();
    for ((harness, project), Tally { sessions, memories }) in &survey.tallies {
        let folder = text::one_line(&signet.host.show(&project.folder), usize::MAX);
        let remark = if signet.projects().without_saving().project_in(&project.folder) == *project {
            ""
        } else {
            " (an earlier repository)"
        };
        rows.push([
            harness.to_string(),
            format!("{folder}{remark}"),
            sessions.to_string(),
            memories.to_string(),
        ]);
    }
    if !rows.is_empty() {
        output::table(["HARNESS", "PROJECT", "SESSIONS", "MEMORIES"], &rows)?;
    }
    survey.remark_on_unnoted().iter().for_each(output::say);
    if !is_agreed {
        survey.mirror_offers().iter().for_each(output::say);
    }
    Ok(())
}

pub fn import(signet: &Signet, survey: &Survey, unnoted: Unnoted) -> Outcome {
    let imported =
        output::with_progress("Importing", |progress| history::import(signet, survey, unnoted, progress))?;
    imported.faults.iter().for_each(output::warn);
    imported.describe(survey).iter().for_each(output::say);
    Ok(())
}
