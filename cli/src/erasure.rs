//! Telling the user how far an erasure reached.

use serde_json::json;
use signet_core::Signet;
use signet_core::sync::{self, Membership, Wait};
use signet_harness::host::Host;
use signet_store::erasure::Remains;
use signet_store::sync::machines_holding;

use crate::failure::{Failure, Outcome};
use crate::output;

/// "Erased" is said only when no copy is left. Fails if one that should have gone is.
pub fn report(host: &Host, id: &str, remains: &Remains) -> Outcome {
    if remains.is_empty() {
        return output::line(format_args!("Erased {id}."));
    }
    if remains.already_removed {
        output::line(format_args!(
            "Memory {id} was already removed. Its text is no longer known, so only its id was looked for."
        ))?;
    } else {
        output::line(format_args!("Removed {id} from the store, but copies of its text remain."))?;
    }
    for session in &remains.sessions {
        output::line(format_args!(
            "A captured turn of session {session} holds it: `signet session forget {session} --all-projects`"
        ))?;
    }
    for copy in &remains.copies {
        output::line(format_args!(
            "`{}` holds it: delete that file when you no longer need it",
            host.show(copy)
        ))?;
    }
    check(remains)
}

pub fn report_as_json(id: &str, remains: &Remains) -> Outcome {
    output::json(&if remains.is_empty() {
        json!({"id": id})
    } else {
        json!({"id": id, "remains": remains})
    })?;
    check(remains)
}

/// Takes what was just erased out of this machine's files in the shared folder, and says whose still hold it.
pub fn report_on_sync(signet: &Signet, id: Option<&str>) -> Outcome {
    let Some(membership) = sync_at_once(signet)? else { return Ok(()) };
    let holders = match id {
        Some(id) => machines_holding(&sync::folder(signet, &membership)?, id)?,
        None => vec!["your other machines".into()],
    };
    if holders.is_empty() {
        output::say("It has left the shared folder too.");
    } else {
        output::say(format_args!(
            "It has left this machine's files in the shared folder. It leaves those of {} once each has synced.",
            holders.join(", ")
        ));
    }
    Ok(())
}

/// Gives the membership if this machine's files are now up to date, and warns if they could not be made so.
fn sync_at_once(signet: &Signet) -> Outcome<Option<Membership>> {
    let Some(membership) = Membership::of(signet)? else { return Ok(None) };
    if let Err(fault) = sync::run(signet, Wait::ForOthers) {
        output::warn(format_args!("the shared folder holds it until the next sync: {fault}"));
        return Ok(None);
    }
    Ok(Some(membership))
}

/// For a secret, which is stored whatever became of its earlier copies.
pub fn report_on_secret(signet: &Signet, remains: &Remains) -> Outcome {
    remains.failures.iter().for_each(output::warn);
    for copy in &remains.copies {
        output::warn(format_args!("`{}` still holds the value", signet.host.show(copy)));
    }
    if sync_at_once(signet)?.is_some() {
        output::say(
            "It is redacted from this machine's files in the shared folder. Put it in each other machine's vault too.",
        );
    }
    Ok(())
}

fn check(remains: &Remains) -> Outcome {
    if remains.failures.is_empty() {
        return Ok(());
    }
    Err(Failure::new(remains.failures.join("\n"), "once that is mended, erase it again by Signet's id"))
}
