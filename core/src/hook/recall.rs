//! The memories that a prompt calls for.

use crate::store::StoreError;
use crate::{Caller, Signet};

pub(super) struct Notes {
    pub text: String,
    pub ids: Vec<String>,
}

/// `held` are the ids of the memories that the model's context has already.
pub(super) fn for_prompt(
    _signet: &Signet,
    _caller: &Caller,
    _prompt: &str,
    _held: &[String],
) -> Result<Option<Notes>, StoreError> {
    Ok(None)
}
