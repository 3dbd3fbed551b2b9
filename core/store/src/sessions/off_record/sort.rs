//! Telling which of a transcript's new entries are off the record.
//!
//! The noted prompts are found among the user's turns, and divide the entries into stretches. A transcript
//! may word a prompt differently or lack it, and may hold messages for which no hook ran. So a stretch is
//! kept only if every prompt that could belong to it may be.

use super::notes::{Consent, Prompt};

#[derive(Debug, PartialEq)]
pub(super) struct Verdict {
    /// For each entry.
    pub is_off: Vec<bool>,
    /// So many of the prompts are accounted for.
    pub prompts: usize,
    /// For the next sorting.
    pub missed: usize,
    pub ends_off: bool,
}

/// `entries` has the hash of each user's turn, and `None` for the others. The first `missed` prompts were
/// looked for in vain before. `starts_off` says how the exchange before the entries stood, and `now` is the
/// consent of the hook that hands them over.
pub(super) fn sort(
    entries: &[Option<u32>],
    prompts: &[Prompt],
    missed: usize,
    starts_off: bool,
    now: &Consent,
) -> Verdict {
    let found = find_prompts(entries, prompts);
    let (mut is_off, mut ends_off) = (Vec::with_capacity(entries.len()), starts_off);
    let starts = std::iter::once((0, 0)).chain(found.iter().copied());
    let ends = found.iter().copied().chain([(entries.len(), prompts.len())]);
    for (stretch, ((first_entry, first_prompt), (end_entry, end_prompt))) in starts.zip(ends).enumerate() {
        let is_last = stretch == found.len();
        let stretch_is_off = prompts[first_prompt..end_prompt].iter().any(Prompt::is_off)
            || (is_last && *now != Consent::Given);
        ends_off |= stretch_is_off;
        for entry in &entries[first_entry..end_entry] {
            // A reply shares the fate of the turn that it answers.
            if entry.is_some() {
                ends_off = stretch_is_off;
            }
            is_off.push(ends_off);
        }
    }

    // A prompt that was not found may be yet to be written, unless some other turn stands in its place.
    let (after_entry, after_prompt) = found.last().map_or((0, 0), |(entry, prompt)| (entry + 1, prompt + 1));
    let has_stand_in = entries[after_entry..].iter().any(Option::is_some);
    if !has_stand_in {
        return Verdict { is_off, prompts: after_prompt, missed, ends_off };
    }
    Verdict { is_off, prompts: first_awaited(prompts, after_prompt, missed), missed: prompts.len(), ends_off }
}

/// The place of the first prompt from `start` on that must still be waited for, though other turns have come.
///
/// A late capture brings turns from before a refused prompt, so those do not stand in for it. It is given up
/// only if the user has gone on, on the record, since it was missed. Otherwise a harness that rewords every
/// prompt would never be captured again.
fn first_awaited(prompts: &[Prompt], start: usize, missed: usize) -> usize {
    let has_gone_on = prompts.iter().skip(missed).any(|prompt| !prompt.is_off());
    let start = if has_gone_on { start.max(missed) } else { start };
    (start..prompts.len()).find(|place| prompts[*place].is_off()).unwrap_or(prompts.len())
}

/// The places of an entry and of its prompt, in order. The search runs backwards, since the same words may
/// stand in an earlier turn that is handed over again.
fn find_prompts(entries: &[Option<u32>], prompts: &[Prompt]) -> Vec<(usize, usize)> {
    let (mut found, mut unclaimed) = (Vec::new(), entries);
    for (place, prompt) in prompts.iter().enumerate().rev() {
        let times_sent = prompts[..=place].iter().filter(|other| other.hash == prompt.hash).count();
        let times_written = unclaimed.iter().filter(|entry| **entry == Some(prompt.hash)).count();
        // It must not claim the turn of an earlier prompt with the same words, which may be off the record.
        if !prompt.is_off() && times_written < times_sent {
            continue;
        }
        if let Some(entry) = unclaimed.iter().rposition(|entry| *entry == Some(prompt.hash)) {
            found.push((entry, place));
            unclaimed = &unclaimed[..entry];
        }
    }
    found.reverse();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a user's turn, and each dot a reply. A prompt in capitals is off the record.
    #[track_caller]
    fn check(entries: &str, prompts: &str, now: Consent, kept: &str) {
        let prompt = |letter: char| Prompt {
            hash: letter.to_ascii_lowercase().into(),
            at: jiff::Timestamp::UNIX_EPOCH,
            consent: if letter.is_uppercase() { Consent::Refused } else { Consent::Given },
        };
        let hashes: Vec<_> = entries.chars().map(|letter| (letter != '.').then_some(letter.into())).collect();
        let verdict = sort(&hashes, &prompts.chars().map(prompt).collect::<Vec<_>>(), 0, false, &now);
        let shown =
            entries.chars().zip(verdict.is_off).map(|(letter, is_off)| if is_off { '_' } else { letter });
        assert_eq!(shown.collect::<String>(), kept);
    }

    #[test]
    fn only_what_is_surely_on_the_record_is_kept() {
        check("a.b.c.", "Bc", Consent::Given, "a.__c.");
        check("a.b.", "B", Consent::Refused, "a.__");
        check("a.b.", "", Consent::Refused, "____");
        // A message typed in the middle of the turn.
        check("b.m.c.", "Bc", Consent::Given, "____c.");
        // The transcript words a prompt differently, or lacks it.
        check("x.c.", "Bc", Consent::Given, "__c.");
        check(".c.", "Bc", Consent::Given, "_c.");
        check("b.x.", "Bc", Consent::Given, "____");
        // The same words on and off the record.
        check("a.a.", "Aa", Consent::Given, "__a.");
        check("a.", "Aa", Consent::Given, "__");
        check("b.c.b.c.", "Bc", Consent::Given, "b.c.__c.");
    }
}
