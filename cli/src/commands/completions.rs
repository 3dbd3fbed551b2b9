//! `signet completions`.

use crate::failure::Outcome;
use crate::output;

/// Print a completion script for your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet completions bash > ~/.local/share/bash-completion/completions/signet
  signet completions fish > ~/.config/fish/completions/signet.fish")]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, mut command: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "signet", &mut script);
        output::line(String::from_utf8_lossy(&script).trim_end())
    }
}
