//! `signet forget`, which is also `signet memory forget`.

use serde_json::json;
use signet_core::{Signet, curation};
use signet_store::memory::{self, Mark, Marked, MemoryError};
use signet_store::{MemoryId, View, sessions};

use super::recall::Reach;
use crate::failure::{Failure, Outcome};
use crate::{erasure, output};

/// Take memories out of all recall, until they are restored
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet forget 3f9a1c27be 81d0c44a02
  signet forget 3f9a1c27be --purge")]
pub struct Args {
    #[command(flatten)]
    forget: Forget,
    #[command(flatten)]
    reach: Reach,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Forget {
    /// The memories, all of which are forgotten or none
    #[arg(required = true, value_name = "ID")]
    ids: Vec<MemoryId>,
    /// Erase them and their history for good
    #[arg(long)]
    purge: bool,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        self.forget.run(signet, &self.reach, self.json)
    }
}

impl Forget {
    pub fn run(self, signet: &Signet, reach: &Reach, as_json: bool) -> Outcome {
        let (view, ids) = (&reach.view(signet)?, self.ids.as_slice());
        ids.iter().try_for_each(|id| refuse_what_is_no_memory(signet, view, id))?;
        if self.purge {
            let erased = curation::purge(signet, view, ids)?;
            return match ids {
                [id] if as_json => erasure::report_as_json(json!({"id": id}), &erased),
                _ if as_json => erasure::report_as_json(json!({"ids": ids}), &erased),
                _ => erasure::report(signet, &erased),
            };
        }
        let (forgotten, _) = curation::mark(signet, view, ids, Mark::Forgotten)?;
        if as_json {
            return output::json_of_each(&forgotten.memories);
        }
        report_marked(&forgotten, "was forgotten already", |ids| {
            let them = if ids.len() == 1 { "it" } else { "them" };
            let (listed, arguments) = (ids.join(", "), ids.join(" ") + reach.as_argument());
            format!("Forgot {listed}. `signet memory restore {arguments}` brings {them} back.")
        })
    }
}

/// Prints a line for each memory that needed no change, and then one for all those that changed.
pub(super) fn report_marked(
    marked: &Marked,
    why_unchanged: &str,
    done: impl Fn(&[&str]) -> String,
) -> Outcome {
    for memory in marked.memories.iter().filter(|memory| !marked.changed.contains(&memory.id)) {
        output::line(format_args!("{} {why_unchanged}.", memory.id))?;
    }
    let changed: Vec<&str> = marked.changed.iter().map(|id| &**id).collect();
    if changed.is_empty() { Ok(()) } else { output::line(done(&changed)) }
}

/// Names the right command for a session's id, and for words.
fn refuse_what_is_no_memory(signet: &Signet, view: &View, id: &MemoryId) -> Outcome {
    if !matches!(memory::get(&signet.store, view, id), Err(MemoryError::NotFound(_))) {
        return Ok(());
    }
    if let Ok(session) = sessions::get(&signet.store, view, id) {
        let hint = format!("`signet session forget {}` erases it for good", session.id);
        return Err(Failure::new(format!("`{id}` is a session, not a memory"), hint));
    }
    let is_words =
        id.contains(' ') || id.chars().all(char::is_alphabetic) && id.chars().any(|c| !c.is_ascii_hexdigit());
    if is_words && !signet.store.was_erased(id)? {
        let hint = "memories are forgotten by their ids, which `signet recall WORDS` finds";
        return Err(Failure::new(MemoryError::NotFound(id.clone()).to_string(), hint));
    }
    Ok(())
}
