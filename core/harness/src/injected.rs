//! Each kind of text that Signet puts before a model. A kind owns its markers, and knows both how to write
//! them and how to find them again, so that capture never stores it as something that was said.

use jiff::ZonedDateTime;

use crate::text;

/// What someone said, and nothing that came from the store.
pub fn without_injections(message: &str) -> String {
    let message = Block::strip(&Briefing::strip(&text::normalise(message)));
    let lines = History::strip(message.trim_start()).lines().filter(|line| !OldSignet::wrote(line));
    let said = lines.collect::<Vec<_>>().join("\n");
    if HandOff::is_opening(&said) { String::new() } else { said.trim().into() }
}

/// Someone's text, made unable to open or close a block or a briefing.
pub fn quote(text: &str) -> String {
    const MARKERS: [(&str, &str); 3] =
        [(Block::OPENING, "&lt;"), (Block::CLOSING, "&lt;"), (Briefing::FIRST_LINE, "&#91;")];
    let mut quoted = String::with_capacity(text.len());
    let mut copied = 0;
    for at in memchr::memchr2_iter(b'<', b'[', text.as_bytes()) {
        let opens =
            |marker: &str| text.get(at..at + marker.len()).is_some_and(|s| s.eq_ignore_ascii_case(marker));
        if let Some((_, escape)) = MARKERS.iter().find(|(marker, _)| opens(marker)) {
            quoted.extend([&text[copied..at], escape]);
            copied = at + 1;
        }
    }
    quoted + &text[copied..]
}

/// A section of a briefing, or text beside a prompt, between `<signet-NAME>` tags.
pub struct Block;

impl Block {
    const OPENING: &str = "<signet-";
    const CLOSING: &str = "</signet-";
    /// Each opening tag that is never closed costs a pass over the text.
    const MOST_STRAY_TAGS: usize = 100;

    pub fn wrap(name: &str, body: &str) -> String {
        format!("{}{name}>\n{}\n{}", Self::OPENING, quote(body), Self::closing_tag(name))
    }

    pub fn closing_tag(name: &str) -> String {
        format!("{}{name}>", Self::CLOSING)
    }

    fn strip(mut rest: &str) -> String {
        let (mut kept, mut strays) = (String::new(), 0);
        while strays < Self::MOST_STRAY_TAGS
            && let Some(at) = rest.find('<')
        {
            kept.push_str(&rest[..at]);
            let (tag, inside) = (&rest[at..], &rest[at + 1..]);
            rest = inside;
            if tag.starts_with(Self::OPENING) || OldSignet::BLOCKS.iter().any(|old| tag.starts_with(old)) {
                let name =
                    inside.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default();
                if let Some((_, after)) = inside.split_once(&format!("</{name}>")) {
                    rest = after;
                    continue;
                }
                strays += 1;
            }
            kept.push('<');
        }
        kept + rest
    }
}

/// A whole briefing, from the first line of its system prompt to its date.
pub struct Briefing;

impl Briefing {
    pub const FIRST_LINE: &str = "[signet active]";
    const LAST_LINE_START: &str = "This session started on ";

    /// `body`, after the line by which a briefing is known.
    pub fn opening(body: &str) -> String {
        format!("{}\n{body}", Self::FIRST_LINE)
    }

    pub fn last_line(now: &ZonedDateTime) -> String {
        format!("{}{}.", Self::LAST_LINE_START, now.strftime("%A, %Y-%m-%d %H:%M (UTC%:z)"))
    }

    /// Whether injected `text` holds a briefing, be it one whose system prompt was turned off.
    pub fn is_in(text: &str) -> bool {
        const BESIDE_PROMPTS: [&str; 3] = ["context>", "recall>", "hand-off>"];
        let is_section = |tag: &str| !BESIDE_PROMPTS.iter().any(|name| tag.starts_with(name));
        text.contains(Self::FIRST_LINE) || text.split(Block::OPENING).skip(1).any(is_section)
    }

    fn strip(mut rest: &str) -> String {
        let mut kept = String::new();
        while let Some((before, briefing)) = rest.split_once(&Self::opening(""))
            && let Some((_, date)) = briefing.split_once(&format!("\n{}", Self::LAST_LINE_START))
        {
            kept.push_str(before);
            rest = date.split_once('\n').map_or("", |(_, after)| after);
        }
        kept + rest
    }
}

/// The recent conversation that `signet run` puts before a message.
pub struct History;

impl History {
    pub const START: &str = "[Recent Context]\n";
    const END: &str = "\n\n---\n[Current Message]\n";

    pub fn before(history: &str, message: &str) -> String {
        format!("{}{history}{}{message}", Self::START, Self::END)
    }

    fn strip(message: &str) -> &str {
        match message.strip_prefix(Self::START).and_then(|rest| rest.split_once(Self::END)) {
            Some((_, said)) => said,
            None => message,
        }
    }
}

/// What `signet continue` tells a new session of an earlier one.
pub struct HandOff;

impl HandOff {
    /// The session's first message. It stands on a command line, and so says nothing of the work.
    pub const OPENING: &str = "Carry on with the work that the Signet hand-off describes.";

    pub fn is_opening(prompt: &str) -> bool {
        prompt.trim() == Self::OPENING
    }

    pub fn wrap(body: &str) -> String {
        Block::wrap("hand-off", body)
    }
}

/// What the TypeScript Signet injected, which is still in the transcripts that are imported.
struct OldSignet;

impl OldSignet {
    const BLOCKS: [&str; 2] = ["<memory-feedback", "<memory-context"];
    const LINES: [&str; 4] =
        [Briefing::FIRST_LINE, "[memory active", "[signet:recall", "# Current Date & Time"];

    fn wrote(line: &str) -> bool {
        Self::LINES.iter().any(|start| line.starts_with(start))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_what_was_said_stays() {
        for (message, said) in [
            ("a < b <signet-recall> is a tag", "a < b <signet-recall> is a tag"),
            ("[signet active]\nTools\n\nThis session started on Monday.\n\nhello", "hello"),
            ("What does [signet active] mean?", "What does [signet active] mean?"),
            ("[Recent Context]\r\nuser: x\r\n\r\n---\r\n[Current Message]\r\nhello", "hello"),
            ("[memory active | /recall]\n<signet-memory a=\"b\">x</signet-memory>\nhello", "hello"),
        ] {
            assert_eq!(without_injections(message), said);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_block_survives_whatever_it_holds(body in "(\\PC|\n|</signet-recall>|<signet-recall>){0,30}") {
            let block = Block::wrap("recall", &body);
            prop_assert_eq!(without_injections(&format!("{block}\n\nhello\n\n{block}")), "hello");
        }
    }
}
