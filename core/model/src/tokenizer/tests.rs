//! Each step gives what the `tokenizers` library gives.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tokenizers::{NormalizedString, OffsetReferential, OffsetType, PreTokenizedString};

use super::*;

const TEXT: &str = "[aZΣİßé語가ﬁ２²_.+¿—🦀▁ \t\n\u{0}\u{301}\u{903}\u{a0}\u{ad}\u{200b}\u{fffd}]{0,16}";

fn normalizers() -> Vec<Value> {
    let bert = |lowercase, strip_accents: Option<bool>| json!({"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": strip_accents, "lowercase": lowercase});
    let mut all = vec![
        bert(true, None),
        bert(true, Some(false)),
        bert(false, None),
        json!({"type": "Strip", "strip_left": false, "strip_right": true}),
        json!({"type": "Replace", "pattern": {"String": "a"}, "content": "bc"}),
        json!({"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "▁"}),
        json!({"type": "Sequence", "normalizers": [{"type": "NFD"}, {"type": "StripAccents"}]}),
    ];
    all.extend(["Lowercase", "NFC", "NFKC", "NFKD"].map(|kind| json!({"type": kind})));
    all
}

fn pre_tokenizers() -> Vec<Value> {
    let metaspace = json!({"type": "Metaspace", "replacement": "▁", "add_prefix_space": true});
    vec![
        json!({"type": "BertPreTokenizer"}),
        json!({"type": "Whitespace"}),
        json!({"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, metaspace]}),
        json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": false}),
        json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}),
        metaspace,
    ]
}

fn read<T: serde::de::DeserializeOwned>(json: &Value) -> T {
    serde_json::from_str(&json.to_string()).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn normalizers_agree(json in prop::sample::select(normalizers()), text in TEXT, spaces in 0..6usize) {
        let text = text.replace('_', &" ".repeat(spaces));
        let mut expected = NormalizedString::from(text.as_str());
        tokenizers::Normalizer::normalize(&read::<tokenizers::NormalizerWrapper>(&json), &mut expected).unwrap();
        prop_assert_eq!(read::<Normalizer>(&json).apply(text), expected.get());
    }

    #[test]
    fn pre_tokenizers_agree(json in prop::sample::select(pre_tokenizers()), text in TEXT) {
        let mut expected = PreTokenizedString::from(text.as_str());
        tokenizers::PreTokenizer::pre_tokenize(&read::<tokenizers::PreTokenizerWrapper>(&json), &mut expected).unwrap();
        let expected = expected.get_splits(OffsetReferential::Normalized, OffsetType::None);
        let expected: Vec<_> = expected.into_iter().map(|(word, ..)| word).collect();
        prop_assert_eq!(read::<PreTokenizer>(&json).apply(vec![text]), expected);
    }
}
