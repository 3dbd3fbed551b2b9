//! `signet memory`.

use std::io;
use std::path::{Path, PathBuf};

use signet_core::{Signet, callers, curation};
use signet_harness::text;
use signet_store::memory::{self, Filter, Mark, Memory, Naming, Scope, Update};
use signet_store::{MemoryId, Page, Project, StoreError};

use super::forget::{Forget, report_marked};
use super::misplaced::Misplaced;
use super::recall::Reach;
use super::review::Review;
use super::run::text_or_stdin;
use crate::failure::{Failure, Outcome};
use crate::narrowing::Narrowing;
use crate::{embedding, output};

/// List, change, forget, import and export memories
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet memory list --all-projects
  signet memory edit 3f9a1c27be --content \"Releases are cut on Thursdays\"
  signet memory export > memories.jsonl")]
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
    /// List this project's and the global memories, newest first
    List {
        #[command(flatten)]
        narrowing: Narrowing,
        /// List the forgotten ones instead
        #[arg(long)]
        forgotten: bool,
        /// How many to show
        #[arg(long, short, default_value_t = 50, value_name = "N")]
        limit: u32,
        /// How many to skip
        #[arg(long, default_value_t = 0, value_name = "N")]
        offset: u32,
    },
    /// Show a memory with its history
    #[command(alias = "show")]
    Get { id: MemoryId },
    /// Change a memory; its history is kept
    Edit(Edit),
    /// Take memories out of all recall, until they are restored
    Forget(Forget),
    /// Bring forgotten memories back
    Restore {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<MemoryId>,
    },
    /// List close pairs, of which one may have outdated the other
    Review(Review),
    /// Add the rows of a JSON Lines file, all or none; `-` is stdin
    Import { file: PathBuf },
    /// Print every memory as JSON Lines, or with --project only that project's
    Export,
    /// Download the embedding model if it is missing, and fill in missing vectors
    Reindex {
        /// For the tool server: at low priority, and only while stdin is open
        #[arg(long, hide = true)]
        background: bool,
    },
    #[command(hide = true)]
    Search(Misplaced),
    #[command(hide = true)]
    Add(Misplaced),
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
struct Edit {
    id: MemoryId,
    /// The new text; `-` reads it from stdin
    #[arg(long, group = "change", value_name = "TEXT", allow_hyphen_values = true)]
    content: Option<String>,
    /// The new type
    #[arg(long = "type", group = "change", value_name = "TYPE")]
    kind: Option<String>,
    /// Separated by commas; they replace the old ones
    #[arg(long, group = "change")]
    tags: Option<Vec<String>>,
    /// From 0 to 1
    #[arg(long, group = "change", value_name = "N")]
    importance: Option<f64>,
    /// Lead every briefing with it, and keep tools from changing it
    #[arg(long, group = "change", conflicts_with = "unpin")]
    pin: bool,
    /// Make it an ordinary memory again
    #[arg(long, group = "change")]
    unpin: bool,
    /// Keep it for every project
    #[arg(long, group = "change", conflicts_with = "local")]
    global: bool,
    /// Keep it for this project alone, or for the one that --project names
    #[arg(long, group = "change")]
    local: bool,
    /// Why, for the history
    #[arg(long, default_value = "edited")]
    reason: String,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        let view = &self.reach.view(signet)?;
        let project = self.reach.named_project(signet);
        let report = |memory: Memory, message: String| {
            if self.json { output::json(&memory) } else { output::line(message) }
        };
        if matches!(self.command, Command::Export | Command::Import { .. }) {
            // An export names projects by what is known of their repositories. A damaged store still gives what it can.
            let _ = signet.projects().refresh_all();
        }
        match self.command {
            Command::List { narrowing, forgotten, limit, offset } => {
                let filter = Filter { forgotten, ..narrowing.filter(signet)? };
                let listing = memory::list(&signet.store, view, &filter, Page { offset, limit })?;
                if self.json {
                    output::json(&listing.memories)
                } else {
                    list(signet, &filter, listing, offset)
                }
            }
            Command::Get { id } => {
                let memory = memory::get(&signet.store, view, &id)?;
                let description = describe(signet, &memory);
                report(memory, description)
            }
            Command::Edit(Edit {
                id,
                content,
                kind,
                tags,
                importance,
                pin,
                unpin,
                global,
                local,
                reason,
            }) => {
                let content = content.map(text_or_stdin).transpose()?;
                let pinned = if pin || unpin { Some(pin) } else { None };
                let scope = if global {
                    Some(Scope::Global)
                } else if local {
                    Some(Scope::Project(local_project(signet, &self.reach)?))
                } else {
                    None
                };
                let update = Update { content, kind, tags, importance, pinned, scope, reason };
                let (memory, warnings) = curation::edit(signet, view, &id, update)?;
                output::warnings(&warnings);
                report(memory, format!("Changed {id}."))
            }
            Command::Forget(forget) => forget.run(signet, &self.reach, self.json),
            Command::Restore { ids } => {
                let (restored, warnings) = curation::mark(signet, view, &ids, Mark::Restored)?;
                output::warnings(&warnings);
                if self.json {
                    return output::json_of_each(&restored.memories);
                }
                report_marked(&restored, "is not forgotten", |ids| format!("Restored {}.", ids.join(", ")))
            }
            Command::Search(words) => {
                words.belong_to(signet, "recall", "searches memories and sessions together")
            }
            Command::Add(words) => words.belong_to(signet, "remember", "stores a memory"),
            Command::Review(review) => review.run(signet, &self.reach, self.json),
            Command::Import { file } => {
                let project_of = &|naming: &Naming| match (&naming.identity, naming.folder.as_deref()) {
                    (_, None | Some("")) => Ok(project.clone()),
                    (Some(identity), Some(folder)) if identity.describes(folder) => {
                        signet.projects().project_for(identity).map(Some)
                    }
                    (_, Some(folder)) => Ok(Some(signet.caller_in(Path::new(folder)).project)),
                };
                let imported = match file.as_os_str() == "-" {
                    true => memory::import(&signet.store, io::stdin().lock(), project_of)?,
                    false => memory::import_file(&signet.store, &file, project_of)?,
                };
                if self.json {
                    return output::json(&imported);
                }
                output::line(format_args!(
                    "Imported {}; {} were here already.",
                    imported.added, imported.skipped
                ))
            }
            Command::Export => match memory::export(
                &signet.store,
                project.as_ref(),
                self.reach.agent.as_deref(),
                io::BufWriter::new(io::stdout().lock()),
            ) {
                Err(StoreError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                    Err(Failure::Exit(0))
                }
                exported => Ok(exported?),
            },
            Command::Reindex { background: true } => embedding::in_background(signet),
            Command::Reindex { background: false } => {
                memory::file::regenerate(&signet.store)?;
                let coverage = embedding::reindex(signet)?;
                if self.json {
                    return output::json(&coverage);
                }
                output::line(format_args!(
                    "{} memories and {} turns can be found by meaning.",
                    coverage.memories, coverage.turns
                ))
            }
        }
    }
}

