//! `signet store`.

use std::path::PathBuf;

use signet_core::Signet;
use signet_harness::text::counted;
use signet_store::recovery::{self, Contents, Copies, Repaired, Replaced, Restore};

use super::recall::check_trust;
use crate::failure::Outcome;
use crate::output;

/// Back up, restore or repair the store
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet store backup ~/signet-backup.db
  signet store restore ~/signet-backup.db
  signet store repair")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write all memories, sessions and agents to one file; this is safe while harnesses run
    Backup { file: PathBuf },
    /// Make a backup the store, and keep the store that it replaces
    Restore {
        file: PathBuf,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Rebuild a damaged or deleted store from all that can be read, and keep the damaged file
    Repair {
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        check_trust(signet)?;
        let resolve = |file| signet.host.resolve(file, &signet.host.cwd);
        match self.command {
            Command::Backup { file } => {
                let path = resolve(file);
                let contents = recovery::back_up(&signet.store, &path)?;
                if self.json {
                    return output::json(&contents);
                }
                output::line(format_args!("Saved {} to `{}`.", described(contents), signet.host.show(&path)))
            }
            Command::Restore { file, yes } => {
                let restore = Restore::prepare(&signet.store, &resolve(file))?;
                if !yes {
                    output::say(format_args!(
                        "This backup holds {}, and would take the place of the store.",
                        described(restore.contents)
                    ));
                    output::require_consent("Replace the store?")?;
                }
                let replaced = restore.finish(&signet.store)?;
                if self.json {
                    return output::json(&replaced);
                }
                output::line(format_args!("Restored {}.", described(replaced.contents)))?;
                report_replacement(signet, &replaced)
            }
            Command::Repair { yes } => {
                let Some(damage) = recovery::diagnose(&signet.store)? else {
                    output::say("The store is sound, so nothing was changed.");
                    return if self.json { output::json(&()) } else { Ok(()) };
                };
                output::warn(damage);
                if !yes {
                    output::require_consent("Replace it with a new one, made of all that can be read?")?;
                }
                let repaired = recovery::repair(&signet.store)?;
                if self.json { output::json(&repaired) } else { report_repair(signet, &repaired) }
            }
        }
    }
}

fn described(Contents { memories, sessions, turns }: Contents) -> String {
    format!(
        "{} and {} with {}",
        self::memories(memories),
        counted(sessions as usize, "session", "sessions"),
        self::turns(turns)
    )
}

fn memories(count: u32) -> String {
    counted(count as usize, "memory", "memories")
}

fn turns(count: u32) -> String {
    counted(count as usize, "turn", "turns")
}

fn report_repair(signet: &Signet, repaired: &Repaired) -> Outcome {
    let mut lines = vec![format!("Recovered {}.", described(repaired.replaced.contents))];
    if repaired.memories_from_copies > 0 {
        let count = memories(repaired.memories_from_copies);
        lines.push(format!("The daily snapshot and `MEMORY.md` gave {count}, which may lack later changes."));
    }
    if repaired.turns_from_transcripts > 0 {
        lines
            .push(format!("The transcripts in `sessions/` gave {}.", turns(repaired.turns_from_transcripts)));
    }
    match &repaired.lost {
        Some(lost) => {
            lines.push(format!("Lost: {} and {}.", memories(lost.memories), turns(lost.turns)));
            if !repaired.damaged_tables.is_empty() {
                lines.push(format!(
                    "Tables that could not be read whole: {}.",
                    repaired.damaged_tables.join(", ")
                ));
            }
        }
        None => lines.push("Lost: all else that the store held.".into()),
    }
    output::line(lines.join("\n"))?;
    report_replacement(signet, &repaired.replaced)
}

fn report_replacement(signet: &Signet, replaced: &Replaced) -> Outcome {
    if replaced.removed_again > 0 {
        output::line(format_args!(
            "Left out {} that you have since forgotten or erased.",
            replaced.removed_again
        ))?;
    }
    if let Some(kept) = &replaced.kept {
        output::line(format_args!("The store as it was is in `{}`.", signet.host.show(kept)))?;
    }
    report_copies(signet, &replaced.copies)
}

fn report_copies(signet: &Signet, copies: &Copies) -> Outcome {
    if let Some(path) = &copies.snapshot {
        output::line(format_args!(
            "The daily snapshot as it was is in `{}`, which `signet memory import` reads.",
            signet.host.show(path)
        ))?;
    }
    if let Some(path) = &copies.memory_file {
        output::line(format_args!("`MEMORY.md` as it was is in `{}`.", signet.host.show(path)))?;
    }
    if let Some(folder) = copies.transcripts.first().and_then(|path| path.parent()) {
        output::line(format_args!(
            "Saved {} with turns that the store now lacks in `{}`.",
            counted(copies.transcripts.len(), "transcript", "transcripts"),
            signet.host.show(folder)
        ))?;
    }
    Ok(())
}
