//! The store, the embedding model and the vault.

use indexmap::IndexSet;
use signet_harness::hint::Hint;
use signet_harness::text::counted;
use signet_store::index::queue::{self, Coverage};
use signet_store::{StoreError, memory, secrets};

use super::Report;
use super::report::listed;
use crate::recall::{self, Recall};
use crate::signet::Signet;
use crate::{briefing, migrate};

pub(super) fn examine(signet: &Signet, report: &mut Report) {
    let coverage = store(signet, report);
    if coverage.is_some() {
        let pins = pins(signet, report);
        report.attempt("store", pins);
        let projects = projects(signet, report);
        report.attempt("store", projects);
    }
    model(signet, report);
    if coverage.is_some() {
        let vectors = vectors(signet, report);
        report.attempt("model", vectors);
    }
    let names = report.attempt("vault", secrets::names(&signet.store.layout));
    report
        .check("vault", names.map_or("unreadable".into(), |names| counted(names.len(), "secret", "secrets")));
}

fn store(signet: &Signet, report: &mut Report) -> Option<Coverage> {
    let path = signet.host.show(&signet.workspace.layout.store_file());
    let examined = || Ok::<_, StoreError>((signet.store.damage()?, queue::coverage(&signet.store, None)?));
    let repair = "signet store repair";
    let (message, fix) = match examined() {
        Ok((None, coverage)) => {
            report.check(
                "store",
                format!(
                    "{}, {}",
                    counted(coverage.memories as usize, "memory", "memories"),
                    counted(coverage.turns as usize, "captured turn", "captured turns")
                ),
            );
            if let Some(old) = report.attempt("store", migrate::unimported(signet)).flatten() {
                report.note(
                    "store",
                    format!("`{}` has not been imported", signet.host.show(&old)),
                    "signet install",
                );
            }
            return Some(coverage);
        }
        Ok((Some(damage), _)) => (format!("the store is damaged: {damage}"), repair.into()),
        Err(error @ StoreError::TooNew(_)) => (error.to_string(), "upgrade Signet".into()),
        Err(error) if error.is_locked() => {
            (error.to_string(), format!("end the program that holds `{path}` open"))
        }
        Err(error) if error.is_damage() => (error.to_string(), repair.into()),
        Err(error @ StoreError::Vanished(_)) => (error.to_string(), error.hint().unwrap_or_default()),
        Err(error) => {
            (error.to_string(), format!("check that `{path}` can be written to, and that its disk has room"))
        }
    };
    report.check("store", "unreadable");
    report.problem("store", message, fix);
    None
}

/// Each project has its own pins and the global ones, so each is tried.
fn pins(signet: &Signet, report: &mut Report) -> Result<(), StoreError> {
    let folders = memory::projects_with_pins(&signet.store)?.into_iter().map(|project| project.folder);
    let mut left_out = IndexSet::new();
    for folder in folders.chain([signet.host.cwd.clone()]) {
        left_out.extend(briefing::pins_left_out(signet, &signet.caller_in(&folder))?);
    }
    if !left_out.is_empty() {
        let message = format!(
            "the briefing has no room for {}: {}",
            counted(left_out.len(), "pin", "pins"),
            listed(left_out.iter().map(ToString::to_string).collect())
        );
        report.problem("store", message, briefing::ROOM_FOR_PINS);
    }
    Ok(())
}

fn projects(signet: &Signet, report: &mut Report) -> Result<(), StoreError> {
    for gone in signet.projects().overviews()?.iter().filter(|overview| overview.is_gone()) {
        let message = format!(
            "the project `{}` has {} and {}, but its folder is gone, is on another machine, or has become another project",
            signet.host.show(&gone.project.folder),
            counted(gone.contents.memories as usize, "memory", "memories"),
            counted(gone.contents.sessions as usize, "session", "sessions"),
        );
        report.note("store", message, format!("signet project merge {} FOLDER", gone.id));
    }
    Ok(())
}

fn model(signet: &Signet, report: &mut Report) {
    let recall = Recall::of(signet);
    let name = &recall.chosen.name;
    if recall.chosen.is_present() {
        report.attempt("model", recall.load(&recall.chosen));
        return report.check("model", name);
    }
    report.check("model", format!("{name} (missing)"));
    let message = match recall.serving() {
        Ok(Some(earlier)) => format!("search goes by `{}` until `{name}` is there", earlier.model.name()),
        Ok(None) | Err(_) => "there is no embedding model, so search is by keywords only".into(),
    };
    let advice = if recall.chosen.is_download {
        "if you want one, `signet memory reindex` downloads it once you are online"
    } else {
        "signet memory reindex"
    };
    report.note("model", message, advice);
}

fn vectors(signet: &Signet, report: &mut Report) -> Result<(), StoreError> {
    let recall = Recall::of(signet);
    let unembedded = recall.coverage()?.unembedded;
    if recall.chosen.is_present() && unembedded > 0 {
        let message = format!("vectors are missing for {unembedded} of the memories and turns");
        report.note("model", message, "signet memory reindex");
    }
    if let Some(better) = recall::suggested_model(&signet.store, &recall.chosen.name)? {
        report.note(
            "model",
            "most of the store is not in English, which is all that the model knows",
            format!("set `recall.model` to `{better}`, then run `signet memory reindex`"),
        );
    }
    Ok(())
}
