//! `signet session`.

mod import;

use import::Import;
use serde::Serialize;
use signet_core::agents::Resumption;
use signet_core::{Signet, capture};
use signet_harness::text;
use signet_store::erasure::forget_session;
use signet_store::sessions::{self, Expansion, Session, Turn};
use signet_store::{Page, View};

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
                let sessions = sessions::list(&signet.store, view, Page { offset, limit })?;
                if self.json { output::json(&sessions) } else { list(signet, &sessions) }
            }
            Command::Show { id } => {
                let shown = Shown::of(signet, view, &id)?;
                if self.json { output::json(&shown) } else { output::line(text::inert(&shown.text(signet))) }
            }
            Command::Resume { id, print } => resume(signet, &sessions::get(&signet.store, view, &id)?, print),
            Command::Import(_) => Ok(()),
            Command::Forget { id } => {
                // In another project, it may have yet to be taken in. Some other session's fault must not stop this.
                let _ = capture::catch_up_everywhere(signet);
                let own_id =
                    sessions::get(&signet.store, view, &id).map_or(id.as_str().into(), |session| session.id);
                let remains = forget_session(&signet.store, view, &id)?;
                erasure::report_on_sync(signet, Some(&own_id))?;
                if self.json {
                    erasure::report_as_json(&id, &remains)
                } else {
                    erasure::report(&signet.host, &id, &remains)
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

fn list(signet: &Signet, sessions: &[Session]) -> Outcome {
    if sessions.is_empty() {
        output::say("No session has been captured here. `--all-projects` lists the others.");
        return Ok(());
    }
    let row = |it: &Session| {
        [
            it.id.to_string(),
            signet.host.clock.show_time(it.ended),
            it.harness.clone(),
            it.turns.to_string(),
            match &it.title {
                Some(title) => text::inert(&text::one_line(title, 100)),
                None => text::inert(&text::one_line(&it.digest(100), 130)),
            },
        ]
    };
    output::table(
        ["ID", "LAST ACTIVE", "HARNESS", "TURNS", "SUMMARY"],
        &sessions.iter().map(row).collect::<Vec<_>>(),
    )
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
