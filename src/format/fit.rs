//! Fitting JSON values to the scalar types that all writers share. Nothing is rounded or dropped.

use std::fmt::{self, Display};
use std::str::FromStr;

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use serde_json::{Map, Value};

use super::json::Given;
use crate::wire::ByteSpelling;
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
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self { steps: Vec::new(), message: message.to_string() }
    }

    #[cold]
    pub fn expected<'a>(what: impl Display, found: impl Into<Given<'a>>) -> Self {
        let found = match found.into() {
            Given::List => "a list".to_owned(),
            Given::Object => "an object".to_owned(),
            Given::Text(text) if text.len() > 60 => {
                format!("{:?}…", &text[..text.floor_char_boundary(60)])
            }
            Given::Text(text) => Value::from(text).to_string(),
            Given::Number(digits) => digits.to_owned(),
            Given::Boolean(flag) => flag.to_string(),
            Given::Null => "null".to_owned(),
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

    #[cold]
    pub fn in_member(mut self, name: &str) -> Self {
        self.steps.push(Step::Member(name.to_owned()));
        self
    }

    #[cold]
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

#[inline]
pub fn boolean<'a>(value: impl Into<Given<'a>>) -> Result<bool, EncodeError> {
    match value.into() {
        Given::Boolean(flag) => Ok(flag),
        other => Err(EncodeError::expected("true or false", other)),
    }
}

#[inline(always)]
pub fn text<'a>(value: impl Into<Given<'a>>) -> Result<&'a str, EncodeError> {
    let value = value.into();
    value.text().ok_or_else(|| EncodeError::expected("a string", value))
}

/// A JSON number that is whole and within `T`; `1.0` and `1e3` are whole.
#[inline]
pub fn integer<'a, T: TryFrom<i128>>(value: impl Into<Given<'a>>) -> Result<T, EncodeError> {
    let value = value.into();
    let whole = match value {
        Given::Number(digits) => {
            digits.parse::<i64>().map(i128::from).ok().or_else(|| wide(digits))
        }
        _ => None,
    };
    whole.and_then(|n| T::try_from(n).ok()).ok_or_else(|| {
        let sign = if T::try_from(-1).is_ok() { "a signed" } else { "an unsigned" };
        EncodeError::expected(format_args!("{sign} {}-bit integer", size_of::<T>() * 8), value)
    })
}

#[cold]
fn wide(digits: &str) -> Option<i128> {
    digits.parse().ok().or_else(|| Decimal::parse(digits).ok()?.at_scale(0).ok()?.try_into().ok())
}

/// `f32` or `f64`: a number within its range, or `"NaN"`, `"Infinity"` or `"-Infinity"`.
#[inline]
pub fn float<'a, T: FromStr + Into<f64> + Copy>(
    value: impl Into<Given<'a>>,
) -> Result<T, EncodeError> {
    let value = value.into();
    let parsed = match value {
        Given::Number(digits) => digits.parse().ok().filter(|&x: &T| x.into().is_finite()),
        Given::Text(name @ ("NaN" | "Infinity" | "-Infinity")) => name.parse().ok(),
        _ => None,
    };
    parsed.ok_or_else(|| {
        EncodeError::expected(format_args!("a {}-bit float", size_of::<T>() * 8), value)
    })
}

/// As plain JSON spells them.
pub fn bytes<'a>(value: impl Into<Given<'a>>) -> Result<Vec<u8>, EncodeError> {
    let value = value.into();
    match ByteSpelling::chosen() {
        ByteSpelling::Base64 => base64(value),
        ByteSpelling::Hex => (value.text().and_then(|text| hex::decode(text).ok()))
            .ok_or_else(|| EncodeError::expected("bytes in hex", value)),
    }
}

/// In either alphabet, padded or not.
pub fn base64<'a>(value: impl Into<Given<'a>>) -> Result<Vec<u8>, EncodeError> {
    let value = value.into();
    let decoded = value.text().map(|text| text.trim_end_matches('=')).and_then(|text| {
        STANDARD_NO_PAD.decode(text).or_else(|_| URL_SAFE_NO_PAD.decode(text)).ok()
    });
    decoded.ok_or_else(|| EncodeError::expected("bytes in base64", value))
}

pub fn uuid<'a>(value: impl Into<Given<'a>>) -> Result<uuid::Uuid, EncodeError> {
    let value = value.into();
    let parsed = value.text().and_then(|text| uuid::Uuid::try_parse(text).ok());
    parsed.ok_or_else(|| EncodeError::expected("a UUID", value))
}

/// A decimal in a string, or a JSON number with all its digits.
pub fn decimal<'a>(value: impl Into<Given<'a>>) -> Result<Decimal, EncodeError> {
    match value.into() {
        Given::Text(text) | Given::Number(text) => Decimal::parse(text).map_err(EncodeError::new),
        other => Err(EncodeError::expected("a decimal such as \"12.50\"", other)),
    }
}

/// ISO 8601 text, or the bare count of ticks.
pub fn temporal<'a>(kind: Temporal, value: impl Into<Given<'a>>) -> Result<i64, EncodeError> {
    match value.into() {
        Given::Text(text) => kind.parse(text).map_err(EncodeError::new),
        other => integer(other),
    }
}
