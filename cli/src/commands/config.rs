//! `signet config`.

use signet_core::{Signet, config};

use crate::failure::Outcome;
use crate::output;

/// Print the merged configuration, with each value's origin
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet config
  signet config --profile work --patch experiment.yaml
  signet config --schema > agent.schema.json")]
pub struct Args {
    /// Print an array of {key, value, origin}
    #[arg(long, group = "form")]
    json: bool,
    /// Print the JSON Schema of agent.yaml
    #[arg(long, group = "form")]
    schema: bool,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        if self.schema {
            return output::line(config::json_schema().trim_end());
        }
        let settings = signet.config().check()?.settings();
        if self.json {
            return output::json(&settings);
        }
        settings
            .iter()
            .try_for_each(|it| output::line(format_args!("{}: {}  # {}", it.key, it.value, it.origin)))
    }
}
