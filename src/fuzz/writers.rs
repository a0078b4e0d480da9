//! Any text as `encode`'s input: a value of each format, or a row of `decode --meta`.

use std::sync::LazyLock;

use serde_json::Value;

use super::{avro, choices, compile, fixture, properties, protobuf, thrift};
use crate::detect::Detector;
use crate::format::{Plan, Schema, Style};
use crate::prefix::Part;
use crate::rewrite::Restorer;

static PERSON: LazyLock<Schema> = LazyLock::new(|| compile(&fixture("person.avsc")));

/// Each with a payload of its own.
static PLANS: LazyLock<Vec<(Plan<'static>, Vec<u8>)>> =
    LazyLock::new(|| protobuf::samples().chain(thrift::samples()).chain(avro::samples()).collect());

const STYLES: [Style; 2] = [Style::Plain, Style::Spec];

/// The choices from this one up are rows.
const ROWS: usize = 224;

pub fn check(choice: usize, text: &[u8]) {
    let style = STYLES[choice % 2];
    if choice >= ROWS {
        let values = choices(Part::Value, Some(&PERSON));
        let keys = Detector::new(choices(Part::Key, None));
        return drop(Restorer { values, keys, style, target: None }.restore(text));
    }
    let plan = PLANS[choice / 2 % PLANS.len()].0;
    let mut payload = Vec::new();
    if plan.write_text(style, text, &mut payload).is_err() {
        return;
    }
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    assert!(serde_json::from_slice::<serde::de::IgnoredAny>(text).is_ok(), "it is not JSON");
    let value = read(plan, style, &payload);
    if let Ok(mut sorted) = serde_json::from_slice::<Value>(text) {
        sorted.sort_all_objects();
        payload.clear();
        plan.write_text(style, format!("{sorted:#}").as_bytes(), &mut payload).unwrap();
        assert_eq!(read(plan, style, &payload), value, "the order of members matters");
    }
}

/// `None` if it nests too deeply for serde_json.
fn read(plan: Plan<'_>, style: Style, payload: &[u8]) -> Option<Value> {
    serde_json::from_str(&properties::print(plan, style, payload).unwrap()).ok()
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let values = (0..2 * PLANS.len()).filter_map(|choice| {
        let (plan, payload) = &PLANS[choice / 2];
        Some((choice, properties::print(*plan, STYLES[choice % 2], payload).ok()?.into()))
    });
    let rows = [
        r#"{"topic":"t","partition":1,"offset":2,"timestamp":3,"key":"k","prefix":"confluent",
          "headers":[{"key":"h","value":"v"}],"id":1,"format":"avro",
          "value":{"userName":"Ada","favoriteNumber":14,"interests":["a"]}}"#,
        r#"{"key_base64":"/w==","tombstone":true,"value":null}"#,
    ];
    values.chain(rows.map(|row| (ROWS, row.into()))).collect()
}
