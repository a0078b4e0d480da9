//! What holds for every payload, sound or not.

use proptest::prelude::*;
use prost_reflect::DynamicMessage;
use serde_json::Value;

use super::generate::Generator;
use super::support::{EDITION, EDITION_SET, LEGACY, MODERN, Subject};
use crate::format::protobuf::guess;
use crate::format::protobuf::read::Payload;
use crate::format::{Plan, Style};
use crate::testing::seeded;
use crate::wire::{Cursor, JsonSink, Trace, Trail};

const STYLES: [Style; 2] = [Style::Plain, Style::Spec];

fn subjects() -> [&'static Subject; 3] {
    [&LEGACY, &MODERN, &EDITION]
}

/// A third of them are damaged.
fn payload(subject: &Subject, seed: u64) -> Vec<u8> {
    let mut generator = Generator::new(&subject.schema, seed);
    let mut bytes = generator.message(subject.root, (seed % 4) as usize);
    if seed.is_multiple_of(3) {
        generator.damage(&mut bytes);
    }
    bytes
}

fn by_one_path(subject: &Subject, style: Style, streams: bool, bytes: &[u8]) -> Option<String> {
    let (schema, root, cursor) = (&subject.schema, subject.root, &Cursor::new(bytes));
    let mut json = Vec::new();
    Payload { schema, root, style, cursor }.value(streams, &mut JsonSink::new(&mut json)).ok()?;
    String::from_utf8(json).ok()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// Equal but for the order of members and the spelling of numbers.
fn same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(k, v)| b.get(k).is_some_and(|w| same(v, w)))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(v, w)| same(v, w))
        }
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        _ => ours == theirs,
    }
}

/// Ours and prost-reflect's ProtoJSON, where both read the payload and ours has no unknown field.
fn beside_the_oracle(bytes: &[u8]) -> Option<(Value, Value)> {
    static ORACLE: std::sync::LazyLock<prost_reflect::MessageDescriptor> =
        std::sync::LazyLock::new(|| {
            let file = MODERN.schema.descriptor().unwrap();
            file.parent_pool().get_message_by_name("modern.Event").unwrap()
        });
    // It prints times and masks that do not read back, which we leave as objects.
    let is_comparable = |json: &String| {
        !["\"#", "\"seconds\"", "\"nanos\"", "\"paths\""].iter().any(|it| json.contains(it))
    };
    let ours = MODERN.decode(Style::Spec, bytes).ok().filter(is_comparable)?;
    let theirs =
        serde_json::to_string(&DynamicMessage::decode(ORACLE.clone(), bytes).ok()?).ok()?;
    Some((parse(&ours), parse(&theirs)))
}

#[test]
fn the_generator_reaches_both_paths_faults_and_the_oracle() {
    let share = |holds: &dyn Fn(&[u8]) -> bool| {
        (0..200).filter(|&seed| holds(&payload(&MODERN, seed))).count()
    };
    let reads =
        |streams, bytes: &[u8]| by_one_path(&MODERN, Style::Plain, streams, bytes).is_some();
    assert!(share(&|bytes| bytes.len() > 8 && reads(true, bytes)) > 20);
    assert!(share(&|bytes| !reads(true, bytes) && reads(false, bytes)) > 20);
    assert!(share(&|bytes| !reads(false, bytes)) > 20);
    assert!(share(&|bytes| bytes.len() > 8 && beside_the_oracle(bytes).is_some()) > 20);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn streaming_replaying_and_annotating_agree(seed: u64) {
        for subject in subjects() {
            let bytes = payload(subject, seed);
            let trace = subject.trace(&bytes);
            prop_assert!(trace.tiles(), "{}", hex::encode(&bytes));
            for style in STYLES {
                let replayed = by_one_path(subject, style, false, &bytes);
                prop_assert_eq!(replayed.is_some(), trace.fault.is_none(), "{}", hex::encode(&bytes));
                let streamed = by_one_path(subject, style, true, &bytes);
                prop_assert!(streamed.is_none() || streamed == replayed, "{}", hex::encode(&bytes));
                replayed.as_deref().map(parse);
            }
        }
    }

    #[test]
    fn the_quick_ways_to_a_fault_find_that_of_the_slow_ones(seed: u64) {
        for subject @ Subject { schema, root } in subjects() {
            let bytes = payload(subject, seed);
            let plan = Plan::Protobuf(Some((schema, *root)));
            for style in STYLES {
                let checked = plan.check_suspect(style, Cursor::new(&bytes));
                prop_assert_eq!(checked.err(), subject.decode(style, &bytes).err());
            }
            let trail = Trail::of(&bytes, |sink| plan.read(Style::Plain, &mut Cursor::new(&bytes), sink));
            let trace = subject.trace(&bytes);
            prop_assert_eq!(trail.path(), trace.fault_path());
            prop_assert_eq!(trail.fault, trace.fault.map(|traced| traced.fault));
        }
    }

    #[test]
    fn guessing_tiles_and_accepts_the_same_as_json(seed: u64) {
        let bytes = payload(&LEGACY, seed);
        let trace = Trace::of(&bytes, |sink| guess(&mut Cursor::new(&bytes), sink));
        let mut json = Vec::new();
        let outcome = guess(&mut Cursor::new(&bytes), &mut JsonSink::new(&mut json));
        prop_assert!(trace.tiles());
        prop_assert_eq!(outcome.is_ok(), trace.fault.is_none());
        prop_assert_eq!(outcome.is_ok(), serde_json::from_slice::<Value>(&json).is_ok());
    }

    #[test]
    fn what_is_decoded_encodes_to_the_same_value(seed: u64) {
        for (subject, style) in subjects().into_iter().flat_map(|it| STYLES.map(|style| (it, style))) {
            let json = subject.decode(style, &payload(subject, seed)).ok();
            if let Some(json) = json.filter(|json| !json.contains("\"#")) {
                let bytes = subject.encode(style, &parse(&json));
                prop_assert!(bytes.is_ok(), "{json}: {bytes:?}");
                prop_assert_eq!(subject.decode(style, &bytes.unwrap()).unwrap(), json);
            }
        }
    }

    #[test]
    fn values_agree_with_prost_reflect(seed: u64) {
        let bytes = payload(&MODERN, seed);
        if let Some((ours, theirs)) = beside_the_oracle(&bytes) {
            prop_assert!(same(&ours, &theirs), "{}\n{ours}\n{theirs}", hex::encode(&bytes));
        }
    }

    #[test]
    fn an_edition_reads_the_same_from_source_and_from_a_descriptor_set(seed: u64) {
        let bytes = payload(&EDITION, seed);
        prop_assert_eq!(EDITION.decode(Style::Plain, &bytes), EDITION_SET.decode(Style::Plain, &bytes));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn spans_tile_a_payload_cut_at_any_offset(seed: u64) {
        for subject in subjects() {
            let bytes = Generator::new(&subject.schema, seed).message(subject.root, 1);
            for cut in (0..bytes.len()).map(|end| &bytes[..end]) {
                let trace = subject.trace(cut);
                prop_assert!(trace.tiles());
                prop_assert_eq!(trace.fault.is_none(), subject.decode(Style::Plain, cut).is_ok());
            }
        }
    }
}
