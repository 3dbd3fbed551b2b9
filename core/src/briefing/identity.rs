//! `SOUL.md`, `IDENTITY.md` and `USER.md`.

use std::path::Path;

use signet_harness::text;

use super::request::Request;
use crate::prompt::ProviderError;
use crate::workspace::IdentityFile;

pub(super) fn written(request: &Request, file: IdentityFile, path: &Path) -> Result<String, ProviderError> {
    let text = request.read_unless_delivered(path)?;
    Ok(text.and_then(|text| file.written(&text)).map(|text| text::normalise(&text)).unwrap_or_default())
}
