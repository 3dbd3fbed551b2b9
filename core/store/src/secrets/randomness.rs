//! Telling generated text from words and identifiers.

/// For each letter from `a` to `z`, the letters that often follow it in identifiers, and those that
/// sometimes do.
#[rustfmt::skip]
const FOLLOWERS: [(&str, &str); 26] = [
    ("bcdgilmnprst", "aefkuvwxy"), ("ailu", "bcejorsy"), ("aehiklort", "bcdfmpsuy"),
    ("aeio", "bcdfhlrstuy"), ("acdefglmnprstvx", "bikoquwy"), ("efio", "acdlnrstuy"),
    ("e", "aghilnorstu"), ("aeio", "mrtu"), ("acdefglmnoprstvz", "bx"),
    ("", "aeos"), ("e", "ais"), ("aeiloy", "bcdfgpstuv"),
    ("aeiop", "bdlmstu"), ("acdefgiost", "bklnpruvy"), ("cdlmnprstuw", "abefgikovx"),
    ("aeilort", "cdfhkpsuy"), ("u", "l"), ("aeimorsty", "bcdfgklnpuv"),
    ("acehilopstu", "fgkmnqrwy"), ("aehiorstuy", "cdflmnpwx"), ("elmnprst", "abcdfgi"),
    ("ae", "iop"), ("", "aehinors"), ("", "ceipt"),
    ("p", "amnst"), ("e", "ai"),
];

/// The [`oddness`] of nearly all generated text, and of few identifiers.
const RANDOM: isize = 7;
/// The oddness that plain words stay under.
const DOUBTFUL: isize = 2;
/// Shorter text says too little about how it was made.
const SHORTEST_RANDOM_RUN: usize = 8;
/// The longest commit hash that git abbreviates to, and longer than a port, a date or a Unix time.
pub const LONGEST_SHORT_NUMBER: usize = 12;

/// The stretches of ASCII letters and digits.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// The words of an identifier or a phrase: `myAPIKey_2` has `my`, `API`, `Key` and `2`.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in runs(text) {
        let mut start = 0;
        for at in 1..run.len() {
            if starts_word(run.as_bytes(), at) {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
}

fn starts_word(run: &[u8], at: usize) -> bool {
    let (before, here) = (run[at - 1], run[at]);
    if before.is_ascii_digit() != here.is_ascii_digit() {
        return true;
    }
    let lower_follows = run.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    here.is_ascii_uppercase() && (before.is_ascii_lowercase() || lower_follows)
}

/// Points for each way in which a run differs from a word. The weights were fitted to part identifiers in
/// real code from random strings.
fn oddness(run: &str) -> isize {
    let has_lower_case = run.contains(|c: char| c.is_ascii_lowercase());
    let mut points = 0;
    for word in words(run) {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            points += 1;
            continue;
        }
        points += if word.len() <= 2 { 4 } else { 1 };
        for pair in word.as_bytes().windows(2) {
            let (often, sometimes) = FOLLOWERS[usize::from(pair[0].to_ascii_lowercase() - b'a')];
            points += match char::from(pair[1].to_ascii_lowercase()) {
                next if often.contains(next) => -1,
                next if sometimes.contains(next) => 1,
                _ => 3,
            };
            if has_lower_case && pair[1].is_ascii_uppercase() {
                points += 1;
            }
        }
    }
    points
}

/// Whether `text` as a whole looks generated.
pub fn is_random(text: &str) -> bool {
    let length: usize = runs(text).map(str::len).sum();
    let is_hexadecimal = text.chars().all(|c| c.is_ascii_hexdigit() || c == '-') && is_mixed(text);
    if is_hexadecimal && length >= 10 {
        return true;
    }
    let points: isize = runs(text).map(oddness).sum();
    // A long identifier gathers points, and so do the short parts of a name such as `s3-eu-west-1`.
    let points_per_ten = points * 10 / length.max(1).cast_signed();
    if runs(text).count() == 1 {
        points >= RANDOM && points_per_ten >= 5
    } else {
        length >= 12 && points_per_ten >= 12
    }
}

