//! Putting a mark in the place of secrets.

use std::ops::Range;

pub const MARK: &str = "[REDACTED]";

/// Secrets that overlap get one mark.
pub fn blanked(bytes: &[u8], mut secrets: Vec<Range<usize>>) -> Vec<u8> {
    secrets.sort_by_key(|secret| secret.start);
    let (mut kept, mut from) = (Vec::with_capacity(bytes.len()), 0);
    for secret in secrets {
        if secret.start >= from {
            kept.extend(&bytes[from..secret.start]);
            kept.extend(MARK.bytes());
        }
        from = from.max(secret.end);
    }
    kept.extend(&bytes[from..]);
    kept
}
