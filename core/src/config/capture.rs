//! Whether conversations are captured, and for how long they are kept.

use std::path::PathBuf;

#[derive(Debug)]
pub struct Capture {
    /// False as well while in doubt.
    pub enabled: bool,
    /// A setting may have been lost to a mistake, and it could be an exclusion.
    pub in_doubt: bool,
    /// The strongest setting that could be read says `enabled: false`, whatever else is in doubt.
    pub is_off: bool,
    /// Whether a harness's own memory is mirrored, once the user has agreed to an import.
    pub mirror: bool,
    pub exclude: Vec<PathBuf>,
    /// With none, transcripts are kept for ever. There is none while in doubt.
    pub keep_days: Option<u32>,
}
