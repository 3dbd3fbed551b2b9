//! The one list of harnesses, which is the executable's.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::shell;

#[derive(Deserialize)]
struct Report {
    harnesses: Vec<Harness>,
}

#[derive(Deserialize)]
struct Harness {
    id: String,
}

/// The id of each harness that this executable knows.
pub fn known_to(signet: &Path) -> Result<Vec<String>> {
    let home = tempfile::tempdir()?;
    let mut doctor = shell::isolated(signet, home.path());
    doctor.args(["doctor", "--json"]).current_dir(home.path());
    let report: Report = serde_json::from_slice(&doctor.output()?.stdout)
        .context("`signet doctor --json` lists no harnesses")?;
    Ok(report.harnesses.into_iter().map(|harness| harness.id).collect())
}
