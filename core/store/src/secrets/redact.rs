//! Replacing secrets in text, however they are encoded, wrapped or split.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use memchr::memmem;
use signet_harness::text;

use super::mark::blanked;
use super::shapes;
use super::vault::{self, SHORTEST_SECRET};
use crate::layout::Layout;

/// More than any form of the longest secret. Without it, endless white space would be held for ever.
const MOST_HELD: usize = 256 << 10;

/// A way of reading text, under which one spelling stands for many.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// As it is.
    Plain,
    /// Without white space, since encoders wrap their lines and formatters indent them.
    Joined,
    /// Without white space or letter case, for hexadecimal.
    Folded,
    /// With `%XX` decoded and `+` as a space, since URL encoders differ in what they escape.
    Url,
}

impl Reading {
    /// The bytes as read, and where each starts in `bytes`. An escape that is cut short is left unread.
    fn of(self, bytes: &[u8]) -> (Vec<u8>, Vec<Range<usize>>) {
        let (mut read, mut places) = (Vec::with_capacity(bytes.len()), Vec::with_capacity(bytes.len()));
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let mut at = 0;
        while at < bytes.len() {
            let (byte, width) = match (self, &bytes[at..]) {
                (Self::Joined | Self::Folded, [byte, ..]) if byte.is_ascii_whitespace() => (None, 1),
                (Self::Folded, [byte, ..]) => (Some(byte.to_ascii_lowercase()), 1),
                (Self::Url, [b'%', high, low, ..]) => match digit(*high).zip(digit(*low)) {
                    Some((high, low)) => (Some((high * 16 + low) as u8), 3),
                    None => (Some(b'%'), 1),
                },
                (Self::Url, [b'%', ..]) => break,
                _ => (Some(bytes[at]), 1),
            };
            if let Some(byte) = byte {
                read.push(if self == Self::Url && byte == b'+' { b' ' } else { byte });
                places.push(at..at + width);
            }
            at += width;
        }
        (read, places)
    }
}

/// Knows the secrets in every form that it looks for.
#[derive(Default)]
pub struct Redactor {
    forms: Vec<(Reading, Vec<Vec<u8>>)>,
}

impl Redactor {
    /// For all that is stored. The values of a vault that cannot be opened are not known, but shapes are.
    pub fn for_storage(layout: &Layout) -> Self {
        Self::of(vault::redacted_from_storage(&vault::read(layout).unwrap_or_default()))
    }

    pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut plain, mut joined, mut folded, mut url) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for value in values.into_iter().map(str::trim).filter(|value| value.len() >= SHORTEST_SECRET) {
            let json = serde_json::Value::from(value).to_string();
            plain.extend([value, &json[1..json.len() - 1]].map(Vec::from));
            joined.extend(base64_cores(value.as_bytes()));
            if value.contains('\n') {
                joined.push(Reading::Joined.of(value.as_bytes()).0);
            }
            folded.push(text::hex(value.as_bytes()).into());
            url.push(value.replace('+', " ").into());
        }
        let mut forms = vec![
            (Reading::Plain, plain),
            (Reading::Joined, joined),
            (Reading::Folded, folded),
            (Reading::Url, url),
        ];
        forms.iter_mut().for_each(|(_, needles)| needles.dedup());
        forms.retain(|(_, needles)| !needles.is_empty());
        Self { forms }
    }

    /// `text` without the secrets, or anything shaped like a credential.
    pub fn text(&self, text: &str) -> String {
        let (mut stream, mut redacted) = (Stream::new(self), Vec::new());
        let mut chunks = text.as_bytes().chunks(64 << 10);
        let last = chunks.next_back().unwrap_or_default();
        chunks.for_each(|chunk| redacted.extend(stream.push(chunk)));
        stream.held.extend(last);
        redacted.extend(stream.finish());
        shapes::redact(&String::from_utf8_lossy(&redacted))
    }

    /// Where the secrets are, and if the input continues, from where on the end could be the start of one.
    fn find(&self, bytes: &[u8], input: Input) -> (Vec<Range<usize>>, usize) {
        let (mut found, mut unsure) = (Vec::new(), bytes.len());
        for (reading, needles) in &self.forms {
            let (read, places) = reading.of(bytes);
            if *reading == Reading::Url {
                unsure = unsure.min(places.last().map_or(0, |last| last.end));
            }
            for needle in needles.iter().filter(|needle| needle.len() <= read.len()) {
                found.extend(
                    memmem::find_iter(&read, needle)
                        .map(|at| places[at].start..places[at + needle.len() - 1].end),
                );
            }
            if input == Input::Ends {
                continue;
            }
            for needle in needles {
                let mut starts = read.len().saturating_sub(needle.len() - 1)..read.len();
                unsure = starts
                    .find(|at| needle.starts_with(&read[*at..]))
                    .map_or(unsure, |at| unsure.min(places[at].start));
            }
        }
        (found, unsure)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Continues,
    Ends,
}

