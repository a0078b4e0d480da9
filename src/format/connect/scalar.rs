//! One JSON scalar of a payload, as the value that its type says it is.

use serde_json::Value as Json;

use super::schema::integer;
use crate::format::avro::{Kind, Logical, Node, meaning};
use crate::format::{EncodeError, fit};
use crate::wire::{Coding, Fault, Mark, Sink, Span, Value, decimal};

/// Connect refuses such a value too.
pub const NO_SCALE: &str = "the schema gives this Decimal no scale; it needs \"parameters\": \
                            {\"scale\": \"2\"} or the like";

pub fn by_meaning<S: Sink>(
    node: &Node,
    span: Span,
    value: Value<'_>,
    sink: &mut S,
) -> Result<(), Fault> {
    let fault = |misfit: EncodeError| Fault::invalid(span, misfit.message);
    let mut push = |value: Value<'_>| sink.value(span, Coding::Bytes, value);
    match (&node.kind, node.logical, value) {
        (Kind::Boolean, _, Value::Bool(_)) | (Kind::String, _, Value::Text(_)) => push(value),
        (Kind::Int | Kind::Long, logical, _) => {
            push(meaning::of_integer(logical, integer(node, &owned(value)).map_err(fault)?));
        }
        (Kind::Float, ..) => push(Value::Float(fit::float(&owned(value)).map_err(fault)?)),
        (Kind::Double, ..) => push(Value::Double(fit::float(&owned(value)).map_err(fault)?)),
        // Under decimal.format=NUMERIC.
        (Kind::Bytes, Some(Logical::Decimal { scale, .. }), Value::Json(_)) => {
            let number = fit::decimal(&owned(value)).map_err(fault)?;
            let (unscaled, scale) =
                number.at_scale(scale).map_or((number.unscaled, number.scale), |n| (n, scale));
            push(decimal::value(span, &unscaled.to_signed_bytes_be(), scale)?);
        }
        (Kind::Bytes, None, Value::Json(_)) if node.lacks_scale() => {
            let number = fit::decimal(&owned(value)).map_err(fault)?;
            push(decimal::value(span, &number.unscaled.to_signed_bytes_be(), number.scale)?);
        }
        (Kind::Bytes, ..) if node.lacks_scale() => return Err(Fault::invalid(span, NO_SCALE)),
        (Kind::Bytes, logical, _) => {
            let bytes = fit::base64(&owned(value)).map_err(fault)?;
            match logical {
                Some(logical) => meaning::show(logical, span, &bytes, sink)?,
                None => push(Value::Bytes(&bytes)),
            }
        }
        _ => return Err(fault(EncodeError::expected(noun(node), &owned(value)))),
    }
    if let Some(logical) = node.logical {
        sink.mark(span.start, Mark::Note, format_args!("{logical}"));
    }
    Ok(())
}

/// A scalar that the JSON reader pushed.
pub fn owned(value: Value<'_>) -> Json {
    match value {
        Value::Bool(flag) => flag.into(),
        Value::Text(text) => text.into(),
        Value::Json(number) => number.parse().map_or(Json::Null, Json::Number),
        _ => Json::Null,
    }
}

/// What a payload has for a value of this type.
pub fn noun(node: &Node) -> &'static str {
    match node.kind {
        Kind::Boolean => "true or false",
        Kind::String => "a string",
        Kind::Bytes => "bytes in base64",
        Kind::Array(_) => "a list",
        Kind::Map(_) | Kind::Record(_) => "an object",
        _ => "a number",
    }
}
