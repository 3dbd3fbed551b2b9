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

/// How the names end that credentials are assigned to, without letter case or separators.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "password", "passwd", "passphrase", "secret", "token",
    "apikey", "accesskey", "accountkey", "secretkey", "secretkeybase", "privatekey",
];
/// Endings that are telling only in an environment variable, and the shortest value for each.
const VARIABLES: &[(&str, usize)] = &[("_PASS", 8), ("_PWD", 8), ("_KEY", 20)];

/// Addresses whose path is the credential.
const WEBHOOKS: [&str; 3] =
    ["hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/"];

const SEPARATORS: [char; 3] = ['-', '_', '.'];
/// What code, escaped JSON and Markdown put around a name or a value.
const WRAPPING: [char; 7] = [' ', '\t', '"', '\'', '`', '\\', '*'];
/// No part of an ordinary name is so long.
const RANDOM_PART: usize = 16;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<_> = private_keys(text).chain(url_passwords(text)).chain(webhooks(text)).collect();
    let mut start = 0;
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && !SEPARATORS.contains(&c)) {
        let end = start + word.len();
        if let Some(at) = token_in(word, &text[..start]) {
            found.push(start + at..start + word.trim_end_matches('.').len());
        } else if let Some(value) = value_after(word, &text[end..]) {
            found.push(end + value.start..end + value.end);
        }
        start = end + text[end..].chars().next().map_or(0, char::len_utf8);
    }
    found
}

/// Where a token starts in `word`, which may open with the end of an escape (`\n`, `%3D`) or with a name.
fn token_in(word: &str, before: &str) -> Option<usize> {
    let is_token_at = |at: usize, is_random: fn(&str) -> bool| {
        PREFIXES.iter().any(|(prefix, least)| {
            let rest = word[at..].strip_prefix(prefix).filter(|rest| rest.len() >= *least);
            rest.is_some_and(|rest| rest.split(SEPARATORS).take(8).any(is_random))
        })
    };
    if word.len() < 15 {
        return None;
    }
    // `sk-learn-compatible-estimators` and `ASIA_PACIFIC_SOUTHEAST` are short words in one letter case.
    let is_no_word = |part: &str| {
        let is_all = |test: fn(&u8) -> bool| part.as_bytes().iter().all(test);
        part.len() >= RANDOM_PART || !(is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase))
    };
    let after_escape = [('\\', 1), ('%', 2)].into_iter().filter(|(escape, _)| before.ends_with(*escape));
    let mut inner =
        after_escape.map(|(_, at)| at).chain(word.match_indices(SEPARATORS).map(|(at, _)| at + 1));
    is_token_at(0, is_no_word)
        .then_some(0)
        .or_else(|| inner.find(|at| is_token_at(*at, |part| part.len() >= RANDOM_PART)))
}

/// The credential in `rest`, if `name` announces one.
fn value_after(name: &str, rest: &str) -> Option<Range<usize>> {
    let (announced, shortest) = announcement(name, rest)?;
    let value = announced.trim_start_matches(WRAPPING);
    let start = rest.len() - value.len();
    let is_quoted = rest[..start].ends_with(['"', '\'']);
    let ends: &[u8] = if is_quoted { b"\"'`" } else { b"\"'`,;&" };
    let length = value.bytes().take(4_096).take_while(|c| c.is_ascii_graphic() && !ends.contains(c)).count();
    let value = value[..length].trim_end_matches(['.', '\\']);
    // Code assigns calls, types and variables to such names; a credential mixes letters and digits.
    let is_code = value.starts_with(['$', ':', '/', '~', '<', '{'])
        || !is_quoted && value.contains(['(', '<', '[', '{']);
    let is_mixed =
        value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic());
    (value.len() >= shortest && is_mixed && !is_code).then_some(start..start + value.len())
}

/// What follows `Bearer `, `DB_PASSWORD=`, `"token":` or `--password `, and how short a credential there is.
fn announcement<'a>(name: &str, rest: &'a str) -> Option<(&'a str, usize)> {
    if name.eq_ignore_ascii_case("bearer") || name == "Basic" {
        return Some((rest.strip_prefix(' ')?, 16));
    }
    // Between two words lies an empty name for each mark, so looking past them all would be quadratic.
    let bare = Some(rest).filter(|_| !name.is_empty())?.trim_start_matches(WRAPPING);
    let assigned = ["=>", ":=", "=", ":"].iter().find_map(|sign| bare.strip_prefix(sign));
    let value = assigned.or(rest.strip_prefix(' ').filter(|_| name.starts_with("--")))?;
    let folded = name.replace(SEPARATORS, "").to_ascii_lowercase();
    let named = NAMES.iter().any(|ending| folded.ends_with(ending)).then_some(8);
    let variable = VARIABLES.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, shortest)| *shortest);
    Some((value, named.or(variable)?))
}

fn webhooks(text: &str) -> impl Iterator<Item = Range<usize>> {
    WEBHOOKS.into_iter().flat_map(|address| text.match_indices(address)).filter_map(|(at, address)| {
        let start = at + address.len();
        let path = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"/-_".contains(c)).next()?;
        (path.len() >= RANDOM_PART).then_some(start..start + path.len())
    })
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::secrets::Redactor;

    #[track_caller]
    fn check(secret: &str, places: &[&str]) {
        for place in places {
            assert_eq!(
                Redactor::default().text(&place.replace('@', secret)),
                place.replace('@', "[REDACTED]")
            );
        }
    }

    #[test]
    fn a_token_is_found_whatever_it_is_joined_to() {
        check(&format!("ghp_{}", "a1B2".repeat(9)), &[r#""one\n@""#, "token_@", "it is...@", "to=x%3D@&y"]);
    }

    #[test]
    fn a_value_is_found_however_it_is_assigned() {
        let places = [
            "login --password @ now",
            r#"{\"password\": \"@\"}"#,
            "password:\t@",
            "**Password:** @",
            "password: `@`",
            "'password' => '@',",
            "password := \"@\"",
            "secretKey: '@'",
            "DB_PASS=@",
            "STRIPE_KEY=@",
            "SECRET_KEY_BASE=@",
            "AccountKey=@;",
            "authorization: BEARER @",
        ];
        check("hunter2hunter2hunter2", &places);
        check("Tr0ub(4dor&3;x", &["PASSWORD=\"@\""]);
    }

    #[test]
    fn names_and_code_stay() {
        let texts = [
            "ASIA_PACIFIC_SOUTHEAST_REGION",
            "report-sk-2027-01-02-final-draft.md",
            "CACHE_KEY=user12345",
            "token: \"${{secrets.S3_TOKEN}}\"",
            "the token v2beta1-preview expires",
            "--token-file /run/s3/token",
        ];
        check("", &texts);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_token_survives_its_surroundings(
            before in r#"(token|=|:|"|\\|%|-|\.|é| |://|@|-----BEGIN |PRIVATE KEY-----|sk-|a1){0,12}"#,
            token in "ghp_[a-zA-Z0-9]{36}",
            after in "\\PC{0,8}",
        ) {
            let redacted = Redactor::default().text(&format!("{before}_{token}{after}"));
            prop_assert!(!redacted.contains(&token[4..]), "{redacted}");
        }
    }
}
