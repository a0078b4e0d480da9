//! The steps of a path as text: `name`, `#12`, `[0]` or `["key"]`.

use super::json::JsonSink;
use super::sink::Step;
use super::value::Value;

const SHORT: usize = 31;

/// Most are short, and are then made with no allocation.
pub enum Label {
    /// So many bytes of UTF-8, and others behind them.
    Short([u8; SHORT], u8),
    Long(String),
}

impl Label {
    #[inline(always)]
    pub fn of(step: Step<'_>) -> Self {
        match step {
            Step::Field(name) if let Some(&padded) = name.padded_text() => {
                Self::Short(padded, name.as_str().len() as u8)
            }
            Step::Index(digit @ 0..=9) => {
                let mut bytes = [b']'; SHORT];
                (bytes[0], bytes[1]) = (b'[', b'0' + digit as u8);
                Self::Short(bytes, 3)
            }
            _ => Self::of_any(step),
        }
    }

    fn of_any(step: Step<'_>) -> Self {
        match step {
            Step::Field(name) => Self::Long(name.as_str().to_owned()),
            Step::Number(number) => Self::Long(format!("#{number}")),
            Step::Index(index) => {
                let short = Self::short([b"[", itoa::Buffer::new().format(index).as_bytes(), b"]"]);
                short.unwrap_or_else(|| Self::Long(format!("[{index}]")))
            }
            Step::Key(Value::Text(key)) if let Some(label) = Self::of_plain_key(key.as_bytes()) => {
                label
            }
            Step::Key(key) => Self::Long(format!("[{}]", describe(key))),
        }
    }

    /// `None` unless the key is short, and needs no escapes.
    pub fn of_plain_key(key: &[u8]) -> Option<Self> {
        let is_plain = |&byte: &u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        Self::short([b"[\"", key, b"\"]"]).filter(|_| key.iter().all(is_plain))
    }

    #[inline(always)]
    fn short(pieces: [&[u8]; 3]) -> Option<Self> {
        let (mut bytes, mut length) = ([0; SHORT], 0);
        for piece in pieces {
            bytes.get_mut(length..length + piece.len())?.copy_from_slice(piece);
            length += piece.len();
        }
        Some(Self::Short(bytes, length as u8))
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Short(bytes, length) => {
                str::from_utf8(&bytes[..usize::from(*length)]).unwrap_or_default()
            }
            Self::Long(text) => text,
        }
    }
}

/// Such as `items[0].sku`.
pub fn path<'l>(labels: impl Iterator<Item = &'l str>) -> String {
    let mut path = String::with_capacity(32);
    for label in labels {
        if !path.is_empty() && !label.starts_with('[') {
            path.push('.');
        }
        path.push_str(label);
    }
    path
}

/// For a message: the middle of a very long path is left out.
pub fn abridged(path: String) -> String {
    const EACH_END: usize = 100;
    if path.len() <= 2 * EACH_END {
        return path;
    }
    let head = &path[..path.floor_char_boundary(EACH_END)];
    format!("{head}…{}", &path[path.ceil_char_boundary(path.len() - EACH_END)..])
}

/// A value as people read it: text in quotes, bytes in hex, all else bare.
pub fn describe(value: Value<'_>) -> String {
    let mut json = Vec::new();
    match value {
        Value::Bytes([]) | Value::Latin1([]) => return "no bytes".to_owned(),
        Value::Bytes(bytes) | Value::Latin1(bytes) => return format!("0x{}", hex::encode(bytes)),
        Value::Symbol(name) => return name.to_string(),
        _ => JsonSink::append(value, &mut json),
    }
    let text = String::from_utf8_lossy(&json);
    match value {
        Value::Text(_) | Value::Json(_) => text.into_owned(),
        _ => text.trim_matches('"').to_owned(),
    }
}