/// The base64 characters that depend on `value` alone, at each of the three offsets that it can have in
/// a longer message.
fn base64_cores(value: &[u8]) -> Vec<Vec<u8>> {
    let core = |offset: usize| {
        let shifted = [&[0; 2][..offset], value].concat();
        let core = (offset * 8).div_ceil(6)..shifted.len() * 8 / 6;
        [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|alphabet| alphabet.encode(&shifted)[core.clone()].into())
    };
    (0..3).flat_map(core).collect()
}

/// Redacts output as it comes, holding back only what could be the start of a secret.
pub struct Stream<'a> {
    redactor: &'a Redactor,
    held: Vec<u8>,
}

impl<'a> Stream<'a> {
    pub fn new(redactor: &'a Redactor) -> Self {
        Self { redactor, held: Vec::new() }
    }

    /// What is now safe to show.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.held.extend(bytes);
        let (mut found, unsure) = self.redactor.find(&self.held, Input::Continues);
        let mut safe = unsure.max(self.held.len().saturating_sub(MOST_HELD));
        found.sort_by_key(|secret| secret.end);
        while let Some(secret) = found.pop_if(|secret| secret.end > safe) {
            safe = safe.min(secret.start);
        }
        blanked(self.held.drain(..safe).as_slice(), found)
    }

    /// The rest, once nothing more can follow.
    pub fn finish(self) -> Vec<u8> {
        blanked(&self.held, self.redactor.find(&self.held, Input::Ends).0)
    }
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn blank_output_after_what_could_start_a_secret_is_not_held_without_end() {
        let redactor = Redactor::of(["hunter2hunter2"]);
        let output = format!("68{}", " ".repeat(MOST_HELD));
        assert_eq!(Stream::new(&redactor).push(output.as_bytes()), b"68");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_form_survives_any_split(secret in "[!-~][ -~é]{14,70}[!-~]", before in "[a-z]{0,5}", size in 1..40usize) {
            let escaped: String = secret.bytes().map(|byte| format!("%{byte:02X}")).collect();
            let wrapped = |text: String| text.as_bytes().chunks(20).collect::<Vec<_>>().join(&b'\n');
            let encoded = wrapped(STANDARD.encode(format!("{before}{secret}\n")));
            let hex = wrapped(text::hex(secret.as_bytes()).to_uppercase());
            let redactor = Redactor::of([secret.as_str()]);
            for form in [secret.clone().into(), escaped.into(), encoded, hex] {
                let mut stream = Stream::new(&redactor);
                let mut shown: Vec<_> = form.chunks(size).flat_map(|chunk| stream.push(chunk)).collect();
                shown.extend(stream.finish());
                let shown = String::from_utf8_lossy(&shown);
                prop_assert!(shown.contains("[REDACTED]") && shown.len() <= 24, "{shown}");
            }
        }
    }
}
