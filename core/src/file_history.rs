//! Which sessions changed a file.

use std::path::Path;

use signet_store::search::{self, Query};
use signet_store::sessions::{self, FileChange};
use signet_store::{Caller, StoreError};

use crate::signet::Signet;

/// The sessions that changed `file`, as the caller names it, the latest first. Those that speak of the query's words lead.
pub fn changes_to(
    signet: &Signet,
    caller: &Caller,
    file: &Path,
    query: &Query,
) -> Result<Vec<FileChange>, StoreError> {
    let finder = signet.projects();
    // The top of the project has an empty path, in which there are no words to look for.
    let in_project = finder.path_in_project(file, &caller.cwd).filter(|path| !path.as_os_str().is_empty());
    let mut changes = Vec::new();
    // A path from the top of the project is understood in any of its folders.
    for path in in_project.as_deref().into_iter().chain([file]) {
        if changes.is_empty() {
            changes = sessions::changes_to(&signet.store, &query.view, &query.filter, path)?;
        }
    }
    if !query.text.is_empty() {
        const CONSIDERED: usize = 200;
        let wider =
            Query { view: query.view.clone(), filter: query.filter.clone(), limit: CONSIDERED, ..*query };
        let hits = search::search(&signet.store, &wider, None)?;
        changes.sort_by_key(|change| hits.iter().position(|hit| hit.id == *change.id).unwrap_or(usize::MAX));
    }
    changes.truncate(query.limit);
    Ok(changes)
}
