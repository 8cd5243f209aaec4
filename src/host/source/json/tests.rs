use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn rebuilt(json: Json) -> Value {
    if json.is_object() {
        return json.fields().map(|(key, value)| (key, rebuilt(value))).collect();
    }
    if json.is_list() {
        return json.items().map(rebuilt).collect();
    }
    let scalar = json.string().map(Value::from).or(json.flag().map(Value::from));
    scalar.or(json.number::<i64>().map(Value::from)).unwrap_or_default()
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "[a\"\\\\\n\t\u{1b}é😀{}:,]{0,70}".prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::btree_map("[a-z]{0,9}", inner, 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn it_reads_what_serde_json_writes(value in any_value()) {
        for text in [format!("{value}"), format!("{value:#}\r\n")] {
            prop_assert_eq!(&rebuilt(Parser::default().parse(&text).unwrap()), &value);
        }
    }

    #[test]
    fn a_record_that_is_cut_or_glued_to_the_next_is_damage(value in any_value(), cut in any::<prop::sample::Index>()) {
        let whole = format!(r#"{{"type":{value}}}"#);
        let start = &whole[..whole.floor_char_boundary(1 + cut.index(whole.len() - 1))];
        for text in [start.to_owned(), format!("{start}{whole}"), whole.repeat(2)] {
            prop_assert_eq!(Parser::default().parse(&text).err(), Some(Damage::NotJson), "{}", text);
        }
    }
}

#[test]
fn half_a_surrogate_pair_costs_one_character() {
    let text = r#""\ud83d\ude00 \ud83d \ude00 \\ud83d \ud83d\u0041 \u12 \é""#;
    assert_eq!(Parser::default().parse(text).unwrap().string().unwrap(), "😀 � � \\ud83d �A �u12 �é");
}

#[test]
fn an_outline_gives_the_spans_of_records_without_indexing_them() {
    let mut parser = Parser::default();
    let records = parser.outline(r#"{"messages": [{"a": [1, {}]}, 2], "id": "x"}"#, 2).unwrap();
    assert_eq!(records.get("messages").items().map(Json::raw).collect::<Vec<_>>(), [r#"{"a": [1, {}]}"#, "2"]);
    assert!(!records.get("messages").item(0).has("a"));
    assert_eq!(records.word("id"), "x");
}

#[test]
fn only_lone_surrogates_are_replaced() {
    let mut bytes = br#""\ud83d\ude00 \ud83d \ude00 \\ud83d""#.to_vec();
    replace_lone_surrogates(&mut bytes);
    assert_eq!(serde_json::from_slice::<String>(&bytes).unwrap(), "😀 \u{fffd} \u{fffd} \\ud83d");
}
