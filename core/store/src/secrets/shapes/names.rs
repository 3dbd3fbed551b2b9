//! What a variable's, field's or flag's name says of its value.

use std::ops::Range;

use crate::secrets::randomness::words;

/// Every secret's name holds one of these.
pub const STEMS: [&str; 7] = ["pass", "pw", "secret", "token", "key", "auth", "credential"];

/// Words that are part of a name although a space follows them, as in `API key`.
pub const FIRST_WORDS: [&str; 6] = ["api ", "access ", "secret ", "private ", "license ", "encryption "];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// `DB_PASSWORD`: a person may have chosen the value, so it can look like anything.
    Password,
    /// `apiKey`: the value is a credential unless it is code.
    Credential,
    /// `token`: the word has other meanings, so the value must look generated.
    Unsure,
}

/// Words that follow a secret's name and leave it one.
#[rustfmt::skip]
const VARIANTS: &[&str] = &[
    "prod", "production", "dev", "development", "stage", "staging", "test", "qa", "local", "live", "old",
    "new", "previous", "current", "primary", "secondary", "backup", "admin", "root", "ro", "rw", "v", "b",
    "base", "hex", "data", "value", "plain", "raw", "confirmation",
];

/// Words that follow a secret's name and make it a fact about the secret.
#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "file", "filename", "path", "dir", "url", "uri", "endpoint", "name", "names", "id", "ids", "arn", "ref",
    "type", "kind", "hash", "digest", "sha", "fingerprint", "length", "len", "size", "count", "limit",
    "index", "ttl", "timeout", "expiry", "expires", "at", "field", "label", "prompt", "header", "prefix",
    "pattern", "regex", "format", "algorithm", "alg", "version", "policy", "env", "var", "command", "cmd",
    "error", "message", "oid", "address", "chars", "alphabet", "class", "code", "stdin",
];

/// Words that make a key, a token or a secret a credential.
#[rustfmt::skip]
const OF_CREDENTIALS: &[&str] = &[
    "api", "access", "account", "app", "auth", "bearer", "bot", "client", "consumer", "encryption", "jwt",
    "license", "master", "oauth", "private", "refresh", "secret", "session", "shared", "signing",
    "subscription", "webhook",
];

/// Words that make a key or a token something public.
#[rustfmt::skip]
const OF_OTHERS: &[&str] = &[
    "public", "pub", "publishable", "cache", "foreign", "sort", "partition", "row", "idempotency", "object",
    "host", "gpg", "page", "next", "continuation", "pad", "eos", "bos", "unk", "websocket",
];

/// Words that make `pass` or `pw` a password.
#[rustfmt::skip]
const OF_ACCOUNTS: &[&str] = &[
    "db", "database", "user", "admin", "root", "smtp", "mail", "email", "ftp", "ssh", "proxy", "redis",
    "mysql", "pg", "postgres", "mongo", "ldap", "auth", "login", "default", "become", "key", "store",
];

/// The kind of the name at `place`, unless the colon after it assigns nothing.
pub fn kind_at(text: &str, place: Range<usize>) -> Option<Kind> {
    let (before, name, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let is_path_in_code = after.starts_with("::");
    let is_image_or_user = before.ends_with('/') && after.starts_with(':') && !after.starts_with(": ");
    let is_test_result = name == "PASS" && after.starts_with(':');
    if is_path_in_code || is_image_or_user || is_test_result { None } else { kind(name) }
}

/// `None` if the name is not a secret's.
pub fn kind(name: &str) -> Option<Kind> {
    let words: Vec<_> = words(name).into_iter().map(str::to_ascii_lowercase).collect();
    let (at, kind) = (0..words.len()).rev().find_map(|at| {
        let before = words[..at].last().map_or("", String::as_str);
        Some((at, kind_of_word(before, &words[at])?))
    })?;
    let after = &words[at + 1..];
    let is_variant = |word: &String| VARIANTS.contains(&word.as_str()) || word.parse::<u32>().is_ok();
    if after.iter().all(is_variant) {
        return Some(kind);
    }
    if after.iter().any(|word| PROPERTIES.contains(&word.as_str())) {
        return None;
    }
    Some(Kind::Unsure)
}

/// Whether `word` is the name of a kind of secret, as in the label `Enter password`.
pub fn is_secret_word(word: &str) -> bool {
    ["password", "passwd", "passphrase", "pass", "pwd", "secret", "token", "key", "apikey"]
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known))
}

fn kind_of_word(before: &str, word: &str) -> Option<Kind> {
    if ["password", "passwd", "passphrase", "passcode"].iter().any(|ending| word.ends_with(ending)) {
        return Some(Kind::Password);
    }
    match word {
        "pwd" | "requirepass" | "masterauth" | "rootpw" | "bindpw" => return Some(Kind::Password),
        "auth" | "authorization" | "credential" | "credentials" => return Some(Kind::Unsure),
        "passwords" | "secrets" | "tokens" => return Some(Kind::Unsure),
        "keys" if OF_CREDENTIALS.contains(&before) => return Some(Kind::Unsure),
        _ => {}
    }
    let ending = ["pass", "pwd", "pw", "secret", "token", "key"].into_iter().find(|it| word.ends_with(it))?;
    // `apikey` is read as `api_key`.
    let joined = &word[..word.len() - ending.len()];
    let owner = if joined.is_empty() { before } else { joined };
    match ending {
        "pass" | "pwd" | "pw" if OF_ACCOUNTS.contains(&owner) => Some(Kind::Password),
        "pass" | "pwd" | "pw" if joined.is_empty() => Some(Kind::Unsure),
        "pass" | "pwd" | "pw" => None,
        _ if OF_CREDENTIALS.contains(&owner) => Some(Kind::Credential),
        _ if OF_OTHERS.contains(&owner) => None,
        "key" if before.is_empty() || !joined.is_empty() => None,
        _ => Some(Kind::Unsure),
    }
}
