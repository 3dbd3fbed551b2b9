//! `signet project`.

use serde_json::json;
use signet_core::curation::{self, Erased, SharedCopy};
use signet_core::projects::{Folder, Overview};
use signet_core::sync::{self, Membership};
use signet_core::{Signet, capture};
use signet_store::checkouts;
use signet_store::erasure::forget_project;
use signet_store::projects::{self, Folders};
use signet_store::sessions::open_turns;
use signet_store::sync::note_project_erasure;

use super::recall::check_trust;
use crate::failure::{Failure, Outcome};
use crate::{erasure, output};

/// List, merge and erase projects
#[derive(clap::Args)]
#[command(after_help = "A project is named by a folder, present or gone, or by its id.

Examples:
  signet project list
  signet project merge ~/notes/old-name ~/notes/new-name
  signet project forget ~/code/client")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show each project with its folders, and how much it holds
    List,
    /// Give one project's memories, sessions and folders to another
    Merge {
        /// The project that ends
        from: String,
        /// The project that stays
        into: String,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Erase a project's memories and sessions for good
    Forget {
        /// The project to erase
        project: String,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        check_trust(signet)?;
        let finder = signet.projects();
        match self.command {
            Command::List => {
                let overviews = finder.overviews()?;
                if self.json { output::json(&overviews) } else { list(signet, &overviews) }
            }
            Command::Merge { from, into, yes } => {
                let (from, into) = (finder.named(&from)?, finder.named(&into)?);
                let (from_name, into_name) = (name(signet, &from), name(signet, &into));
                if from.project == into.project {
                    let unchanged = format!("Both are the project {into_name} already.");
                    return if self.json { output::json(&into) } else { output::line(unchanged) };
                }
                let moved = from.contents.describe();
                curation::merge_warning(signet, &from, &into)?.into_iter().for_each(output::warn);
                if !yes {
                    output::say(format_args!("{from_name} holds {moved}. A merge cannot be undone."));
                    output::require_consent(&format!("Make it part of {into_name}?"))?;
                }
                projects::merge(&signet.store, &from.project, &into.project)?;
                if self.json {
                    return output::json(&finder.named(&into.id)?);
                }
                output::line(format_args!("Merged {from_name}, with {moved}, into {into_name}."))
            }
            Command::Forget { project, yes } => {
                let overview = finder.named(&project)?;
                let name = name(signet, &overview);
                let behind = capture::sessions_behind(signet, &overview.project)?;
                if behind.is_empty() && checkouts::of_project(&signet.store, &overview.project.id)?.is_empty()
                {
                    return Err(Failure::new(
                        format!("nothing is stored for {name}"),
                        "`signet project list` shows the projects",
                    ));
                }
                let folders: Vec<_> = overview.folders.iter().map(|folder| shown(signet, folder)).collect();
                output::say(format_args!(
                    "This erases {}, from {}.",
                    overview.contents.describe(),
                    folders.join(", ")
                ));
                let membership = Membership::of(signet)?;
                let folders =
                    if curation::is_excluded(signet, &overview)? { Folders::Keep } else { Folders::Forget };
                if membership.is_some() {
                    output::say(match folders {
                        Folders::Forget => "This machine syncs, so the project is erased on every machine.",
                        Folders::Keep => {
                            "This machine syncs, so those that it shared before the exclusion are erased on every machine."
                        }
                    });
                }
                if !yes {
                    output::require_consent("Erase them for good?")?;
                }
                for session in behind {
                    session.erase(&signet.store)?;
                    open_turns::close(&signet.store.layout, &session.id())?;
                }
                // Nothing of an excluded project is in the shared folder, not even its name.
                if let (Some(membership), Folders::Forget) = (&membership, folders) {
                    note_project_erasure(
                        &signet.store,
                        &overview.project,
                        &sync::folder(signet, membership)?.machine,
                    )?;
                }
                let remains = forget_project(&signet.store, &overview.project, folders)?;
                let shared_copy = SharedCopy::remove(signet, &[])?;
                let erased = Erased { what: format!("the project {name}"), remains, shared_copy };
                if self.json {
                    erasure::report_as_json(json!({"id": overview.id}), &erased)
                } else {
                    erasure::report(signet, &erased)
                }
            }
        }
    }
}

/// A hook cannot speak to the user, so the next command says what it did.
pub fn announce_joins(signet: &Signet) {
    for (clone, project) in checkouts::take_joins(&signet.store).unwrap_or_default() {
        output::say(format_args!(
            "The clone `{}` joined the project `{}`, and shares its memories and sessions.",
            signet.host.show(&clone),
            signet.host.show(&project.folder)
        ));
    }
}

fn list(signet: &Signet, overviews: &[Overview]) -> Outcome {
    if overviews.is_empty() {
        output::say("There are no projects yet. A folder becomes one when a session runs in it.");
        return Ok(());
    }
    let mut rows = Vec::new();
    for Overview { id, folders, repository, contents, .. } in overviews {
        let mut first = Some([
            id.clone(),
            contents.memories.to_string(),
            contents.sessions.to_string(),
            repository.origin.clone().unwrap_or_default(),
        ]);
        for folder in folders {
            let [id, memories, sessions, origin] = first.take().unwrap_or_default();
            rows.push([id, memories, sessions, shown(signet, folder), origin]);
        }
    }
    output::table(["ID", "MEMORIES", "SESSIONS", "FOLDERS", "ORIGIN"], &rows)
}

fn shown(signet: &Signet, folder: &Folder) -> String {
    let remark = match folder {
        Folder { present: false, .. } => " (gone)",
        Folder { joined: true, .. } => " (joined)",
        _ => "",
    };
    format!("{}{remark}", signet.host.show(&folder.path))
}

fn name(signet: &Signet, overview: &Overview) -> String {
    format!("`{}`", signet.host.show(&overview.project.folder))
}
