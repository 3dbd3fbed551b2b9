//! `signet remember`.

use serde::Serialize;
use signet_core::curation::{self, Remembered};
use signet_core::{Signet, callers};
use signet_store::memory::{self, Memory, Placement};
use signet_store::{MemoryId, View};

use super::recall::check_trust;
use super::review;
use super::run::text_or_stdin;
use crate::failure::Outcome;
use crate::output;

/// Store a memory for this project, or in the home folder for every project
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet remember \"Releases are cut from main on Tuesdays\" --tags release
  signet remember --global --critical \"Never push to main\"
  signet remember \"Releases are cut on Thursdays\" --supersedes 3f9a1c27be")]
pub struct Remember {
    /// `-` reads it from stdin. It may start with `critical:` and `[tag,tag]:`
    text: String,
    /// Keep it for every project
    #[arg(long, short)]
    global: bool,
    /// Separated by commas
    #[arg(long, short)]
    tags: Vec<String>,
    /// From 0 to 1 [default: 0.7]
    #[arg(long, short, value_name = "N")]
    importance: Option<f64>,
    /// Pin it: it leads every briefing, and no tool can change it
    #[arg(long)]
    critical: bool,
    /// Such as decision or preference [default: fact]
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Forget this memory in the same step. The new one takes its scope and its pin
    #[arg(long, value_name = "ID")]
    supersedes: Option<MemoryId>,
    /// Who says so
    #[arg(long, short, default_value = "user")]
    who: String,
    /// Print the memory as JSON
    #[arg(long)]
    json: bool,
}

impl Remember {
    pub fn run(mut self, signet: &Signet) -> Outcome {
        let text = text_or_stdin(self.text)?;
        let critical = text.trim_start().strip_prefix("critical:");
        let content = critical.unwrap_or(&text).trim_start();
        let tagged = content
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("]: "))
            .filter(|(tags, _)| !tags.contains([']', '\n']));
        self.tags.extend(tagged.map(|(tags, _)| tags.to_owned()));
        check_trust(signet)?;
        let caller = signet.caller_here();
        let usual = callers::new_memory(signet, &caller, tagged.map_or(content, |(_, rest)| rest).into());
        let new = Memory {
            kind: self.kind.unwrap_or_default(),
            tags: self.tags,
            importance: self.importance.unwrap_or(usual.importance),
            pinned: self.critical || critical.is_some(),
            who: self.who,
            project: if self.global { None } else { usual.project.clone() },
            ..usual
        };
        let placement = if self.global { Placement::Chosen } else { Placement::Inherited };
        let view = &View::of(&caller);
        let was_gone =
            |old| memory::get(&signet.store, view, old).is_ok_and(|old| old.forgotten_at.is_some());
        let outcome = match &self.supersedes {
            Some(old) if was_gone(old) => format!(" {old} had been forgotten or replaced before."),
            Some(old) => format!(" It replaces {old}."),
            None => String::new(),
        };
        let superseded = self.supersedes.as_ref().map(|old| (old, placement));
        let Remembered { memory: kept, is_new, close, warnings } =
            curation::remember(signet, view, new, superseded)?;
        output::warnings(&warnings);
        if self.json {
            return output::json(&Answer { kept, close });
        }
        let verb = if is_new { "Remembered" } else { "Already remembered" };
        let place = kept
            .project
            .as_ref()
            .map_or("every project".into(), |it| format!("the project `{}`", signet.host.show(&it.folder)));
        let outcome = if self.supersedes.as_ref() == Some(&kept.id) { "" } else { &outcome };
        output::line(format_args!("{verb} as {}, for {place}.{outcome}", kept.id))?;
        for other in &close {
            output::line(format_args!("Close to {}", review::line(signet, other)))?;
        }
        if !close.is_empty() {
            output::hint("if one of those no longer holds, `signet memory forget ID` takes it away");
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    kept: Memory,
    close: Vec<Memory>,
}
