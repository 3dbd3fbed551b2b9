//! `signet status`, and a bare `signet`: how things stand, and the next step.

use signet_core::recall::Recall;
use signet_core::sync::{self, Membership};
use signet_core::{Signet, install};
use signet_store::index::queue;

use crate::failure::Outcome;
use crate::output;

pub fn run(signet: &Signet) -> Outcome {
    let connected: Vec<_> = signet.connected().iter().map(|connector| connector.title()).collect();
    let found = install::found(&signet.host, &signet.workspace, signet.harnesses);
    let waiting: Vec<_> =
        found.iter().filter(|it| !connected.contains(&it.title())).map(|it| it.id()).collect();
    let stored = queue::coverage(&signet.store, None);
    let next = if stored.is_err() || signet.config().check().is_err() {
        "`signet doctor` says what is wrong".into()
    } else if !waiting.is_empty() {
        format!("`signet install` connects {}", waiting.join(", "))
    } else if connected.is_empty() {
        "no harness was found; `signet install HARNESS` connects one all the same".into()
    } else {
        "`signet prompt` shows the briefing, and `signet dashboard` edits it".to_owned()
    };
    let method = Recall::of(signet).method();
    let mut synced = String::new();
    if let Some(membership) = Membership::of(signet)? {
        synced = format!("sync       {}\n", signet.host.show(&membership.folder));
        for machine in sync::machine_lines(signet, &membership).unwrap_or_default() {
            synced += &format!("           {machine}\n");
        }
    }
    output::line(format_args!(
        "Signet {}\nworkspace  {}\nconnected  {}\nmemories   {}\n{synced}\nNext: {next}. `signet --help` lists the commands.",
        env!("CARGO_PKG_VERSION"),
        signet.host.show(signet.workspace.root()),
        if connected.is_empty() { "none".into() } else { connected.join(", ") },
        stored.map_or("unreadable".into(), |stored| format!("{}, found by {method}", stored.memories)),
    ))
}
