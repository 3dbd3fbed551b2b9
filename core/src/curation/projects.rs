//! What the user should know before merging or erasing a project.

use signet_store::StoreError;

use crate::projects::Overview;
use crate::signet::Signet;

pub fn is_excluded(signet: &Signet, overview: &Overview) -> Result<bool, StoreError> {
    signet.excludes(&overview.project.folder, &overview.project)
}

pub fn merge_warning(
    signet: &Signet,
    from: &Overview,
    into: &Overview,
) -> Result<Option<&'static str>, StoreError> {
    if is_excluded(signet, from)? == is_excluded(signet, into)? {
        return Ok(None);
    }
    Ok(Some("`capture.exclude` covers one of the two, and will cover both"))
}
