//! `signet memory`.

use std::io;
use std::path::{Path, PathBuf};

use signet_core::recall::Recall;
use signet_core::{Signet, briefing, callers};
use signet_harness::text;
use signet_store::erasure::purge_memory;
use signet_store::memory::{self, Author, Filter, Memory, Naming, Scope, Update};
use signet_store::{MemoryId, Page, Project, StoreError};

use super::recall::{Narrowing, Reach};
use super::review::Review;
use super::run::text_or_stdin;
use crate::failure::{Failure, Outcome};
use crate::{embedding, erasure, output};

pub const REDACTED: &str = "what looked like a secret was redacted; `signet secret put NAME` keeps one";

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
    Get { id: MemoryId },
    /// Change a memory; its history is kept
    Edit(Edit),
    /// Take a memory out of all recall, until it is restored
    Forget {
        id: MemoryId,
        /// Erase it and its history for good
        #[arg(long)]
        purge: bool,
    },
    /// Bring a forgotten memory back
    Restore { id: MemoryId },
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
                if self.json { output::json(&listing.memories) } else { list(signet, listing, offset) }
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
                let given = update.content.clone();
                let memory = memory::edit(&signet.store, view, Author::User, &id, update)?;
                Recall::of(signet).embed_now(&id);
                if given.is_some_and(|given| memory.was_redacted_from(&given)) {
                    output::warn(REDACTED);
                }
                warn_of_pins_left_out(signet, &memory)?;
                report(memory, format!("Changed {id}."))
            }
            Command::Forget { id, purge: true } => {
                let remains = purge_memory(&signet.store, view, &id)?;
                erasure::report_on_sync(signet, Some(&id))?;
                if self.json {
                    erasure::report_as_json(&id, &remains)
                } else {
                    erasure::report(&signet.host, &id, &remains)
                }
            }
            Command::Forget { id, purge: false } => report(
                memory::forget(&signet.store, view, Author::User, &id, "forgotten")?,
                format!("Forgot {id}. `signet memory restore {id}` brings it back."),
            ),
            Command::Restore { id } => {
                let memory = memory::restore(&signet.store, view, &id)?;
                Recall::of(signet).embed_now(&id);
                report(memory, format!("Restored {id}."))
            }
            Command::Review(review) => review.run(signet, view, self.json),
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

/// A new pin may push out an older one as well as not fit itself.
pub fn warn_of_pins_left_out(signet: &Signet, changed: &Memory) -> Outcome {
    if !changed.pinned {
        return Ok(());
    }
    let caller = changed
        .project
        .as_ref()
        .map_or_else(|| signet.caller_here(), |project| signet.caller_in(&project.folder));
    let left_out = briefing::pins_left_out(signet, &caller)?;
    if let Some(first) = left_out.iter().find(|id| **id == changed.id).or(left_out.first()) {
        let others =
            if left_out.len() > 1 { format!(" and {} more", left_out.len() - 1) } else { String::new() };
        output::warn(format_args!("the pin {first}{others} does not fit in the briefing"));
        output::hint(briefing::ROOM_FOR_PINS);
    }
    Ok(())
}

fn list(signet: &Signet, listing: memory::Listing, offset: u32) -> Outcome {
    if listing.total == 0 {
        output::say("There are no such memories here. `signet remember TEXT` stores one.");
        return Ok(());
    }
    let row = |memory: &Memory| {
        let kind = if memory.pinned { format!("{}, pinned", memory.kind) } else { memory.kind.clone() };
        let date = signet.host.clock.show_date(memory.created_at);
        [memory.id.to_string(), date, project(signet, memory), kind, text::one_line(&memory.content, 100)]
    };
    output::table(
        ["ID", "DATE", "PROJECT", "TYPE", "CONTENT"],
        &listing.memories.iter().map(row).collect::<Vec<_>>(),
    )?;
    let shown = offset.saturating_add(listing.memories.len() as u32);
    if shown < listing.total {
        output::say(format_args!("{} more: add `--offset {shown}`.", listing.total - shown));
    }
    Ok(())
}

fn project(signet: &Signet, memory: &Memory) -> String {
    memory.project.as_ref().map_or("global".into(), |project| signet.host.show(&project.folder))
}

fn describe(signet: &Signet, memory: &Memory) -> String {
    let time = |at| signet.host.clock.show_time(at);
    let fields = [
        ("id", Some(memory.id.to_string())),
        ("project", Some(project(signet, memory))),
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
