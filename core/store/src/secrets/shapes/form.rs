//! One place where a credential is written: a pattern, and how to read and judge its value.

use super::clues::Clues;
use super::extent::Extent;
use super::judge::Context;
use super::names::{FIRST_WORDS, STEMS};

pub struct Form {
    /// Whether the pattern could match. Ordinary prose should pass none of these.
    pub clue: fn(&Clues) -> bool,
    /// A regex in which `<NAME>`, `<QUOTE>` and the like stand for the parts that [`Form::regex`]
    /// gives. Without `<NAME>`, the value is taken for a password.
    pub pattern: &'static str,
    pub extent: Extent,
    pub context: Context,
    /// In the notation of `../tests.rs`.
    #[cfg_attr(not(test), expect(dead_code))]
    pub example: &'static str,
}

impl Form {
    pub fn regex(&self) -> String {
        let name = format!(r"(?<name>(?i:{})?[\w.-]*(?i:{})[\w.-]*)", FIRST_WORDS.join("|"), STEMS.join("|"));
        self.pattern
            .replace("<NAME>", &name)
            // A quote that may be escaped or absent.
            .replace("<QUOTE>", r#"(?:\\*["'`])?"#)
            // The start of a string, from which the value is read.
            .replace("<STRING>", r#"(?<value>(?:[brufNL@]|r#)?\\*["'`])"#)
            // An XML element's text, and the start of its closing tag.
            .replace("<ELEMENT_TEXT>", r"\s*(?:<!\[CDATA\[)?(?<value>[^<\n]+?)(?:\]\]>)?\s*</")
            // The rest of one shell command, up to the space before an argument.
            .replace("<ARGUMENTS>", r#"(?:[ \t](?:[^\n|;&]|\\\r?\n|[;&]\S|"[^"\n]*"|'[^'\n]*')*?)??[ \t]"#)
    }
}
