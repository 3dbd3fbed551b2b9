//! `signet memory review`.

use signet_core::Signet;
use signet_core::recall::Recall;
use signet_harness::text;
use signet_store::memory::{self, Memory};
use signet_store::search::{self, Pair, REVIEWED};
use signet_store::{MemoryId, Page};

use super::recall::Reach;
use crate::failure::Outcome;
use crate::narrowing::Narrowing;
use crate::output;

#[derive(clap::Args)]
pub struct Review {
    #[command(flatten)]
    narrowing: Narrowing,
    /// How many pairs to show
    #[arg(long, short, default_value_t = 20, value_name = "N")]
    limit: usize,
    /// Settle a pair of which both memories hold
    #[arg(long, num_args = 2, value_name = "ID")]
    keep: Vec<MemoryId>,
}

impl Review {
    pub fn run(self, signet: &Signet, reach: &Reach, as_json: bool) -> Outcome {
        let view = &reach.view(signet)?;
        if !self.keep.is_empty() {
            for [first, second] in self.keep.as_chunks().0 {
                search::keep_both(&signet.store, view, [first, second])?;
                output::say(format_args!(
                    "Both {first} and {second} stay, and are no longer listed as a pair."
                ));
            }
            return Ok(());
        }
        let filter = self.narrowing.filter(signet)?;
        let pairs = Recall::of(signet).close_pairs(view, &filter)?;
        let shown = &pairs[..pairs.len().min(self.limit)];
        if memory::list(&signet.store, view, &filter, Page::first(0))?.total > REVIEWED {
            output::say(format_args!(
                "The newest {REVIEWED} memories were compared with the rest. `--until DATE` reaches older ones."
            ));
        }
        if as_json {
            return output::json(&shown);
        }
        if pairs.is_empty() {
            output::say("No two memories here are close.");
            return Ok(());
        }
        let placed =
            |memory: &Memory| line(signet, memory) + &reach.place_of(signet, memory.project.as_ref());
        for Pair { older, newer, .. } in shown {
            output::line(format_args!("older {}\nnewer {}\n", placed(older), placed(newer)))?;
        }
        if shown.len() < pairs.len() {
            output::say(format_args!("{} more: add `--limit {}`.", pairs.len() - shown.len(), pairs.len()));
        }
        output::hint(
            "`signet memory forget ID` drops one that no longer holds, and `signet memory review --keep ID ID` keeps both",
        );
        Ok(())
    }
}

pub fn line(signet: &Signet, memory: &Memory) -> String {
    let mut about = vec![signet.host.clock.show_date(memory.updated_at)];
    for (holds, remark) in
        [(memory.project.is_none(), "global"), (memory.pinned, "pinned"), (memory.mirrored, "mirrored")]
    {
        if holds {
            about.push(remark.into());
        }
    }
    format!("{} ({}): {}", memory.id, about.join(", "), text::one_line(&memory.content, 200))
}
