//! `signet prompt`.

use std::path::PathBuf;

use signet_core::briefing::{self, Briefing, Row};
use signet_core::{Signet, capture};
use signet_harness::Role;

use crate::audience::Audience;
use crate::failure::Outcome;
use crate::output;

/// Print the briefing that a session would get
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet prompt
  signet prompt --harness codex --role worker --explain
  signet prompt --write ~/.gemini/GEMINI.md")]
pub struct Args {
    #[command(flatten)]
    audience: Audience,
    /// Show each section's origin, size and budget, and why one was cut or left out
    #[arg(long, group = "form")]
    explain: bool,
    /// Print the text, sections, contexts and tools as JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Keep a copy in FILE, for a tool with no connector [role: guest]
    #[arg(long, group = "form", value_name = "FILE")]
    write: Option<PathBuf>,
}

impl Args {
    pub fn run(mut self, signet: &Signet) -> Outcome {
        if let Some(path) = self.write {
            self.audience.role.get_or_insert(Role::Guest);
            let path = signet.host.resolve(path, &signet.host.cwd);
            let changed = briefing::write_copy(signet, &self.audience.caller(signet)?, &path)?;
            let path = signet.host.show(&path);
            output::say(if changed {
                format!("Wrote `{path}`.")
            } else {
                format!("`{path}` is up to date.")
            });
            return Ok(());
        }
        let caller = self.audience.caller(signet)?;
        capture::catch_up(signet, &caller);
        let briefing = briefing::inspect(signet, &caller);
        if self.explain {
            explain(&briefing)?;
        }
        briefing.check()?;
        match briefing.text() {
            _ if self.json => output::json(&briefing.report()),
            text if text.is_empty() => {
                briefing.why_blank().into_iter().for_each(output::say);
                Ok(())
            }
            _ if self.explain => Ok(()),
            text => output::line(text),
        }
    }
}

fn explain(briefing: &Briefing) -> Outcome {
    let cells = |order: String, Row { name, origin, characters, tokens, budget, note, .. }| {
        let budget = budget.map(|budget| budget.to_string()).unwrap_or_default();
        [order, name, origin, characters.to_string(), tokens.to_string(), budget, note]
    };
    let mut rows: Vec<_> = briefing.rows().into_iter().map(|row| cells(row.order.to_string(), row)).collect();
    rows.push(cells(String::new(), briefing.total()));
    output::table(["ORDER", "SECTION", "ORIGIN", "CHARS", "~TOKENS", "BUDGET", "NOTE"], &rows)
}
