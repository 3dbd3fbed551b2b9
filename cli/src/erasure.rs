//! Telling the user how far an erasure reached.

use serde_json::{Value, json};
use signet_core::Signet;
use signet_core::curation::{Erased, SharedCopy};
use signet_store::erasure::Remains;

use crate::failure::Outcome;
use crate::output;

/// Fails if a copy that should have gone is left.
pub fn report(signet: &Signet, erased: &Erased) -> Outcome {
    output::line(erased.lines(&signet.host).join("\n"))?;
    report_on_sync(&erased.shared_copy);
    Ok(erased.check()?)
}

/// The same, adding to an object that names what was erased.
pub fn report_as_json(mut object: Value, erased: &Erased) -> Outcome {
    if !erased.remains.is_empty() {
        object["remains"] = json!(erased.remains);
    }
    output::json(&object)?;
    report_on_sync(&erased.shared_copy);
    Ok(erased.check()?)
}

fn report_on_sync(copy: &SharedCopy) {
    match (copy, copy.describe()) {
        (SharedCopy::Stays(_), Some(fault)) => output::warn(fault),
        (_, Some(state)) => output::say(state),
        (_, None) => {}
    }
}

/// For a secret, which is stored whatever became of its earlier copies.
pub fn report_on_secret(signet: &Signet, remains: &Remains) -> Outcome {
    remains.failures.iter().for_each(output::warn);
    for copy in &remains.copies {
        output::warn(format_args!("`{}` still holds the value", signet.host.show(copy)));
    }
    match SharedCopy::remove(signet, &[])? {
        SharedCopy::Removed { .. } => output::say(
            "It is redacted from this machine's files in the shared folder. Put it in each other machine's vault too.",
        ),
        other => report_on_sync(&other),
    }
    Ok(())
}
