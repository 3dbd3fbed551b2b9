//! Our tree against serde_yaml's own reading, and the count of brackets against how they were written.

use proptest::prelude::*;
use serde_json::Value;

use super::{brackets, decode, parse};

fn data() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "[a-c1 :#'\"\\\\\n\\[\\]{}é]{0,6}".prop_map(Value::from),
    ];
    scalar.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[a-d]", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn map() -> impl Strategy<Value = Value> {
    prop::collection::vec(("[a-d]", data()), 1..4).prop_map(Value::from_iter)
}

fn depth_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}

fn read(document: &str) -> Value {
    decode(&parse(document).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn what_is_written_is_read_back(value in data()) {
        prop_assert_eq!(read(&serde_yaml::to_string(&value).unwrap()), value);
    }

    #[test]
    fn merges_agree_with_serde_yamls(first in map(), second in map(), own in data()) {
        let document = format!("x: &x {first}\ny: &y {second}\nz: [{{a: {own}, <<: [*x, *y]}}]\n<<: *y\n");
        let mut expected: serde_yaml::Value = serde_yaml::from_str(&document).unwrap();
        expected.apply_merge().unwrap();
        prop_assert_eq!(read(&document), serde_json::to_value(expected).unwrap());
    }

    #[test]
    fn brackets_in_quotes_are_not_counted(value in map()) {
        prop_assert_eq!(brackets::depth(&value.to_string()), depth_of(&value));
    }
}
