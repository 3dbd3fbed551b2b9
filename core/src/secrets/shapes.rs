//! Credentials that are not in the vault, known by their shape.

use std::ops::Range;

/// How a provider's tokens start, and the fewest characters that follow.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("whsec_", 16),
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 20), ("glpat-", 16),
    ("xoxb-", 10), ("xoxp-", 10), ("xoxa-", 10), ("xoxs-", 10), ("xapp-", 10),
    ("AKIA", 16), ("ASIA", 16), ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 20),
    ("hf_", 30), ("npm_", 30), ("pypi-", 40), ("dop_v1_", 40), ("gsk_", 30), ("xai-", 30), ("SG.", 40),
    ("AGE-SECRET-KEY-", 40), ("eyJ", 40),
];

/// How the names end that credentials are assigned to.
const NAMES: &[&str] = &[
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "api_key",
    "api-key",
    "access_key",
    "secret_key",
    "private_key",
];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<_> = private_keys(text).chain(url_passwords(text)).collect();
    let mut start = 0;
    for word in text.split(|c: char| !is_token_character(c)) {
        let end = start + word.len();
        if is_token(word) {
            found.push(start..start + word.trim_end_matches('.').len());
        } else if let Some(value) = value_after(word, &text[end..]) {
            found.push(end + value.start..end + value.end);
        }
        start = end + text[end..].chars().next().map_or(0, char::len_utf8);
    }
    found
}

fn is_token_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

fn is_token(word: &str) -> bool {
    // A name such as `sk-learn-compatible-estimators` is short words in lower case.
    let is_a_name = |rest: &str| {
        rest.split(['-', '_', '.'])
            .all(|part| part.len() < 16 && part.bytes().all(|c| c.is_ascii_lowercase()))
    };
    word.len() >= 15
        && PREFIXES.iter().any(|(prefix, least)| {
            word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= *least && !is_a_name(rest))
        })
}

/// The credential in `rest`, if `name` announces one: `Bearer x`, `DB_PASSWORD=x` or `"token": "x"`.
fn value_after(name: &str, rest: &str) -> Option<Range<usize>> {
    let ends_with = |ending: &&str| {
        name.len().checked_sub(ending.len()).is_some_and(|at| name[at..].eq_ignore_ascii_case(ending))
    };
    let (value, shortest) = match name {
        "Bearer" | "bearer" | "Basic" => (rest.strip_prefix(' ')?, 16),
        _ if NAMES.iter().any(ends_with) => {
            (rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(['=', ':'])?, 8)
        }
        _ => return None,
    };
    let value = value.trim_start_matches(['"', '\'', ' ']);
    let start = rest.len() - value.len();
    let length =
        value.bytes().take(4_096).take_while(|c| c.is_ascii_graphic() && !b"\"'`,;&".contains(c)).count();
    let value = value[..length].trim_end_matches('.');
    // Code assigns calls, types and variables to such names; a credential mixes letters and digits.
    let is_code = value.contains(['(', '<', '[', '{']) || value.starts_with(['$', ':', '/', '~']);
    let is_mixed =
        value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic());
    (value.len() >= shortest && is_mixed && !is_code).then_some(start..start + value.len())
}

fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, scheme_end)| {
        let start = at + scheme_end.len();
        let authority = text[start..].split(|c: char| c.is_whitespace() || "/\"'".contains(c)).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let start = start + user.len() + 1;
        (!password.is_empty() && !password.starts_with(['$', '<', '{', '[']))
            .then_some(start..start + password.len())
    })
}

/// A key whose last line is missing ends where its base64 does.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts: Vec<_> = text.match_indices("-----BEGIN ").map(|(at, _)| at).chain([text.len()]).collect();
    (1..starts.len()).filter_map(move |next| {
        let (start, block) = (starts[next - 1], &text[starts[next - 1]..starts[next]]);
        let mut parts = block.split_inclusive("-----");
        let opening = parts.next()?.len() + parts.next().filter(|label| label.contains("PRIVATE KEY"))?.len();
        let length = match (parts.next(), parts.next()) {
            (Some(body), Some(closing)) if closing.starts_with("END ") => body.len() + closing.len(),
            _ => block[opening..]
                .bytes()
                .take_while(|c| c.is_ascii_alphanumeric() || b"+/=\r\n\\".contains(c))
                .count(),
        };
        (length > 16).then_some(start..start + opening + length)
    })
}
