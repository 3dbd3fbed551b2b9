//! The briefing for a session that began before install, where resuming it fires no start hook.

use serde_json::Value;
use signet_harness::{Connector, Reading, Route};
use signet_store::{Caller, live};

use super::{brief, journal};
use crate::signet::Signet;

/// Empty unless the session is known to lack its briefing.
pub(super) fn deliver(
    signet: &Signet,
    connector: &dyn Connector,
    caller: &Caller,
    payload: &Value,
    route: Route,
    faults: &mut Vec<String>,
) -> String {
    // The store answers quickly, but it forgets old sessions and may have been locked. The history has the last word.
    let is_frozen = matches!(live::frozen_briefing(&signet.store, caller), Ok(Some(_)));
    if is_frozen || !connector.lacks_briefing(payload) {
        return String::new();
    }
    let (rebuild, reading) = (false, Reading::default());
    let text = brief::deliver(signet, connector, caller, rebuild, route, reading, faults);
    journal::note_delivery(&signet.workspace, &signet.host.clock, connector.id(), route.name);
    text
}
