//! The sink that appends JSON to a buffer.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::fault::{Fault, seldom_fails};
use super::sink::{Coding, Shape, Sink, Step, utf8};
use super::span::Span;
use super::spelling::ByteSpelling;
use super::value::Value;
use super::{decimal, escape, number};

/// It has no state but the buffer: every member ends in a comma, and `end` takes the last back.
pub struct JsonSink<'a>(pub &'a mut Vec<u8>);

impl Sink for JsonSink<'_> {
    #[inline(always)]
    fn begin(&mut self, shape: Shape) {
        self.0.push(if shape == Shape::Object { b'{' } else { b'[' });
    }

    #[inline(always)]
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
            Step::Field(name) => name.write_json_key(self.0),
            Step::Index(_) => {}
            Step::Key(key) => self.scalar_key(key),
            Step::Number(n) => {
                self.0.extend_from_slice(b"\"#");
                number::signed(n, self.0);
                self.0.extend_from_slice(b"\":");
            }
        }
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.0.push(b',');
    }

    #[inline(always)]
    fn value(&mut self, _: Span, _: Coding, value: Value<'_>) {
        self.scalar(value);
    }

    #[inline(always)]
    fn text(&mut self, span: Span, bytes: &[u8]) -> Result<(), Fault> {
        seldom_fails(text(span, bytes, self.0))
    }

    #[inline(always)]
    fn enter_text(&mut self, span: Span, bytes: &[u8]) -> Result<(), Fault> {
        self.text(span, bytes)?;
        self.0.push(b':');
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
            Value::Int(n) => number::signed(n, self.0),
            Value::Uint(n) => number::unsigned(n, self.0),
            Value::QuotedInt(n) => self.quoted(|out| number::signed(n, out)),
            Value::QuotedUint(n) => self.quoted(|out| number::unsigned(n, out)),
            Value::Float(x) => number::float(x, self.0),
            Value::Double(x) => number::double(x, self.0),
            Value::Text(text) => self.string(text),
            Value::Symbol(name) => name.write_json_string(self.0),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Latin1(bytes) => self.latin1(bytes),
            Value::Decimal { unscaled, scale } => {
                self.quoted(|out| decimal::write(unscaled, scale, out))
            }
            Value::Temporal(kind, ticks) => match kind.format(ticks) {
                Some(text) => escape::quote_plain(text.as_bytes(), self.0),
                None => number::signed(ticks, self.0),
            },
            Value::Json(text) => self.0.extend_from_slice(text.as_bytes()),
        }
    }

    fn scalar_key(&mut self, key: Value<'_>) {
        let start = self.0.len();
        self.scalar(key);
        if self.0.get(start) != Some(&b'"') {
            self.0.insert(start, b'"');
            self.0.push(b'"');
        }
        self.0.push(b':');
    }

    fn string(&mut self, text: &str) {
        if !escape::quote_if_plain(text.as_bytes(), self.0) {
            escape::quote(text, self.0);
        }
    }

    fn quoted(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.0.push(b'"');
        write(self.0);
        self.0.push(b'"');
    }

    fn bytes(&mut self, bytes: &[u8]) {
        match ByteSpelling::chosen() {
            ByteSpelling::Base64 => self.base64(bytes),
            hex @ ByteSpelling::Hex => escape::quote_plain(hex.spell(bytes).as_bytes(), self.0),
        }
    }

    pub fn base64(&mut self, bytes: &[u8]) {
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

#[inline(never)]
fn text(span: Span, bytes: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    if escape::quote_if_plain(bytes, out) { Ok(()) } else { escaped_text(span, bytes, out) }
}

#[inline(never)]
fn escaped_text(span: Span, bytes: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    utf8(span, bytes).map(|text| escape::quote(text, out))
}
