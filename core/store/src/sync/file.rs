//! One file of records: a line that names the format, and then a line for each. Its name holds a hash of those
//! lines, which tells a whole file from a half-copied one, and one that is known from one that is new.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use signet_harness::files;

pub(super) const FORMAT: u32 = 1;
pub(super) const LARGEST: u64 = 256 << 20;
const HASH_WIDTH: usize = 16;

#[derive(Deserialize)]
struct Heading {
    signet_sync: u32,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("is half copied or damaged")]
    NotWhole,
    #[error("is from a newer release of Signet")]
    Newer,
    #[error("is over the limit of {} MB", LARGEST >> 20)]
    TooLarge,
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
}

/// Its name and its text.
pub(super) fn compose(part: &str, records: &[String]) -> (String, String) {
    let text = format!("{{\"signet_sync\":{FORMAT}}}\n{}\n", records.join("\n"));
    (format!("{part}.{}.jsonl", hash(&text)), text)
}

/// The part that a file of ours is named after. A carrier's copies and drafts have other names.
pub(super) fn part_in(name: &str) -> Option<&str> {
    let (part, hash) = name.strip_suffix(".jsonl")?.split_once('.')?;
    let is_hash = hash.len() == HASH_WIDTH && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hash && !part.is_empty() { Some(part) } else { None }
}

/// The lines of its records.
pub(super) fn read(path: &Path) -> Result<Vec<String>, Flaw> {
    if fs_err::metadata(path)?.len() > LARGEST {
        return Err(Flaw::TooLarge);
    }
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(LARGEST).read_to_end(&mut bytes)?;
    // Git may have changed its line ends.
    let text = signet_harness::text::decode(&bytes).ok_or(Flaw::NotWhole)?;
    let mut lines = text.lines();
    let heading: Heading =
        serde_json::from_str(lines.next().unwrap_or_default()).map_err(|_| Flaw::NotWhole)?;
    if heading.signet_sync > FORMAT {
        return Err(Flaw::Newer);
    }
    if !path.to_string_lossy().ends_with(&format!(".{}.jsonl", hash(&text))) {
        return Err(Flaw::NotWhole);
    }
    Ok(lines.map(str::to_owned).collect())
}

fn hash(text: &str) -> String {
    files::sha256(text.as_bytes())[..HASH_WIDTH].into()
}
