//! Commands that people expect to find where they are not.

use signet_core::Signet;

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Misplaced {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Misplaced {
    /// Fails, and gives the line that was meant. `does` says what the right command does.
    pub fn belong_to(self, signet: &Signet, command: &str, does: &str) -> Outcome {
        let words = ["signet", command].into_iter().chain(self.words.iter().map(String::as_str));
        let line = signet.host.system.command_line(&Vec::from_iter(words));
        Err(Failure::new(
            format!("there is no such command, but `signet {command}` {does}"),
            format!("run `{line}`"),
        ))
    }
}
