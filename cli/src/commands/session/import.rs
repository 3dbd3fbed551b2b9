//! `signet session import`.

use signet_core::Signet;
use signet_core::history::Unnoted;
use signet_store::memory::{self, DayBound};

use crate::commands::recall::check_trust;
use crate::failure::Outcome;
use crate::{connectors, history, output};

#[derive(clap::Args)]
pub struct Import {
    #[arg(value_name = "HARNESS", help = format!("{} [default: all]", connectors::listed()))]
    harnesses: Vec<String>,
    /// Only sessions that were active from this date or time on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Count by harness and project, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Import {
    pub fn run(self, signet: &Signet) -> Outcome {
        check_trust(signet)?;
        let all = ["all".into()];
        let connectors =
            signet.harnesses.chosen(if self.harnesses.is_empty() { &all } else { &self.harnesses })?;
        let since = self
            .since
            .map(|since| memory::moment(&signet.host.clock, &since, DayBound::Start))
            .transpose()?;
        let survey = history::survey(signet, &connectors, since)?;
        history::show(signet, &survey, self.yes && !self.dry_run)?;
        if survey.tallies.is_empty() && survey.unnoted_turns == 0 {
            output::say("There is nothing new to import.");
        }
        if self.dry_run {
            output::say("That was a dry run: nothing was written.");
            return Ok(());
        }
        let agrees = self.yes || !survey.has_news() || output::confirm(history::QUESTION)?;
        if !agrees {
            return if survey.tallies.is_empty() { Ok(()) } else { Err(output::lack_of_consent()) };
        }
        let takes_unnoted =
            survey.unnoted_turns > 0 && output::confirm("Import the turns that 0.1.0 missed too?")?;
        history::import(signet, &survey, if takes_unnoted { Unnoted::Import } else { Unnoted::Leave })
    }
}
