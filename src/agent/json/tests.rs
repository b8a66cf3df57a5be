use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

fn any_value() -> impl Strategy<Value = Value> {
    let text = || "[a\"\\\\/\n\t\x01é🙂{}:, ]{0,40}(a{0,150}[\\\\\n\"]{1,3}){0,5}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        (-1e30..1e30).prop_map(|number: f64| Value::from(number)),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::btree_map("[a-c]{1,20}", inner, 0..5).prop_map(|it| json!(it)),
        ]
    })
}

fn assert_alike(field: Field, value: &Value) {
    assert_eq!(field.is_present(), !value.is_null());
    assert_eq!(field.text().as_deref(), value.as_str());
    assert_eq!(field.number().map(i64::from), value.as_i64());
    assert_eq!(field.is_true(), value == true);
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    assert_eq!(field.items().count(), items.len());
    for (item, value) in field.items().zip(items) {
        assert_alike(item, value);
    }
    for (key, value) in value.as_object().into_iter().flatten() {
        assert_alike(field.get(key), value);
    }
    assert!(!field.get("absent").is_present());
}

proptest! {
    #[test]
    fn it_reads_what_serde_wrote(value in any_value()) {
        let value = json!({ "it": value });
        for text in [format!("{value}"), format!("{value:#}")] {
            assert_alike(Index::default().object(text.as_bytes()).unwrap(), &value);
        }
    }

    #[test]
    fn it_refuses_the_structures_that_serde_refuses(body in r#"([{}\[\]:, ]|"a"|"a":|null){0,12}"#) {
        let text = format!("{{{body}}}");
        let is_json = serde_json::from_str::<Value>(&text).is_ok();
        prop_assert_eq!(Index::default().object(text.as_bytes()).is_ok(), is_json);
    }

    #[test]
    fn a_text_that_is_cut_short_is_refused(value in any_value(), cut in any::<prop::sample::Index>()) {
        let text = json!({ "it": value }).to_string();
        let start = &text.as_bytes()[..cut.index(text.len())];
        prop_assert!(Index::default().object(start).is_err());
    }
}

#[test]
fn a_damaged_string_keeps_the_rest_of_its_text() {
    for (escaped, text) in [
        (&br"a\ud83d\ude42\u00e9"[..], "a🙂é"),
        (br"a\ud83d", "a\u{fffd}"),
        (br"\ud83d\u0041", "\u{fffd}A"),
        (br"\REDACTED \u12 \u+123", r"\REDACTED \u12 \u+123"),
        (b"\\\xc3\xa9\xff\\n", "\\é\u{fffd}\n"),
    ] {
        assert_eq!(string::decode(escaped), text);
    }
}

#[test]
fn what_is_no_object_or_too_large_is_refused() {
    let mut index = Index::default();
    assert_eq!(index.object(b" []").unwrap_err(), Malformed::At(1));
    assert_eq!(index.object(b"{} x").unwrap_err(), Malformed::At(3));
    let deep = format!(r#"{{"a":{}"#, "[".repeat(2_000_000));
    assert_eq!(
        index.object(deep.as_bytes()).unwrap_err(),
        Malformed::TooLarge
    );
}
