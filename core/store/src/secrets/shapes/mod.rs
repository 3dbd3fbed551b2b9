//! Credentials that are not in the vault, known by their shape.
//!
//! There are two tables: providers' tokens in [`tokens`], and the places where any credential is written
//! in [`forms`]. Compiling them takes longer than a whole hook, so a row is compiled only once a text has
//! its clue.

mod clues;
mod extent;
mod form;
mod forms;
mod harmless;
mod judge;
mod names;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use clues::Clues;
use form::Form;
use regex::bytes::{Regex, RegexBuilder};
use tokens::{TOKENS, Token};

use super::mark::blanked;

/// A mark can change how the text around it reads, so a changed text is searched again. The limit keeps
/// that linear.
const MOST_PASSES: usize = 4;

/// A row's regex, once it has been needed.
type Compiled = OnceLock<Option<Regex>>;

/// `text` with a mark in the place of each credential.
pub fn redact(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..MOST_PASSES {
        let found = find(&text);
        if found.is_empty() {
            break;
        }
        text = String::from_utf8_lossy(&blanked(text.as_bytes(), found)).into_owned();
    }
    text
}

/// Where the credentials are, in no order. The ranges may overlap.
fn find(text: &str) -> Vec<Range<usize>> {
    static TOKEN_REGEXES: LazyLock<Vec<Compiled>> = LazyLock::new(|| vec![Compiled::new(); TOKENS.len()]);
    static FORM_REGEXES: LazyLock<Vec<Compiled>> =
        LazyLock::new(|| vec![Compiled::new(); forms::all().count()]);

    let clues = Clues::of(text);
    let mut found = Vec::new();
    for (token, regex) in TOKENS.iter().zip(TOKEN_REGEXES.iter()) {
        if clues.has_token(token.prefixes)
            && let Some(regex) = regex.get_or_init(|| compile(&token.regex()))
        {
            found.extend(find_tokens(regex, text));
        }
    }
    for (form, regex) in forms::all().zip(FORM_REGEXES.iter()) {
        if (form.clue)(&clues)
            && let Some(regex) = regex.get_or_init(|| compile(&form.regex()))
        {
            found.extend(find_values(form, regex, text));
        }
    }
    found
}

/// A test compiles every row. ASCII classes compile many times faster than Unicode ones.
fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).unicode(false).build().ok()
}

fn find_tokens(regex: &Regex, text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for groups in regex.captures_iter(text.as_bytes()) {
        if let (Some(token), Some(body)) = (groups.name(Token::WHOLE), groups.name(Token::BODY))
            && judge::is_token_body(&text[body.range()])
        {
            found.push(token.range());
        }
    }
    found
}

fn find_values(form: &Form, regex: &Regex, text: &str) -> Vec<Range<usize>> {
    /// Looking again within each long value would take quadratic time.
    const LONGEST_LOOKED_INTO: usize = 100;

    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(groups) = regex.captures_at(text.as_bytes(), from) {
        let whole = groups.get_match();
        from = whole.end();
        let kind = match groups.name("name") {
            Some(name) => names::kind_at(text, name.range()),
            None => Some(names::Kind::Password),
        };
        let Some(kind) = kind else { continue };
        let place = groups.name("value").map_or(from..from, |value| value.range());
        for value in form.extent.read(text, place, whole.end()) {
            let is_secret = judge::is_secret(&text[value.range.clone()], value.quote, kind, form.context);
            if is_secret || value.range.len() > LONGEST_LOOKED_INTO {
                from = from.max(value.range.end);
            }
            if is_secret {
                found.push(value.range);
            }
        }
    }
    found
}
