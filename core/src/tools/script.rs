//! Which variables a shell script expects from its environment. It is a rule of thumb, not a parser.

use std::collections::BTreeSet;

/// The shell sets these by itself.
const OF_THE_SHELL: [&str; 9] =
    ["HOSTNAME", "IFS", "LINENO", "OLDPWD", "PPID", "PWD", "RANDOM", "SECONDS", "UID"];

/// In order of name.
pub(super) fn variables_needed_by(script: &str) -> Vec<String> {
    let script = without_single_quoted(script);
    let assigned = assigned_in(&script);
    let is_needed = |name: &&str| !OF_THE_SHELL.contains(name) && !assigned.contains(name);
    variables_in(&script).into_iter().filter(is_needed).map(str::to_owned).collect()
}

/// The shell expands nothing there, and a program such as `awk` has variables of its own.
fn without_single_quoted(script: &str) -> String {
    let (mut kept, mut open_quote) = (String::new(), None);
    for character in script.chars() {
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(character, '\'' | '"') {
            open_quote = Some(character);
        }
        kept.push(if open_quote == Some('\'') { ' ' } else { character });
    }
    kept
}

/// By `NAME=`, `for NAME` or `read NAME`.
fn assigned_in(script: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for statement in script.split([';', '&', '|', '(', '\n']) {
        let words = statement.split_whitespace();
        names.extend(words.clone().filter_map(|word| Some(word.split_once('=')?.0)));
        names.extend(words.skip_while(|word| !["for", "read"].contains(word)));
    }
    names
}

/// By convention only those in capitals come from the environment.
fn variables_in(script: &str) -> BTreeSet<&str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let after_dollars = script.split('$').skip(1).map(|rest| rest.trim_start_matches('{'));
    let names = after_dollars.filter_map(|rest| rest.split(|c| !is_part(c)).next());
    names
        .filter(|name| name.starts_with(|c: char| c.is_ascii_uppercase()) && *name == name.to_uppercase())
        .collect()
}
