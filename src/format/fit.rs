//! Fitting JSON values to the scalar types that all writers share. Nothing is rounded or dropped.

use std::fmt::{self, Display};

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use serde_json::{Map, Value};

use crate::wire::decimal::Decimal;
use crate::wire::temporal::Temporal;

/// A JSON value that its schema cannot hold. The path grows as the error travels outwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodeError {
    /// Innermost first.
    steps: Vec<Step>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Step {
    Member(String),
    Item(usize),
}

impl EncodeError {
    pub fn new(message: impl Display) -> Self {
        Self { steps: Vec::new(), message: message.to_string() }
    }

    pub fn expected(what: impl Display, found: &Value) -> Self {
        let found = match found {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            Value::String(text) if text.len() > 60 => {
                format!("{:?}…", &text[..text.floor_char_boundary(60)])
            }
            scalar => scalar.to_string(),
        };
        Self::new(format_args!("expected {what}, found {found}"))
    }

    /// A member that `owner`, a type with these `fields`, does not declare.
    pub fn unknown_member<'a>(
        member: &str,
        owner: &str,
        fields: impl Iterator<Item = &'a str>,
    ) -> Self {
        let next_step = if member.starts_with('#') {
            "it was read without a schema, so declare it or remove it".to_owned()
        } else {
            format!("its fields are: {}", fields.collect::<Vec<_>>().join(", "))
        };
        Self::new(format_args!("{owner} has no such field; {next_step}")).in_member(member)
    }

    pub fn in_member(mut self, name: &str) -> Self {
        self.steps.push(Step::Member(name.to_owned()));
        self
    }

    pub fn in_item(mut self, index: usize) -> Self {
        self.steps.push(Step::Item(index));
        self
    }

    /// Where it lies, as a JSON pointer.
    pub fn pointer(&self) -> String {
        let spell = |step: &Step| match step {
            Step::Member(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
            Step::Item(index) => format!("/{index}"),
        };
        self.steps.iter().rev().map(spell).collect()
    }

    /// How far into the value it lies: of several failed attempts, the deepest is the one meant.
    pub fn depth(&self) -> usize {
        self.steps.len()
    }
}

impl Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let spell = |step: &Step| match step {
            Step::Member(name) if is_word(name) => format!(".{name}"),
            Step::Member(name) => format!("[{name:?}]"),
            Step::Item(index) => format!("[{index}]"),
        };
        let path: String = self.steps.iter().rev().map(spell).collect();
        write!(f, "${path}: {}", self.message)
    }
}

impl std::error::Error for EncodeError {}

pub fn object(value: &Value) -> Result<&Map<String, Value>, EncodeError> {
    value.as_object().ok_or_else(|| EncodeError::expected("an object", value))
}

pub fn list(value: &Value) -> Result<&[Value], EncodeError> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| EncodeError::expected("a list", value))
}

pub fn boolean(value: &Value) -> Result<bool, EncodeError> {
    value.as_bool().ok_or_else(|| EncodeError::expected("true or false", value))
}

pub fn text(value: &Value) -> Result<&str, EncodeError> {
    value.as_str().ok_or_else(|| EncodeError::expected("a string", value))
}

/// A JSON number that is whole and within `T`; `1.0` and `1e3` are whole.
pub fn integer<T: TryFrom<i128>>(value: &Value) -> Result<T, EncodeError> {
    let whole = value.as_number().and_then(|number| {
        let exact = || Decimal::parse(number.as_str()).ok()?.at_scale(0).ok()?.try_into().ok();
        number.as_i128().or_else(exact)
    });
    whole.and_then(|n| T::try_from(n).ok()).ok_or_else(|| {
        let sign = if T::try_from(-1).is_ok() { "a signed" } else { "an unsigned" };
        EncodeError::expected(format_args!("{sign} {}-bit integer", size_of::<T>() * 8), value)
    })
}

/// `f32` or `f64`: a number within its range, or `"NaN"`, `"Infinity"` or `"-Infinity"`.
pub fn float<T: std::str::FromStr + Into<f64> + Copy>(value: &Value) -> Result<T, EncodeError> {
    let parsed = match value {
        Value::Number(number) => number.as_str().parse().ok().filter(|&x: &T| x.into().is_finite()),
        Value::String(name) if ["NaN", "Infinity", "-Infinity"].contains(&name.as_str()) => {
            name.parse().ok()
        }
        _ => None,
    };
    parsed.ok_or_else(|| {
        EncodeError::expected(format_args!("a {}-bit float", size_of::<T>() * 8), value)
    })
}

/// Base64 in either alphabet, padded or not.
pub fn bytes(value: &Value) -> Result<Vec<u8>, EncodeError> {
    let decoded = value.as_str().map(|text| text.trim_end_matches('=')).and_then(|text| {
        STANDARD_NO_PAD.decode(text).or_else(|_| URL_SAFE_NO_PAD.decode(text)).ok()
    });
    decoded.ok_or_else(|| EncodeError::expected("bytes in base64", value))
}

/// A decimal in a string, or a JSON number with all its digits.
pub fn decimal(value: &Value) -> Result<Decimal, EncodeError> {
    match value {
        Value::String(text) => Decimal::parse(text).map_err(EncodeError::new),
        Value::Number(number) => Decimal::parse(number.as_str()).map_err(EncodeError::new),
        _ => Err(EncodeError::expected("a decimal such as \"12.50\"", value)),
    }
}

/// ISO 8601 text, or the bare count of ticks.
pub fn temporal(kind: Temporal, value: &Value) -> Result<i64, EncodeError> {
    match value {
        Value::String(text) => kind.parse(text).map_err(EncodeError::new),
        _ => integer(value),
    }
}
