//! The data of the Projects view.

use serde::{Deserialize, Serialize};
use signet_core::projects::Overview;
use signet_core::{Signet, curation};
use signet_store::projects::{self, Contents};

use crate::failure::{Failure, Outcome};

#[derive(Serialize)]
pub struct ProjectRow {
    id: String,
    folder: String,
    folders: Vec<Folder>,
    origin: Option<String>,
    #[serde(flatten)]
    contents: Contents,
    is_excluded: bool,
}

#[derive(Serialize)]
struct Folder {
    path: String,
    present: bool,
    joined: bool,
}

#[derive(Deserialize)]
pub struct Merge {
    from: String,
    into: String,
}

pub fn list(signet: &Signet) -> Outcome<Vec<ProjectRow>> {
    let mut rows = Vec::new();
    for overview in signet.projects().overviews()? {
        let folders = overview.folders.iter().map(|folder| Folder {
            path: signet.host.show(&folder.path),
            present: folder.present,
            joined: folder.joined,
        });
        rows.push(ProjectRow {
            folder: signet.show_project(Some(&overview.project)),
            folders: folders.collect(),
            is_excluded: curation::is_excluded(signet, &overview)?,
            id: overview.id,
            origin: overview.repository.origin,
            contents: overview.contents,
        });
    }
    Ok(rows)
}

pub fn merge_warning(signet: &Signet, merge: Merge) -> Outcome<Option<&'static str>> {
    let (from, into) = merge.projects(signet)?;
    Ok(curation::merge_warning(signet, &from, &into)?)
}

/// Gives what was moved, in words.
pub fn merge(signet: &Signet, merge: Merge) -> Outcome<String> {
    let (from, into) = merge.projects(signet)?;
    projects::merge(&signet.store, &from.project, &into.project)?;
    Ok(from.contents.describe())
}

impl Merge {
    fn projects(&self, signet: &Signet) -> Outcome<(Overview, Overview)> {
        // An exclusion may be among the settings that cannot be read.
        signet.config().check()?;
        let finder = signet.projects();
        let (from, into) = (finder.named(&self.from)?, finder.named(&self.into)?);
        if from.project == into.project {
            return Err(Failure::new("those are one project already", "choose another"));
        }
        Ok((from, into))
    }
}
