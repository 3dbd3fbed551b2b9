//! The project's recent conversation, with which a new run starts.

use crate::store::StoreError;
use crate::{Caller, Signet};

pub(super) fn before(_signet: &Signet, _caller: &Caller, message: &str) -> Result<String, StoreError> {
    Ok(message.into())
}
