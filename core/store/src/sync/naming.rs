//! How a record, and its row here, name a project.

use rusqlite::Connection;

use crate::checkouts;
use crate::error::StoreError;
use crate::ids::ProjectId;
use crate::layout::Layout;
use crate::project::{Identity, Project};

pub(super) fn id_of(project: Option<&Project>) -> ProjectId {
    project.map(|project| project.id.clone()).unwrap_or_default()
}

/// Without its id, which means nothing on another machine.
pub(super) fn identity(
    db: &Connection,
    layout: &Layout,
    project: Option<&Project>,
) -> Result<Option<Identity>, StoreError> {
    let named = |project| Ok(Identity { id: None, ..checkouts::identity(db, layout, project)? });
    project.map(named).transpose()
}
