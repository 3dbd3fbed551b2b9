//! `signet sync`.

use std::path::PathBuf;

use signet_core::Signet;
use signet_core::sync::{self, Membership, SyncError, Wait};
use signet_harness::files;
use signet_store::sync::{Channel, take_arrived_pins};

use super::recall::check_trust;
use crate::failure::Outcome;
use crate::output;

/// Keep one memory on all your machines, through a folder that something else carries
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet sync ~/Dropbox/signet --sessions    join, on each machine
  signet sync                                at once; tool servers do it by themselves
  signet sync --stop")]
pub struct Args {
    /// The folder to join
    folder: Option<PathBuf>,
    /// Carry captured sessions too
    #[arg(long)]
    sessions: bool,
    /// Leave the folder; its files stay
    #[arg(long, conflicts_with_all = ["folder", "sessions"])]
    stop: bool,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        check_trust(signet)?;
        let before = Membership::of(signet)?;
        if self.stop {
            let before = before.ok_or(SyncError::NotJoined)?;
            sync::leave(signet)?;
            output::say("This machine no longer syncs. Its memories stay.");
            return say_what_is_left(signet, &before);
        }
        if self.folder.is_some() || self.sessions {
            let named =
                self.folder.map(|folder| files::canonical(&signet.host.resolve(folder, &signet.host.cwd)));
            let folder = named.or(before.clone().map(|before| before.folder)).ok_or(SyncError::NotJoined)?;
            let membership = Membership { folder, sessions: self.sessions };
            sync::join(signet, &membership)?;
            if before.as_ref() != Some(&membership) {
                say_what_travels(signet, &membership);
            }
            if let Some(before) = &before
                && before.folder != membership.folder
            {
                say_what_is_left(signet, before)?;
            }
        }
        let outcome = sync::run(signet, Wait::ForOthers)?;
        outcome.faults.iter().for_each(|fault| output::warn(format_args!("{fault}; it was passed over")));
        output::line(outcome.describe())
    }
}

fn say_what_travels(signet: &Signet, membership: &Membership) {
    let sessions = if membership.sessions {
        "and your captured sessions"
    } else {
        "but no sessions without `--sessions`"
    };
    output::say(format_args!(
        "Signet writes your memories, private ones too, with their history, and your agents into `{}`, {sessions}. \
         They are not encrypted there. The vault and excluded projects stay here.",
        signet.host.show(&membership.folder),
    ));
}

fn say_what_is_left(signet: &Signet, former: &Membership) -> Outcome {
    let folder = sync::folder(signet, former)?;
    output::say(format_args!(
        "This machine's files stay in `{}`, and keep whatever you erase from now on.",
        signet.host.show(&folder.path_of(&folder.machine))
    ));
    Ok(())
}

/// A pin is an instruction, so the user hears of one that another machine made.
pub fn announce_pins(signet: &Signet) {
    for pin in take_arrived_pins(&signet.store, Channel::Terminal).unwrap_or_default() {
        output::say(format_args!(
            "A pin has arrived from another machine: {}",
            super::review::line(signet, &pin)
        ));
    }
}
