//! The sink that appends JSON to a buffer.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::fault::Fault;
use super::sink::{Coding, Shape, Sink, Step, utf8};
use super::span::Span;
use super::value::Value;
use super::{decimal, escape};

/// It has no state but the buffer: every member ends in a comma, and `end` takes the last back.
pub struct JsonSink<'a>(pub &'a mut Vec<u8>);

impl Sink for JsonSink<'_> {
    #[inline]
    fn begin(&mut self, shape: Shape) {
        self.0.push(if shape == Shape::Object { b'{' } else { b'[' });
    }

    #[inline]
    fn end(&mut self, shape: Shape) {
        let closer = if shape == Shape::Object { b'}' } else { b']' };
        match self.0.last_mut() {
            Some(last @ b',') => *last = closer,
            _ => self.0.push(closer),
        }
    }

    #[inline(always)]
    fn enter(&mut self, step: Step<'_>) {
        match step {
            Step::Field(name) => self.0.extend_from_slice(name.json_key()),
            Step::Index(_) => {}
            Step::Key(key) => self.key(key),
            Step::Number(number) => {
                self.0.extend_from_slice(b"\"#");
                self.integer(number);
                self.0.extend_from_slice(b"\":");
            }
        }
    }

    #[inline]
    fn leave(&mut self) {
        self.0.push(b',');
    }

    #[inline(always)]
    fn value(&mut self, _: Span, _: Coding, value: Value<'_>) {
        self.scalar(value);
    }

    #[inline]
    fn text(&mut self, span: Span, bytes: &[u8]) -> Result<(), Fault> {
        if escape::is_plain(bytes) {
            escape::quote_plain(bytes, self.0);
        } else {
            escape::quote(utf8(span, bytes)?, self.0);
        }
        Ok(())
    }

    #[inline]
    fn checkpoint(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn rewind(&mut self, checkpoint: usize) {
        self.0.truncate(checkpoint);
    }
}

impl JsonSink<'_> {
    /// Always inlined, so that the match folds away where the reader names the variant.
    #[inline(always)]
    pub fn scalar(&mut self, value: Value<'_>) {
        match value {
            Value::Null => self.0.extend_from_slice(b"null"),
            Value::Bool(true) => self.0.extend_from_slice(b"true"),
            Value::Bool(false) => self.0.extend_from_slice(b"false"),
            Value::Int(n) => self.integer(n),
            Value::Uint(n) => self.integer(n),
            Value::QuotedInt(n) => self.quoted_integer(n),
            Value::QuotedUint(n) => self.quoted_integer(n),
            Value::Float(x) => self.float(x, x.into()),
            Value::Double(x) => self.float(x, x),
            Value::Text(text) => self.string(text),
            Value::Symbol(name) => self.0.extend_from_slice(name.json_string()),
            Value::Bytes(bytes) => self.base64(bytes),
            Value::Latin1(bytes) => self.latin1(bytes),
            Value::Decimal { unscaled, scale } => {
                self.0.push(b'"');
                decimal::write(unscaled, scale, self.0);
                self.0.push(b'"');
            }
            Value::Temporal(kind, ticks) => match kind.format(ticks) {
                Some(text) => escape::quote_plain(text.as_bytes(), self.0),
                None => self.integer(ticks),
            },
            Value::Json(text) => self.0.extend_from_slice(text.as_bytes()),
        }
    }

    fn key(&mut self, key: Value<'_>) {
        let start = self.0.len();
        self.scalar(key);
        if self.0.get(start) != Some(&b'"') {
            self.0.insert(start, b'"');
            self.0.push(b'"');
        }
        self.0.push(b':');
    }

    fn string(&mut self, text: &str) {
        if escape::is_plain(text.as_bytes()) {
            escape::quote_plain(text.as_bytes(), self.0);
        } else {
            escape::quote(text, self.0);
        }
    }

    fn integer(&mut self, n: impl itoa::Integer) {
        self.0.extend_from_slice(itoa::Buffer::new().format(n).as_bytes());
    }

    fn quoted_integer(&mut self, n: impl itoa::Integer) {
        escape::quote_plain(itoa::Buffer::new().format(n).as_bytes(), self.0);
    }

    fn float(&mut self, x: impl ryu::Float, wide: f64) {
        let mut digits = ryu::Buffer::new();
        let text = match wide {
            _ if wide.is_finite() => digits.format_finite(x),
            f64::INFINITY => "\"Infinity\"",
            f64::NEG_INFINITY => "\"-Infinity\"",
            _ => "\"NaN\"",
        };
        self.0.extend_from_slice(text.as_bytes());
    }

    fn base64(&mut self, bytes: &[u8]) {
        self.0.push(b'"');
        let start = self.0.len();
        self.0.resize(start + bytes.len().div_ceil(3) * 4, 0);
        let written = STANDARD.encode_slice(bytes, &mut self.0[start..]);
        debug_assert_eq!(written, Ok(self.0.len() - start));
        self.0.push(b'"');
    }

    fn latin1(&mut self, bytes: &[u8]) {
        escape::quote(&bytes.iter().copied().map(char::from).collect::<String>(), self.0);
    }
}
