//! `signet session`.

mod import;

use import::Import;
use serde::Serialize;
use serde_json::json;
use signet_core::agents::Resumption;
use signet_core::{Signet, capture, curation};
use signet_harness::text;
use signet_store::memory::Filter;
use signet_store::sessions::{self, Expansion, Listing, Session, Turn};
use signet_store::{Page, View};

use super::misplaced::Misplaced;
use super::recall::Reach;
use crate::failure::{Failure, Outcome};
use crate::{erasure, harness, output};

/// List, read, import, reopen or erase sessions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet session list --all-projects
  signet session show s3f9a1c27be4
  signet session import --dry-run")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    reach: Reach,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List this project's sessions, the most recently active first
    List {
        /// How many to show
        #[arg(long, short, default_value_t = 50, value_name = "N")]
        limit: u32,
        /// How many to skip
        #[arg(long, default_value_t = 0, value_name = "N")]
        offset: u32,
    },
    /// Print a session's summary, lineage and transcript
    #[command(alias = "get")]
    Show {
        /// Signet's id, or the harness's
        id: String,
    },
    /// Bring in the sessions that the harnesses have kept, in every project
    Import(Import),
    /// Reopen a session in its own harness and folder
    Resume {
        /// Signet's id, or the harness's
        id: String,
        /// Print the command, and start nothing
        #[arg(long)]
        print: bool,
    },
    /// Erase a session and its subagents from the store, the index and the files
    Forget {
        /// Signet's id, or the harness's
        id: String,
    },
    #[command(hide = true)]
    Search(Misplaced),
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        if let Command::Import(import) = self.command {
            if self.json || self.reach.named_project(signet).is_some() {
                return Err(Failure::new(
                    "an import takes neither `--json` nor `--project`",
                    "`--dry-run` shows what it would bring",
                ));
            }
            return import.run(signet);
        }
        capture::catch_up(signet, &self.reach.caller(signet)?);
        let view = &self.reach.view(signet)?;
        match self.command {
            Command::List { limit, offset } => {
                let listing =
                    sessions::list(&signet.store, view, &Filter::default(), Page { offset, limit })?;
                if self.json {
                    output::json(&listing.sessions)
                } else {
                    list(signet, &self.reach, &listing, offset)
                }
            }
            Command::Show { id } => {
                let shown = Shown::of(signet, view, &id)?;
                if self.json { output::json(&shown) } else { output::line(text::inert(&shown.text(signet))) }
            }
            Command::Resume { id, print } => resume(signet, &sessions::get(&signet.store, view, &id)?, print),
            Command::Import(_) => Ok(()),
            Command::Search(words) => {
                words.belong_to(signet, "recall", "searches memories and sessions together")
            }
            Command::Forget { id } => {
                let erased = curation::erase_session(signet, view, &id)?;
                if self.json {
                    erasure::report_as_json(json!({"id": id}), &erased)
                } else {
                    erasure::report(signet, &erased)
                }
            }
        }
    }
}

fn resume(signet: &Signet, session: &Session, print: bool) -> Outcome {
    let resumption = Resumption::of(signet, session)?;
    if !print {
        return harness::hand_over_to(resumption.command(signet)?);
    }
    let mut argv = vec![resumption.connector.harness().command.to_owned()];
    argv.extend(resumption.arguments);
    output::line(signet.host.system.command_line_in(&resumption.folder.to_string_lossy(), &argv))
}

fn list(signet: &Signet, reach: &Reach, listing: &Listing, offset: u32) -> Outcome {
    if listing.total == 0 {
        output::say(if reach.all_projects {
            "No session has been captured yet. `signet session import` brings in earlier ones."
        } else {
            "No session has been captured in this project. `--all-projects` lists those of the others."
        });
        return Ok(());
    }
    let row = |it: &Session| {
        let summary = match &it.title {
            Some(title) => text::one_line(title, 100),
            None => text::one_line(&it.digest(100), 130),
        };
        let (ended, project) =
            (signet.host.clock.show_time(it.ended), signet.show_project(it.project.as_ref()));
        [it.id.to_string(), ended, project, it.harness.clone(), it.turns.to_string(), text::inert(&summary)]
    };
    let rows: Vec<_> = listing.sessions.iter().map(row).collect();
    let heading = ["ID", "LAST ACTIVE", "PROJECT", "HARNESS", "TURNS", "SUMMARY"];
    if reach.all_projects {
        output::table(heading, &rows)?;
    } else {
        output::table(without_project(heading), &Vec::from_iter(rows.into_iter().map(without_project)))?;
    }
    output::say_what_is_left(offset, listing.sessions.len(), listing.total);
    Ok(())
}

fn without_project<T>([id, ended, _, harness, turns, summary]: [T; 6]) -> [T; 5] {
    [id, ended, harness, turns, summary]
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    expansion: Expansion,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    turns: Vec<Turn>,
}

impl Shown {
    fn of(signet: &Signet, view: &View, id: &str) -> Outcome<Self> {
        let session = sessions::get(&signet.store, view, id)?;
        let turns = sessions::turns(&signet.store, &session, Page::first(u32::MAX))?;
        let expansion = sessions::expand(&signet.store, view, &session.id, None)?;
        Ok(Self { expansion, title: session.title, turns })
    }

    fn text(&self, signet: &Signet) -> String {
        let Expansion { node, parents, children, linked_memories, .. } = &self.expansion;
        let (started, ended) =
            (signet.host.clock.show_time(node.earliest_at), signet.host.clock.show_time(node.latest_at));
        let mut lines = vec![
            format!("Session {} in {}, {started} to {ended}", node.id, node.harness),
            node.content.clone(),
        ];
        lines.extend(self.title.iter().map(|title| format!("title: {title}")));
        lines.extend(
            node.tasks
                .iter()
                .map(|task| format!("{} task: {}", if task.is_done { "done" } else { "open" }, task.text)),
        );
        lines.extend(parents.iter().map(|parent| format!("parent: {}", parent.id)));
        lines.extend(children.iter().map(|child| format!("{}: {}", child.kind, child.id)));
        lines
            .extend(linked_memories.iter().map(|memory| format!("memory {}: {}", memory.id, memory.content)));
        for turn in &self.turns {
            let gap = if turn.kind.is_work() { "" } else { "\n" };
            lines.push(format!("{gap}[{}] {}: {}", turn.number, turn.kind.name(), turn.text));
        }
        lines.join("\n")
    }
}
