//! Whether a value that a pattern found is a credential, given its name and its place.

use super::harmless::{is_expression, is_identifier, is_label, is_placeholder, is_reference};
use super::names::{self, Kind};
use crate::secrets::mark::MARK;
use crate::secrets::randomness::{
    LONGEST_SHORT_NUMBER, could_be_random, has_random_run, is_mixed, is_random, is_scrambled, runs, words,
};

/// What the syntax around a value says of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// The value is data, with or without quotes.
    Data,
    /// A string is data, but a bare word may be code.
    Code,
    /// The same syntax often holds no secret, so the value must look like a password.
    Loose,
    /// Only a value with a generated part counts.
    Random,
    /// The value is a word in prose, and counts only if all of it looks generated.
    Prose,
    /// Several bare words, which count if they are a password's and one of them is generated.
    Passphrase,
    /// The syntax itself announces a token, as `Authorization: Bearer` does.
    Opaque,
    /// The value is a key or a provider's token, unless it is made of words.
    Token,
}

/// How the names of types and algorithms start that have a number in them.
#[rustfmt::skip]
const NUMBERED_TERMS: &[&str] = &[
    "aes", "argon", "base", "bcrypt", "blake", "bytes", "chacha", "char", "crc", "ed", "es", "float", "hs",
    "int", "md", "oauth", "pbkdf", "pkcs", "rs", "rsa", "scrypt", "secp", "sha", "string", "uint", "utf",
    "uuid", "varchar", "x",
];

const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

pub fn is_secret(value: &str, quote: Option<char>, kind: Kind, context: Context) -> bool {
    if value.contains(MARK) {
        // A part is redacted already. The rest goes too if it is more of the same credential.
        return context != Context::Token && has_random_run(value) && !value.contains(['"', '\'', ' ']);
    }
    match context {
        Context::Data => is_secret_data(value, quote, kind),
        Context::Code if quote.is_some() => is_secret_data(value, quote, kind),
        Context::Code => !is_expression(value) && is_unlike_code(value, quote, kind),
        // Tables of translations pair such names with messages.
        Context::Loose if value.contains(' ') || value.contains("\\u") => false,
        Context::Loose if kind == Kind::Unsure => is_generated(value, kind),
        Context::Loose => is_unlike_code(value, quote, kind),
        Context::Random => !value.contains(' ') && is_generated(value, kind),
        Context::Prose => {
            let is_code = value.starts_with(['(', '*', '&'])
                || value.contains("=\"")
                || is_expression(value)
                || is_identifier(value);
            !is_code && is_generated(value, kind) && is_random(value)
        }
        Context::Passphrase => kind == Kind::Password && has_random_run(value) && !is_label(value),
        Context::Opaque => {
            let is_one_word =
                value.len() < 16 && value.chars().all(|c| c.is_ascii_lowercase()) && !is_random(value);
            !is_one_word && !value.contains("=\"") && is_secret_data(value, quote, Kind::Credential)
        }
        Context::Token => is_token_body(value),
    }
}

/// For a value that cannot be an identifier.
fn is_secret_data(value: &str, quote: Option<char>, kind: Kind) -> bool {
    let is_document = quote.is_some() && value.contains("\n\n");
    if is_document {
        return false;
    }
    if is_generated(value, kind) {
        return true;
    }
    // `Bearer TOKEN` is left to the rows that keep its first word.
    let has_scheme = SCHEMES.iter().any(|scheme| value.to_ascii_lowercase().starts_with(scheme));
    if value.contains(' ') && !has_scheme && !is_placeholder(value) && value.split(' ').any(is_random_word) {
        return true;
    }
    let is_call = quote.is_none() && value.ends_with(['(', ')', ']']) && is_expression(value);
    if is_call || has_scheme || is_reference(value, quote) || is_placeholder(value) || is_label(value) {
        return false;
    }
    match kind {
        Kind::Password => value.len() >= 3,
        Kind::Credential => value.len() >= 8,
        Kind::Unsure if runs(value).eq([value]) && could_be_random(value) => true,
        Kind::Unsure => is_unlike_code(value, quote, kind),
    }
}

