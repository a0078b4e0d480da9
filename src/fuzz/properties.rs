//! What holds for any plan and any bytes.

use std::fmt::Debug;

use serde::de::IgnoredAny;

use crate::format::{Plan, Style, json};
use crate::wire::{Check, Cursor, Fault, JsonSink, Trace, Trail};

/// What is printed is JSON.
pub fn print(plan: Plan<'_>, style: Style, bytes: &[u8]) -> Result<String, Fault> {
    let mut out = Vec::new();
    plan.read(style, &mut Cursor::new(bytes), &mut JsonSink::new(&mut out))?;
    let text = String::from_utf8(out).unwrap();
    assert!(serde_json::from_str::<IgnoredAny>(&text).is_ok(), "not JSON: {text}");
    Ok(text)
}

/// Spans tile the input, and every sink accepts the same inputs. The quick ways to a fault find
/// that of the slow ones.
pub fn read(plan: Plan<'_>, style: Style, bytes: &[u8]) -> Option<String> {
    let trace = Trace::of(bytes, |sink| plan.read(style, &mut Cursor::new(bytes), sink));
    assert!(trace.tiles(), "the spans do not tile");
    let printed = print(plan, style, bytes);
    let checked = plan.read(style, &mut Cursor::new(bytes), &mut Check);
    let trail = Trail::of(bytes, |sink| plan.read(style, &mut Cursor::new(bytes), sink));
    assert_eq!(trail.path(), trace.fault_path());
    assert_eq!(plan.check_suspect(style, Cursor::new(bytes)).err(), printed.clone().err());
    let annotated = trace.fault.map(|traced| traced.fault);
    assert_eq!(trail.fault, annotated);
    let is_sound = annotated.is_none();
    assert!(
        printed.is_ok() == is_sound && checked.is_ok() == is_sound,
        "annotated {annotated:?}, printed {printed:?}, checked {checked:?}"
    );
    printed.ok()
}

/// What is decoded can be encoded, and then decodes the same. Returns the new bytes of each style.
pub fn rewrite(plan: Plan<'_>, bytes: &[u8]) -> Vec<Vec<u8>> {
    let in_style = |style| {
        // Encoding refuses a field that the schema lacks, a key that comes twice, and more digits
        // or bits than a type declares.
        let text = read(plan, style, bytes).filter(|text| !text.contains("\"#"))?;
        let value = json::parse(text.as_bytes()).ok()?;
        let mut written = Vec::new();
        if let Err(misfit) = plan.write(style, &value, &mut written) {
            let is_known =
                ["within decimal(", " bits, found"].iter().any(|it| misfit.message.contains(it));
            assert!(is_known, "{misfit} in {text}");
            return None;
        }
        let again = read(plan, style, &written).and_then(|text| json::parse(text.as_bytes()).ok());
        assert!(again.as_ref() == Some(&value), "{text} became {}", again.unwrap_or_default());
        Some(written)
    };
    [Style::Plain, Style::Spec].into_iter().filter_map(in_style).collect()
}

/// Where `oracle` reads the bytes too, it reads the same value from what our JSON encodes to.
pub fn compare<T: PartialEq + Debug>(
    plan: Plan<'_>,
    bytes: &[u8],
    oracle: impl Fn(&[u8]) -> Option<T>,
) {
    for written in rewrite(plan, bytes) {
        // NaN equals nothing, itself included.
        if let Some(theirs) = oracle(bytes).filter(|value| T::eq(value, value)) {
            assert_eq!(oracle(&written), Some(theirs));
        }
    }
}

/// The payload of a value in plain JSON.
pub fn encode(plan: Plan<'_>, text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    plan.write(Style::Plain, &json::parse(text.as_bytes()).unwrap(), &mut bytes).unwrap();
    bytes
}
