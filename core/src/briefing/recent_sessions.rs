//! This project's last few sessions.

use super::Request;
use crate::prompt::ProviderError;

pub(super) fn list(_request: &Request) -> Result<String, ProviderError> {
    Ok(String::new())
}
