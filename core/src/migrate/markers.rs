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

/// A start line through the next end line, with no other start between them.
struct Block {
    whole: Range<usize>,
    inside: Range<usize>,
}

/// Removes each block. Where that would leave two stray markers as a pair, whose text the next install
/// would take for a block, the blocks are only emptied.
pub fn strip(bytes: &[u8]) -> Stripped {
    let found = blocks(bytes);
    let mut kept = without(bytes, found.iter().map(|block| &block.whole));
    if !blocks(&kept).is_empty() {
        kept = without(bytes, found.iter().map(|block| &block.inside));
    }

    let mut stripped = Stripped::default();
    let view = View::of(&kept);
    let mut lines = view.prose().into_iter().peekable();
    while let Some((number, line, _)) = lines.next() {
        if line == START && lines.next_if(|(_, next, _)| *next == END).is_some() {
            continue;
        } else if [START, END].contains(&line) {
            stripped.unpaired.push(number);
        } else if line == UNMARKED[0] || line.starts_with(UNMARKED[1]) {
            stripped.unmarked.push(number);
        }
    }
    Stripped { bytes: kept, ..stripped }
}

fn blocks(bytes: &[u8]) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for (_, line, place) in View::of(bytes).prose() {
        match line {
            START => open = Some(place),
            END => blocks.extend(
                open.take()
                    .map(|start| Block { whole: start.start..place.end, inside: start.end..place.start }),
            ),
            _ => {}
        }
    }
    blocks
}

fn without<'a>(bytes: &[u8], cuts: impl Iterator<Item = &'a Range<usize>>) -> Vec<u8> {
    let (mut kept, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for cut in cuts {
        kept.extend(&bytes[copied..cut.start]);
        copied = cut.end;
    }
    kept.extend(&bytes[copied..]);
    kept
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
    fn stray_markers_round_a_block_do_not_become_a_block() {
        check("S\nmine\nS\nold\nE\nmine\nE\n", "S\nmine\nS\nE\nmine\nE\n", &[1, 6]);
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
        fn a_second_run_removes_nothing(
            lines in prop::collection::vec(prop::sample::select(vec![START, END, START, END, "mine", "", "```"]), 0..12),
        ) {
            let once = strip(lines.join("\n").as_bytes());
            prop_assert_eq!(strip(&once.bytes), once);
        }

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
