//! `SOUL.md`, `IDENTITY.md` and `USER.md`.

use std::path::Path;

use super::Request;
use crate::prompt::ProviderError;
use crate::text;
use crate::workspace::IdentityFile;

pub(super) fn text(request: &Request, file: IdentityFile, path: &Path) -> Result<String, ProviderError> {
    let text = request.read_unless_delivered(path)?;
    Ok(text.filter(|text| !file.is_untouched(text)).map(|text| text::normalise(&text)).unwrap_or_default())
}
