//! Finding a layer's file, and telling one that is absent from one that is out of reach.

use std::path::Path;

use signet_harness::files;

use super::reading::Reading;
use super::sources::Sources;

/// What people and their editors call `agent.yaml` by mistake.
const WRONG_NAMES: [&str; 4] = ["agent.yml", "agent.yaml.txt", "Agent.yaml", "AGENT.yaml"];

/// `agent.yaml`, which need not exist.
pub(super) fn read_main(sources: &Sources, path: &Path) -> Reading {
    if let Some(reading) = read(sources, path) {
        return reading;
    }
    for name in WRONG_NAMES {
        let Ok(Some(text)) = files::read_text(&path.with_file_name(name)) else { continue };
        if Reading::of(&text).has_settings() {
            return Reading::unreadable(
                format!("there is no such file; rename `{name}`, which is not read"),
                &text,
            );
        }
    }
    Reading::default()
}

/// A profile or a patch, which must.
pub(super) fn read_chosen(sources: &Sources, path: &Path) -> Reading {
    read(sources, path).unwrap_or_else(|| Reading::unreadable("there is no such file", ""))
}

fn read(sources: &Sources, path: &Path) -> Option<Reading> {
    match sources.drafts.read_text(path) {
        Ok(Some(text)) => Some(Reading::of(&text)),
        Ok(None) => Some(Reading::unreadable(obstacle(sources, path)?, "")),
        Err(error) => Some(Reading::unreadable(error.to_string(), "")),
    }
}

/// Why a file that was not found may exist all the same, as on a disk that is not mounted.
fn obstacle(sources: &Sources, path: &Path) -> Option<String> {
    let nearest = path.ancestors().find(|place| place.symlink_metadata().is_ok())?;
    if nearest.is_dir() {
        return None;
    }
    let shown = sources.host.show(nearest);
    if nearest.exists() {
        return Some(format!("`{shown}` is not a folder"));
    }
    let target = sources.host.show(&files::link_target(nearest));
    Some(format!("`{shown}` is a link to `{target}`, which is not there"))
}