fn local_project(signet: &Signet, reach: &Reach) -> Outcome<Project> {
    let caller = reach.caller(signet)?;
    let message = || format!("`{}` is no project", signet.host.show(&caller.cwd));
    let usual = callers::new_memory(signet, &caller, String::new());
    match usual.project {
        Some(project) if caller.cwd.is_dir() => Ok(project),
        _ => Err(Failure::new(message(), "name a project's folder with `--project`")),
    }
}

fn list(signet: &Signet, filter: &Filter, listing: memory::Listing, offset: u32) -> Outcome {
    if listing.total == 0 {
        output::say(match filter {
            Filter { forgotten: true, .. } => "No forgotten memory matches.",
            _ if *filter == Filter::default() => {
                "There are no memories here yet. `signet remember TEXT` stores one."
            }
            _ => "No memory matches.",
        });
        return Ok(());
    }
    let row = |memory: &Memory| {
        let kind = if memory.pinned { format!("{}, pinned", memory.kind) } else { memory.kind.clone() };
        let date = signet.host.clock.show_date(memory.created_at);
        let project = signet.show_project(memory.project.as_ref());
        [memory.id.to_string(), date, project, kind, text::one_line(&memory.content, 100)]
    };
    output::table(
        ["ID", "DATE", "PROJECT", "TYPE", "CONTENT"],
        &listing.memories.iter().map(row).collect::<Vec<_>>(),
    )?;
    output::say_what_is_left(offset, listing.memories.len(), listing.total);
    Ok(())
}

fn describe(signet: &Signet, memory: &Memory) -> String {
    let time = |at| signet.host.clock.show_time(at);
    let fields = [
        ("id", Some(memory.id.to_string())),
        ("project", Some(signet.show_project(memory.project.as_ref()))),
        ("type", Some(memory.kind.clone())),
        ("tags", if memory.tags.is_empty() { None } else { Some(memory.tags.join(", ")) }),
        ("importance", Some(format!("{}{}", memory.importance, if memory.pinned { ", pinned" } else { "" }))),
        ("stored", Some(format!("{} by {}", time(memory.created_at), memory.who))),
        ("agent", memory.agent.clone()),
        ("session", memory.session.as_ref().map(ToString::to_string)),
        ("forgotten", memory.forgotten_at.map(time)),
    ];
    let fields: String =
        fields.into_iter().filter_map(|(label, value)| Some(format!("{label}: {}\n", value?))).collect();
    let past = |it: &memory::Revision| {
        format!("\n\nUntil {} ({}): {}", time(it.until), it.reason, text::one_line(&it.content, 200))
    };
    text::inert(&format!(
        "{fields}\n{}{}",
        memory.content,
        memory.history.iter().rev().map(past).collect::<String>()
    ))
}
