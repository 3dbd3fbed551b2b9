//! What the views' forms offer to choose from.

use serde::Serialize;
use signet_core::workspace::skills;
use signet_core::{Signet, agents};
use signet_store::{Project, projects};

use crate::failure::Outcome;

#[derive(Serialize)]
pub struct Overview {
    harnesses: Vec<Choice>,
    projects: Vec<Choice>,
    agents: Vec<String>,
    skills: Vec<String>,
    /// Where the dashboard was started.
    folder: String,
    /// The id of that folder's project, unless memories stored there are global.
    project: Option<String>,
}

#[derive(Serialize)]
struct Choice {
    id: String,
    title: String,
}

/// A broken store must not hide the views that say so.
pub fn of(signet: &Signet) -> Outcome<Overview> {
    let harnesses = signet.harnesses.iter().map(|it| Choice { id: it.id().into(), title: it.title().into() });
    let here = signet.caller_here();
    let mut projects = projects::all(&signet.store).unwrap_or_default();
    if !here.remembers_globally && !projects.contains(&here.project) {
        projects.push(here.project.clone());
    }
    Ok(Overview {
        harnesses: harnesses.collect(),
        projects: choices(signet, projects),
        agents: agents::list(&signet.store).unwrap_or_default().into_iter().map(|agent| agent.name).collect(),
        skills: skills::installed(&signet.workspace)?,
        folder: signet.host.show(&signet.host.cwd),
        project: if here.remembers_globally { None } else { Some(here.project.id.short()) },
    })
}

/// In order of folder. Projects that have had the same folder are told apart by their ids.
fn choices(signet: &Signet, mut projects: Vec<Project>) -> Vec<Choice> {
    projects.sort_by(|a, b| a.folder.cmp(&b.folder));
    let mut choices = Vec::new();
    for in_one_folder in projects.chunk_by(|a, b| a.folder == b.folder) {
        for project in in_one_folder {
            let (id, folder) = (project.id.short(), signet.show_project(Some(project)));
            let title = if in_one_folder.len() == 1 { folder } else { format!("{folder} ({id})") };
            choices.push(Choice { id, title });
        }
    }
    choices
}
