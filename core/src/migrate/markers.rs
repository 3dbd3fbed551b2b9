//! The old Signet's marked block in an instruction file. The file is treated as bytes, so that all
//! else survives in whatever encoding it has.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

const START: &str = "<!-- SIGNET:START -->";
const END: &str = "<!-- SIGNET:END -->";
/// The first lines of the sections that were written before there were markers.
const UNMARKED: [&str; 2] = ["Signet Agent System", "> **Signet Agent System**"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stripped {
    pub bytes: Vec<u8>,
    /// The lines of the markers that have no partner, counted after the removal.
    pub unpaired: Vec<usize>,
    /// Likewise for a section that looks like the old Signet's but has no markers.
    pub unmarked: Vec<usize>,
}

/// Removes each start line through the next end line, unless another start lies between them.
pub fn strip(bytes: &[u8]) -> Stripped {
    let view = View::of(bytes);
    let mut kept = Vec::with_capacity(bytes.len());
    let (mut copied, mut open) = (0, None);
    for (_, line, place) in view.prose() {
        match (line, open) {
            (START, _) => open = Some(place.start),
            (END, Some(start)) => {
                kept.extend(&bytes[copied..start]);
                (copied, open) = (place.end, None);
            }
            _ => {}
        }
    }
    kept.extend(&bytes[copied..]);

    let mut stripped = Stripped::default();
    for (number, line, _) in View::of(&kept).prose() {
        if [START, END].contains(&line) {
            stripped.unpaired.push(number);
        } else if line == UNMARKED[0] || line.starts_with(UNMARKED[1]) {
            stripped.unmarked.push(number);
        }
    }
    Stripped { bytes: kept, ..stripped }
}

/// A file's ASCII, with `?` for every other code unit, so that offsets map back to its bytes.
struct View {
    text: String,
    start: usize,
    unit: usize,
}

impl View {
    fn of(bytes: &[u8]) -> Self {
        let (start, unit, low) = match bytes {
            [0xFF, 0xFE, ..] => (2, 2, 0),
            [0xFE, 0xFF, ..] => (2, 2, 1),
            [0xEF, 0xBB, 0xBF, ..] => (3, 1, 0),
            _ => (0, 1, 0),
        };
        let ascii = |code: &[u8]| {
            let is_ascii = code[low].is_ascii() && (unit == 1 || code[1 - low] == 0);
            if is_ascii { char::from(code[low]) } else { '?' }
        };
        let text: String = bytes[start..].chunks_exact(unit).map(ascii).collect();
        Self { text: text.replace("\r\n", " \n").replace('\r', "\n"), start, unit }
    }

    /// The lines outside code blocks: each one's number, its trimmed text and its bytes.
    fn prose(&self) -> Vec<(usize, &str, Range<usize>)> {
        // Without `<` there is no HTML, inside which Markdown would not see a fence.
        let markdown = self.text.replace('<', "#").replace("#!--", "# --");
        let blocks = Parser::new(&markdown).into_offset_iter();
        let mut code =
            blocks.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_)))).peekable();
        let mut end = 0;
        let mut prose = Vec::new();
        for (line, number) in self.text.split_inclusive('\n').zip(1..) {
            let start = end;
            end += line.len();
            while code.next_if(|(_, block)| block.end <= start).is_some() {}
            if code.peek().is_none_or(|(_, block)| block.start >= end) {
                prose.push((
                    number,
                    line.trim(),
                    self.start + start * self.unit..self.start + end * self.unit,
                ));
            }
        }
        prose
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[track_caller]
    fn check(input: &str, kept: &str, unpaired: &[usize]) {
        let spelt = |text: &str| text.replace('E', "$").replace('S', START).replace('$', END);
        let stripped = strip(spelt(input).as_bytes());
        assert_eq!(
            (String::from_utf8(stripped.bytes).unwrap(), &stripped.unpaired[..]),
            (spelt(kept), unpaired)
        );
    }

    #[test]
    fn only_well_formed_blocks_go() {
        check("a\nS\nold\nE\nb\nS\n```\nx\n```\nE", "a\nb\n", &[]);
        check("S\nmine\nS\nold\nE\n", "S\nmine\n", &[1]);
        check("a\nE\nS\nmine\n", "a\nE\nS\nmine\n", &[2, 3]);
        check("a\rS\rold\rE\rb\r", "a\rb\r", &[]);
        check("\u{feff}S \r\nold\r\nE\r\nb", "\u{feff}b", &[]);
    }

    #[test]
    fn markers_in_code_or_a_sentence_are_the_users() {
        for mine in [
            "```\nS\nx\nE\n```\n",
            "~~~~md\r\n~~~\r\nS\r\nx\r\nE\r\n~~~~\r\n",
            "<example>\n```\nS\nx\nE\n```\n</example>\n",
            "- like so:\n  ```\n  S\n  E\n  ```\n",
            "like so:\n\n    S\n    E\n",
            "from S\nto E\n",
        ] {
            check(mine, mine, &[]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn every_other_byte_stays_in_any_encoding(
            before in "([a-zé😀 #*]{0,9}(\n|\r\n)){0,4}", after in "[a-zé😀 #*\r\n]{0,20}", encoding in 0..4,
        ) {
            let encode = |text: String| -> Vec<u8> {
                let utf16 = || std::iter::once(0xFEFF).chain(text.encode_utf16());
                match encoding {
                    0 => text.into(),
                    1 => text.chars().map(|c| if c.is_ascii() { c as u8 } else { 0xE9 }).collect(),
                    2 => utf16().flat_map(u16::to_le_bytes).collect(),
                    _ => utf16().flat_map(u16::to_be_bytes).collect(),
                }
            };
            let stripped = strip(&encode(format!("{before}{START}\r\nold é\n{END}\n{after}")));
            prop_assert_eq!(stripped, Stripped { bytes: encode(before + &after), ..Stripped::default() });
        }
    }
}
