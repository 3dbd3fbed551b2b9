//! Taking out of a message what Signet, or the TypeScript Signet, put into it.

use crate::agents::history;
use crate::text;

const BRIEFING_START: &str = "[signet active]";
const BRIEFING_END: &str = "This session started on ";
const BLOCKS: [&str; 3] = ["signet-", "memory-feedback", "memory-context"];
const OLD_LINES: [&str; 4] = [BRIEFING_START, "[memory active", "[signet:recall", "# Current Date & Time"];

/// What someone said, and nothing that came from the store.
pub fn without_injections(message: &str) -> String {
    let message = text::normalise(message);
    let message = without_blocks(&without_briefing(&message));
    let message = message.trim_start();
    let said = message.strip_prefix(history::START).and_then(|rest| Some(rest.split_once(history::END)?.1));
    let lines =
        said.unwrap_or(message).lines().filter(|line| !OLD_LINES.iter().any(|old| line.starts_with(old)));
    lines.collect::<Vec<_>>().join("\n").trim().into()
}

fn without_briefing(mut rest: &str) -> String {
    let mut kept = String::new();
    while let Some((before, briefing)) = rest.split_once(&format!("{BRIEFING_START}\n"))
        && let Some((_, date)) = briefing.split_once(&format!("\n{BRIEFING_END}"))
    {
        kept.push_str(before);
        rest = date.split_once('\n').map_or("", |(_, after)| after);
    }
    kept + rest
}

fn without_blocks(mut rest: &str) -> String {
    /// Each opening tag that is never closed costs a pass over the text.
    const MOST_STRAY_TAGS: usize = 100;
    let (mut kept, mut strays) = (String::new(), 0);
    while let Some((before, tag)) = rest.split_once('<').filter(|_| strays < MOST_STRAY_TAGS) {
        kept.push_str(before);
        let name = tag.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default();
        let is_ours = BLOCKS.iter().any(|ours| name.starts_with(ours));
        match is_ours.then(|| tag.split_once(&format!("</{name}>"))).flatten() {
            Some((_, after)) => rest = after,
            None => {
                strays += usize::from(is_ours);
                kept.push('<');
                rest = tag;
            }
        }
    }
    kept + rest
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
            let block = text::block("recall", &body);
            prop_assert_eq!(without_injections(&format!("{block}\n\nhello\n\n{block}")), "hello");
        }
    }
}