/// Whether `text` looks like a generated password whose punctuation leaves no run long enough to judge.
pub fn is_scrambled(text: &str) -> bool {
    let length: usize = runs(text).map(str::len).sum();
    let points: isize = runs(text).map(oddness).sum();
    let is_varied = has_both_cases(text) && is_mixed(text) && !text.contains(' ');
    is_varied && text.len() >= 10 && points >= 2 * length.cast_signed()
}

/// A weaker test, for a place that seldom holds anything but a credential.
pub fn could_be_random(text: &str) -> bool {
    runs(text).any(|run| run.len() >= 12 && has_both_cases(run) && oddness(run) >= DOUBTFUL)
}

/// Whether some stretch of letters and digits in `text` looks generated.
pub fn has_random_run(text: &str) -> bool {
    runs(text).any(|run| run.len() >= SHORTEST_RANDOM_RUN && is_random(run))
}

/// Whether `text` has both letters and digits.
pub fn is_mixed(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic())
}

fn has_both_cases(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase()) && text.contains(|c: char| c.is_ascii_uppercase())
}

/// Whether a secret's value could also occur in ordinary text, as a word, a name, an address or a number.
pub fn is_word_like(value: &str) -> bool {
    let value = value.trim();
    if value.chars().count() < 6 {
        return true;
    }
    if value.chars().all(|c| c.is_ascii_digit()) {
        return value.len() <= LONGEST_SHORT_NUMBER;
    }
    // An abbreviation such as `mysql8` is too short to tell from generated text.
    let stem = value.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.len() <= SHORTEST_RANDOM_RUN && stem.chars().all(|c| c.is_ascii_lowercase()) && value.len() < 12 {
        return true;
    }
    let is_plain = value.chars().all(|c| c.is_alphanumeric() || " -_.:/@'".contains(c));
    let is_login_address = value.contains(':') && value.contains('@');
    let has_digits_within = runs(value).any(|run| {
        let stem = run.trim_matches(|c: char| c.is_ascii_digit());
        run.len() > LONGEST_SHORT_NUMBER && (stem.is_empty() || is_mixed(stem))
    });
    let is_generated = is_random(value) || has_random_run(value) || has_digits_within;
    is_plain && !is_login_address && !is_generated && !is_passphrase(value)
}

/// So many words in a row come together only on purpose.
fn is_passphrase(value: &str) -> bool {
    let is_full_word = |word: &&str| word.len() >= 3 && word.chars().all(char::is_alphabetic);
    value.len() >= 24 && value.split([' ', '-']).filter(is_full_word).count() >= 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_is_split_into_its_words() {
        assert_eq!(words("myAPIKey_2 é x509v"), ["my", "API", "Key", "2", "x", "509", "v"]);
    }

    #[test]
    fn words_names_addresses_and_short_numbers_are_word_like() {
        #[rustfmt::skip]
        let values = [
            "postgres", "admin123", "localhost", "my-app", "5432", "20270102", "x7Kp", "hunter2", "Password1",
            "mysql8", "rabbitmq", "ec2-user", "k8s-prod", "us-east-1", "127.0.0.1", "db.internal:5432",
            "ada@example.com", "https://api.example.com/v1", "/var/lib/app", "my_app_production",
            "changeme\n", "open sesame", "contraseña", "пароль", "MyCompanyName", "production2027",
            "gpt-4o-mini", "s3-eu-west-1",
        ];
        for value in values {
            assert!(is_word_like(value), "{value}");
        }
    }

    #[test]
    fn generated_values_and_passphrases_are_not() {
        #[rustfmt::skip]
        let values = [
            "q7Zk2LmX9vRt", "kXvqTzRwpLmB", "wqzkxvjhtrpm", "4be1c07d93aa", "8210476395018264", "Tr0ub4dor&3",
            "Summer2027!", "hunter2hunter2", "correct horse battery staple", "first line\nsecond line",
            "3f2b8c1e-9d4a-4e7b-a1c5-0d6e8f9a2b3c", "postgres://app:hunter2@db/app",
            "production-key-q7Zk2LmX9vRt",
        ];
        for value in values {
            assert!(!is_word_like(value), "{value}");
        }
    }
}
