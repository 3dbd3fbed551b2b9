//! Whatever a file looks like, an edit changes one entry and loses nothing.

use std::path::Path;

use proptest::prelude::*;
use serde_json::json;

use super::Document;

/// Lines that may each be left out, with any line ends, with or without a BOM and a final newline.
fn saved(
    open: &'static str,
    lines: &'static [&'static str],
    close: &'static str,
) -> impl Strategy<Value = String> {
    let choices =
        prop::collection::vec((any::<bool>(), prop::sample::select(&["\n", "\r\n"][..])), lines.len());
    (choices, any::<bool>(), any::<bool>()).prop_map(move |(choices, bom, final_newline)| {
        let kept = lines.iter().zip(choices).filter(|(_, (keep, _))| *keep);
        let body: String = kept.map(|(line, (_, end))| format!("{line}{end}")).collect();
        let text = format!("{}{open}{body}{close}", if bom { "\u{feff}" } else { "" });
        if final_newline { text } else { text.trim_end().into() }
    })
}

const TOML: &[&str] = &[
    "# my settings",
    "model   =  'x'  # aligned",
    "",
    "[plugins.other]",
    "list = [\n  1, # one\n  2,\n]",
    "[[servers]]\nname = \"ü\"",
    "# the end",
];
const JSON5: &[&str] = &[
    "  // my settings",
    "  model: 'x', // aligned",
    "",
    "  /* block */ \"n\": 0x1F,",
    "  plugins: { other: { enabled: true }, /* inline */ },",
    "  // the end",
];

fn check(name: &str, text: &str) -> Result<(), TestCaseError> {
    let parse = |bytes: Vec<u8>| Document::parse(Path::new(name), bytes).unwrap();
    let key = ["plugins", "signet@local", "enabled"].map(String::from);
    let mut document = parse(text.into());
    let mut expected = document.data();
    let had_plugins = expected.get("plugins").is_some();
    let original = expected.clone();
    document.set(&key, &json!(true)).unwrap();
    expected["plugins"]["signet@local"]["enabled"] = json!(true);
    let edited = document.saved().unwrap().source().to_vec();
    let mut document = parse(edited.clone());
    prop_assert_eq!(document.data(), expected);

    document.remove(&key[..if had_plugins { 2 } else { 1 }]);
    let undone = document.saved().unwrap().source().to_vec();
    prop_assert_eq!(parse(undone.clone()).data(), original);
    if had_plugins {
        prop_assert_eq!(String::from_utf8_lossy(&undone), text);
    }
    for bytes in [edited, undone] {
        let after = String::from_utf8(bytes).unwrap();
        prop_assert_eq!(after.starts_with('\u{feff}'), text.starts_with('\u{feff}'));
        for line in text.trim_start_matches('\u{feff}').split_inclusive('\n') {
            if line.contains("settings") || line.contains("aligned") || line.contains("the end") {
                prop_assert_eq!(after.matches(line).count(), 1, "{:?} in {:?}", line, after);
            }
        }
    }
    Ok(())
}

/// A document that is kept from one edit to the next must act as one that is read afresh for each.
fn check_reuse(text: &str, edits: &[(bool, &str)]) -> Result<(), TestCaseError> {
    let parse = |bytes: &[u8]| Document::parse(Path::new("config.toml"), bytes.into()).unwrap();
    let mut kept = parse(text.as_bytes());
    for (step, (is_removal, key)) in edits.iter().enumerate() {
        let key: Vec<_> = key.split('.').map(String::from).collect();
        let edit = |mut document: Document| {
            if *is_removal {
                document.remove(&key);
            } else {
                document.set(&key, &json!({"step": step})).unwrap();
            }
            document.saved().unwrap()
        };
        let fresh = edit(parse(kept.source()));
        kept = edit(kept);
        prop_assert_eq!(String::from_utf8_lossy(kept.source()), String::from_utf8_lossy(fresh.source()));
        prop_assert_eq!(kept.data(), parse(kept.source()).data());
    }
    Ok(())
}

fn edits() -> impl Strategy<Value = Vec<(bool, &'static str)>> {
    const KEYS: &[&str] = &["plugins.a", "plugins.other", "hooks.state.a", "hooks.state.b", "hooks", "top"];
    prop::collection::vec((prop::bool::weighted(0.25), prop::sample::select(KEYS)), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn toml_keeps_its_data_comments_and_line_ends(text in saved("", TOML, "")) {
        check("config.toml", &text)?;
    }

    #[test]
    fn toml_need_not_be_parsed_again(text in saved("", TOML, ""), edits in edits()) {
        check_reuse(&text, &edits)?;
    }

    #[test]
    fn json5_keeps_its_data_comments_and_line_ends(text in saved("{\n", JSON5, "}\n")) {
        check("config.json", &text)?;
    }
}