/// For a value that could as well be an identifier.
fn is_unlike_code(value: &str, quote: Option<char>, kind: Kind) -> bool {
    if is_generated(value, kind) {
        return !is_identifier(value);
    }
    if is_reference(value, quote) || is_placeholder(value) {
        return false;
    }
    match kind {
        Kind::Password => looks_chosen(value),
        Kind::Credential if value.starts_with('/') => true,
        Kind::Credential => value.len() >= 8 && looks_chosen(value),
        Kind::Unsure => value.len() > LONGEST_SHORT_NUMBER && runs(value).count() == 1 && looks_chosen(value),
    }
}

/// Whether what follows a provider's prefix is a token's, and not the rest of a branch's or a file's name.
pub fn is_token_body(body: &str) -> bool {
    let is_no_identifier = |run: &str| is_mixed(run) || words(run).len() == 1;
    let has_long_run = runs(body).any(|run| run.len() >= 16 && is_no_identifier(run));
    has_long_run || has_random_token(body) || is_random(body)
}

fn is_generated(value: &str, kind: Kind) -> bool {
    let is_one_piece = value.chars().all(|c| c.is_ascii_alphanumeric() || "+/=_-".contains(c));
    let is_random_piece = is_one_piece && value.len() >= 16 && is_random(value);
    if kind == Kind::Password {
        return is_random_piece || has_random_run(value) || is_scrambled(value);
    }
    let is_hexadecimal = |digits: &str| digits.chars().all(|c| c.is_ascii_hexdigit() || c == '_');
    let is_commit = value.len() <= LONGEST_SHORT_NUMBER && is_hexadecimal(value);
    let is_number =
        match value.trim_matches(['(', ')']).trim_end_matches(['u', 'U', 'l', 'L']).strip_prefix("0x") {
            Some(digits) => digits.len() <= 18 && is_hexadecimal(digits),
            None => false,
        };
    if is_commit || is_number || value.contains("://") || value.contains(' ') {
        return false;
    }
    is_random_piece || has_random_token(value)
}

/// Tokens are longer than passwords, which rules out more identifiers.
fn has_random_token(value: &str) -> bool {
    runs(value).any(|run| (run.len() >= 10 && is_random(run)) || (run.len() >= 32 && is_mixed(run)))
}

fn is_random_word(word: &str) -> bool {
    runs(word).eq([word]) && has_random_token(word)
}

/// A password as people make them, where an identifier could stand too: `hunter2`, `P@ssw0rd`, `123456`.
fn looks_chosen(value: &str) -> bool {
    if value.len() < 6 || value.contains(' ') {
        return false;
    }
    if value.chars().all(|c| c.is_ascii_digit()) {
        return true;
    }
    let inner = value.trim_start_matches(['&', '*', '$', '@', '!']);
    if inner.contains(['!', '@', '#', '$', '%', '^', '&', '*', '~']) {
        return is_mixed(value) || inner.trim_end_matches('!').contains(['!', '@', '#', '$']);
    }
    let words = words(value);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let is_term = words
        .windows(2)
        .any(|pair| is_number(pair[1]) && NUMBERED_TERMS.contains(&pair[0].to_ascii_lowercase().as_str()));
    if is_term || !is_mixed(value) {
        return false;
    }
    let ends_in_number = words.last().is_some_and(|word| is_number(word) && word.len() >= 2);
    if ends_in_number {
        let is_ticket = value.contains('-') && !value.contains(|c: char| c.is_ascii_lowercase());
        return !is_ticket;
    }
    let is_camel_case = words.windows(2).any(|pair| {
        is_number(pair[0]) && pair[1].len() >= 3 && pair[1].starts_with(|c: char| c.is_ascii_uppercase())
    });
    !is_camel_case && runs(value).count() == 1 && !words.iter().any(|word| names::is_secret_word(word))
}
