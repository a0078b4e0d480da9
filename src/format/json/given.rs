//! A JSON value as a writer meets it: a scalar whole, a list or an object by its form alone.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given<'a> {
    Null,
    Boolean(bool),
    /// With all its digits.
    Number(&'a str),
    Text(&'a str),
    List,
    Object,
}

/// One of JSON's six kinds of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Null,
    Boolean,
    Number,
    Text,
    List,
    Object,
}

impl<'a> Given<'a> {
    #[inline]
    pub const fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The number that `text` spells, if it spells one, as a map's key has to.
    pub fn unquoted(text: &'a str) -> Self {
        let is_number = number_length(text.as_bytes()) == Some(text.len());
        if is_number { Self::Number(text) } else { Self::Text(text) }
    }

    pub const fn form(self) -> Form {
        match self {
            Self::Null => Form::Null,
            Self::Boolean(_) => Form::Boolean,
            Self::Number(_) => Form::Number,
            Self::Text(_) => Form::Text,
            Self::List => Form::List,
            Self::Object => Form::Object,
        }
    }
}

impl<'a> From<&'a Value> for Given<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            &Value::Bool(flag) => Self::Boolean(flag),
            Value::Number(number) => Self::Number(number.as_str()),
            Value::String(text) => Self::Text(text),
            Value::Array(_) => Self::List,
            Value::Object(_) => Self::Object,
        }
    }
}

/// How many of `bytes` the number at their start takes.
#[inline]
pub(super) fn number_length(bytes: &[u8]) -> Option<usize> {
    let byte = |at: usize| bytes.get(at).copied().unwrap_or_default();
    let digits = |start: usize| {
        let count = bytes.get(start..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(start + count)
    };
    let mut end = usize::from(byte(0) == b'-');
    end = if byte(end) == b'0' { end + 1 } else { digits(end)? };
    if byte(end) == b'.' {
        end = digits(end + 1)?;
    }
    if matches!(byte(end), b'e' | b'E') {
        end = digits(end + 1 + usize::from(matches!(byte(end + 1), b'+' | b'-')))?;
    }
    Some(end)
}
