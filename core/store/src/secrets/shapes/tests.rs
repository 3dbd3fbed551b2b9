//! In an example, `«` and `»` surround what must be redacted, and all else must stay. `{12}` stands for
//! twelve random letters and digits, and `{12 hex}`, `{12 upper}` and `{12 letters}` for those of one kind.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::*;
use crate::secrets::mark::MARK;

const DRAWS: u64 = 10;

fn filled(example: &str, seed: u64) -> String {
    static SLOT: LazyLock<regex::Regex> =
        LazyLock::new(|| regex::Regex::new(r"\{([0-9]+)(?: (hex|upper|letters))?\}").unwrap());
    const ALL: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    let mut random = fastrand::Rng::with_seed(seed);
    let fill = |slot: &regex::Captures| {
        let alphabet = match slot.get(2).map(|kind| kind.as_str()) {
            Some("hex") => "0123456789abcdef",
            Some("upper") => &ALL[26..],
            Some(_) => &ALL[..52],
            None => ALL,
        };
        let draw = |_| char::from(alphabet.as_bytes()[random.usize(..alphabet.len())]);
        (0..slot[1].parse().unwrap()).map(draw).collect::<String>()
    };
    SLOT.replace_all(example, fill).into_owned()
}

/// The text to redact, and what it must become.
fn case(example: &str, seed: u64) -> (String, String) {
    let marked = filled(example, seed);
    let parts = marked.split(['«', '»']).enumerate();
    let expected = parts.map(|(index, part)| if index % 2 == 0 { part } else { MARK }).collect();
    (marked.replace(['«', '»'], ""), expected)
}

/// A file has one example to a line, with `⏎` for a line end, and comments that start with `##`.
fn examples(file: &str) -> impl Iterator<Item = String> {
    file.lines()
        .filter(|line| !line.is_empty() && !line.starts_with("##"))
        .map(|line| line.replace('⏎', "\n"))
}

/// Reports every example that fails, since one change to a rule often moves several.
#[track_caller]
fn check(examples: impl IntoIterator<Item = String>) {
    let mut failures = Vec::new();
    for example in examples {
        for seed in 0..DRAWS {
            let (text, expected) = case(&example, seed);
            let redacted = redact(&text);
            if redacted != expected || redact(&redacted) != redacted {
                failures.push(format!("{text:?} became {redacted:?}"));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_row_finds_its_own_example() {
    let without = |text: &str, found| String::from_utf8(blanked(text.as_bytes(), found)).unwrap();
    for token in TOKENS {
        let regex = compile(&token.regex()).unwrap();
        for prefix in token.prefixes {
            let example = format!("Use «{prefix}{}».", token.example);
            let (text, expected) = case(&example, 0);
            assert_eq!(without(&text, find_tokens(&regex, &text)), expected, "{text}");
            check([example]);
        }
    }
    for form in forms::all() {
        let (text, expected) = case(form.example, 0);
        let regex = compile(&form.regex()).expect(form.example);
        assert!((form.clue)(&Clues::of(&text)), "{text}");
        assert_eq!(without(&text, find_values(form, &regex, &text)), expected);
    }
    check(forms::all().map(|form| form.example.to_owned()));
}

#[test]
fn credentials_are_redacted_and_the_text_around_them_stays() {
    check(examples(include_str!("cases/secret.txt")));
}

#[test]
fn code_references_and_prose_stay() {
    check(examples(include_str!("cases/ordinary.txt")));
}

#[test]
fn prose_and_plain_code_compile_no_pattern() {
    let prose = "The token expires after an hour, so ask for a new password at \
        https://example.com/reset?lang=en. Mail ada@example.com if the key is lost, and keep it secret. \
        It's a basic task-runner with \"auth\" built in; the bearer of a cookie is identified by name. \
        We use curl and MySQL, and the login page passes its tests.";
    let code =
        "let token = lexer.next_token(); if password.is_empty() { return Token::End; } secret: Secret,";
    let text = format!("{prose}\n{code}");
    let clues = Clues::of(&text);
    for token in TOKENS {
        assert!(!clues.has_token(token.prefixes), "{:?}", token.prefixes);
    }
    for form in forms::all() {
        assert!(!(form.clue)(&clues), "{}", form.example);
    }
}

/// Pieces of the syntax that the patterns look for, in any order.
const DEBRIS: &str = concat!(
    r#"(password|DB_PASSWORD|token|--secret|=|:|: \||"|'|\\|\\n|%|-|\.|é|…| |\n|;|&|\?|\(|\)|<|>|</|://|@|\$|"#,
    r"curl -u |mysql -p|Cookie: |Bearer |-----BEGIN |PRIVATE KEY-----|sk-|a1|q7Zk2LmX9vRt|\[REDACTED\]){0,16}",
);

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_token_survives_its_surroundings(before in DEBRIS, token in "ghp_[a-zA-Z0-9]{36}", after in "\\PC{0,8}") {
        let redacted = redact(&format!("{before}_{token}{after}"));
        prop_assert!(!redacted.contains(&token[4..]), "{redacted}");
    }

    #[test]
    fn redacting_again_changes_nothing(text in DEBRIS) {
        let redacted = redact(&text);
        prop_assert_eq!(redact(&redacted), redacted);
    }

    #[test]
    fn no_punctuation_in_a_password_cuts_it_short(
        // After `user:`, digits and then `?=` would be a port and a query.
        start in "[a-z][a-z0-9]{0,2}",
        punctuation in "[[:punct:]]{1,2}",
        place in prop::sample::select(vec![
            "DB_PASSWORD=«»", "password: «»", "password = «»", "redis://app:«»@cache/0", "mysql -p«» app",
            "curl -u ada:«» localhost", "<password>«»</password>", "Uid=sa;Pwd=«»;Port=1", "{\"password\": «quoted»}",
        ]),
    ) {
        let password = format!("{start}{punctuation}q7Zk2LmX9vRt");
        let quoted = serde_json::Value::from(password.as_str()).to_string();
        let escaped = if place.starts_with('<') { password.replace('<', "&lt;") } else { password };
        let redacted = redact(&place.replace("«quoted»", &quoted).replace("«»", &escaped));
        prop_assert!(!redacted.contains("q7Zk2LmX9vRt"), "{redacted}");
    }
}
