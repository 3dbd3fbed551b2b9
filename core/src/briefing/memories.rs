//! Memories, and `MEMORY.md`.

use super::Request;
use crate::prompt::ProviderError;

pub(super) fn best(_request: &Request) -> Result<String, ProviderError> {
    Ok(String::new())
}

pub(super) fn hand_written(_request: &Request) -> Result<String, ProviderError> {
    Ok(String::new())
}
