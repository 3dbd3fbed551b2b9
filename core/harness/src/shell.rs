//! What is kept of a shell script: its commands, without the files that it writes and without Signet's own calls.

use std::ops::Range;

const LEFT_OUT: &str = "…";
/// Of here-documents. Each costs a pass over its line, which may be a whole program full of shifts.
const MOST_ON_A_LINE: usize = 20;

/// Empty if the script did no work.
pub(crate) fn outline(script: &str) -> String {
    let script = without_here_documents(script);
    let (mut kept, mut has_work, mut has_own_call) = (String::new(), false, false);
    for pipeline in pipelines(&script) {
        // Searching the memory is not what a session worked on, and what is piped to Signet may be a secret.
        if pipeline.runs("signet") {
            has_own_call = true;
        } else {
            has_work |= !pipeline.words.is_empty() && !pipeline.runs("cd");
            kept += &pipeline.without_contents();
        }
    }
    match (has_own_call, has_work) {
        (false, _) => kept,
        (true, true) => kept.trim_end_matches([' ', '\n', ';', '&', '|']).trim_start().into(),
        (true, false) => String::new(),
    }
}

/// It goes by lines, so as to find one in a script that is quoted for another shell too.
fn without_here_documents(script: &str) -> String {
    let (mut kept, mut lines) = (Vec::new(), script.lines());
    while let Some(line) = lines.next() {
        kept.push(line);
        for document in HereDocument::all_in(line) {
            let mut rest = lines.clone();
            if rest.any(|body| document.ends_at(body)) || !document.is_doubtful {
                lines = rest;
            }
        }
    }
    kept.join("\n")
}

struct HereDocument<'a> {
    delimiter: &'a str,
    allows_indent: bool,
    /// Unless its delimiter follows, it was a shift, or part of a string.
    is_doubtful: bool,
}

impl<'a> HereDocument<'a> {
    fn all_in(line: &'a str) -> Vec<Self> {
        let mut found = Vec::new();
        for (at, _) in line.match_indices("<<").take(MOST_ON_A_LINE) {
            let (before, after) = (&line[..at], &line[at + 2..]);
            let word = after.strip_prefix('-').unwrap_or(after).trim_start();
            let word = word.trim_start_matches(['\'', '"', '\\']);
            let end = word.find(|c: char| c.is_whitespace() || "'\"\\;&|<>()".contains(c));
            let delimiter = &word[..end.unwrap_or(word.len())];
            let is_quoted = ['\'', '"'].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
            if !delimiter.is_empty() {
                found.push(Self {
                    delimiter,
                    allows_indent: after.starts_with('-'),
                    is_doubtful: is_quoted
                        || before.matches("((").count() > before.matches("))").count()
                        || delimiter.starts_with(|c: char| c.is_ascii_digit()),
                });
            }
        }
        found
    }

    fn ends_at(&self, line: &str) -> bool {
        let line = if self.allows_indent { line.trim_start() } else { line };
        // The quotes round a script may close on this line.
        line.strip_prefix(self.delimiter)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['\'', '"', ')']))
    }
}

/// Commands that are joined by `|`.
struct Pipeline<'a> {
    /// With the separator that ends it.
    text: &'a str,
    /// The places of its words and operators.
    words: Vec<Range<usize>>,
}

impl<'a> Pipeline<'a> {
    fn word(&self, place: &Range<usize>) -> &'a str {
        &self.text[place.clone()]
    }

    /// Each command's program, without its folder, and the words after it.
    fn commands(&self) -> impl Iterator<Item = (&'a str, &[Range<usize>])> {
        const OPENINGS: [&str; 7] = ["(", "{", "if", "then", "else", "do", "sudo"];
        self.words.split(|place| self.word(place) == "|").filter_map(|words| {
            let is_program = |word: &str| !word.contains('=') && !OPENINGS.contains(&word);
            let first = words.iter().position(|place| is_program(self.word(place)))?;
            Some((self.word(&words[first]).rsplit(['/', '(']).next()?, &words[first + 1..]))
        })
    }

    fn runs(&self, program: &str) -> bool {
        self.commands().any(|(name, _)| name == program)
    }

    fn writes_file(&self) -> bool {
        let redirects = |pair: &[Range<usize>]| {
            let target = self.word(&pair[1]);
            self.word(&pair[0]).starts_with('>') && !target.starts_with('&') && !target.starts_with("/dev/")
        };
        self.runs("tee") || self.words.windows(2).any(redirects)
    }

    /// What `echo`, `printf` or a here-string sends to a file is that file's contents.
    fn without_contents(&self) -> String {
        let mut text = self.text.to_owned();
        if !self.writes_file() {
            return text;
        }
        let mut contents: Vec<Range<usize>> = Vec::new();
        for (program, arguments) in self.commands() {
            let mut previous = "";
            for place in arguments {
                let word = self.word(place);
                let is_printed = ["echo", "printf"].contains(&program)
                    && !word.starts_with(['<', '>'])
                    && !previous.starts_with(['<', '>']);
                if is_printed || previous == "<<<" {
                    match contents.last_mut() {
                        Some(last) if self.text[last.end..place.start].trim().is_empty() => {
                            last.end = place.end
                        }
                        _ => contents.push(place.clone()),
                    }
                }
                previous = word;
            }
        }
        for place in contents.into_iter().rev() {
            text.replace_range(place, LEFT_OUT);
        }
        text
    }
}

/// Their texts add up to the script.
fn pipelines(script: &str) -> Vec<Pipeline<'_>> {
    let (mut found, mut words) = (Vec::new(), Vec::new());
    let (mut start, mut at) = (0, 0);
    while at < script.len() {
        let end = at + token_length(&script.as_bytes()[at..]);
        let token = &script[at..end];
        if ["\n", ";", "&", "&&", "||"].contains(&token) {
            found.push(Pipeline { text: &script[start..end], words: std::mem::take(&mut words) });
            start = end;
        } else if !token.trim().is_empty() && !token.starts_with('#') {
            words.push(at - start..end - start);
        }
        at = end;
    }
    found.push(Pipeline { text: &script[start..], words });
    found
}

/// Of the blank, comment, operator or word with which `rest` starts.
fn token_length(rest: &[u8]) -> usize {
    let run_of = |wanted: &dyn Fn(u8) -> bool| rest.iter().take_while(|byte| wanted(**byte)).count();
    match rest {
        [b' ' | b'\t' | b'\n' | b';', ..] => 1,
        [b'#', ..] => run_of(&|byte| byte != b'\n'),
        // As in `2>&1`.
        [b'&', b'0'..=b'9', ..] => 2,
        [first @ (b'&' | b'|' | b'<' | b'>'), ..] => run_of(&|byte| byte == *first),
        _ => word_length(rest),
    }
}

fn word_length(rest: &[u8]) -> usize {
    let (mut quote, mut at) = (None, 0);
    while let Some(&byte) = rest.get(at) {
        match (quote, byte) {
            (None | Some(b'"'), b'\\') => at += 1,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>') => return at,
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        at += 1;
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_script_that_writes_no_file_is_kept_whole(script in "(ls|é|[ \t\n;&|#'\"\\\\()=1]){0,30}ls") {
            prop_assert_eq!(super::outline(&script), script);
        }
    }
}
