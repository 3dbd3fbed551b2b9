//! `signet continue`.

use std::ffi::OsString;

use signet_core::{Signet, agents, capture, hand_off};
use signet_store::{View, sessions};

use super::recall::check_trust;
use crate::failure::{Failure, Outcome};
use crate::{connectors, harness, output};

/// Open a harness on the work of an earlier session, from any harness
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet continue codex                        your last session in this project
  signet continue claude-code s3f9a1c27be4 --print
  signet continue codex -- --model o3")]
pub struct Args {
    #[arg(help = connectors::listed())]
    harness: String,
    /// Signet's id, or the harness's [default: your last one here]
    session: Option<String>,
    /// Print the hand-off, and start nothing
    #[arg(long)]
    print: bool,
    /// Passed on to the harness
    #[arg(last = true, value_name = "HARNESS_ARGUMENTS")]
    arguments: Vec<OsString>,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        check_trust(signet)?;
        let (connector, caller) = (signet.harnesses.named(&self.harness)?, signet.caller_here());
        if let Err(fault) = capture::catch_up_everywhere(signet) {
            output::warn(format_args!("the latest turns may be missing: {fault}"));
        }
        let earlier = match &self.session {
            Some(id) => sessions::get(&signet.store, &View::of(&caller), id).map_err(|error| {
                Failure::new(
                    error.to_string(),
                    "`signet session list` shows this project's; run this in a session's own project",
                )
            })?,
            None => hand_off::last_session(signet, &caller)?.ok_or_else(|| {
                Failure::new(
                    "there is no session of yours to continue in this project",
                    "`signet session import` brings in earlier ones",
                )
            })?,
        };
        if self.print {
            return output::line(hand_off::compose(signet, &earlier)?);
        }
        let command = agents::continuing(signet, caller, connector, &earlier, &self.arguments)?;
        output::say(format_args!("Continuing session {} in {}.", earlier.id, connector.title()));
        harness::hand_over_to(command)
    }
}
