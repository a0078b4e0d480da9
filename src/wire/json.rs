//! The sink that appends JSON to a buffer.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::fault::{Fault, seldom_fails};
use super::page::Page;
use super::sink::{Coding, Shape, Sink, Step, utf8};
use super::span::Span;
use super::spelling::ByteSpelling;
use super::temporal::Temporal;
use super::text::RawText;
use super::value::Value;
use super::{decimal, escape, number};

/// Room for the JSON of most records.
const STRIDE: usize = 768;

/// It keeps no state of its own: every value ends in a comma, which `end` takes back, or at last
/// dropping the sink.
pub struct JsonSink<'a> {
    page: Page<'a>,
    start: usize,
}

impl Sink for JsonSink<'_> {
    #[inline(always)]
    fn begin(&mut self, shape: Shape) {
        self.page.extend(if shape == Shape::Object { b"{" } else { b"[" });
    }

    #[inline(always)]
    fn end(&mut self, shape: Shape) {
        self.page.take_back(b',');
        self.page.extend(if shape == Shape::Object { b"}," } else { b"]," });
    }

    #[inline(always)]
    fn enter(&mut self, step: Step<'_>) {
        match step {
            Step::Field(name) => name.write_json_key(&mut self.page),
            Step::Index(_) => {}
            Step::Key(key) => self.scalar_key(key),
            Step::Number(n) => self.number_key(n),
        }
    }

    #[inline(always)]
    fn value(&mut self, _: Span, _: Coding, value: Value<'_>) {
        self.scalar(value);
    }

    #[inline(always)]
    fn text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.raw_text(span, text, b',')
    }

    #[inline(always)]
    fn enter_text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.raw_text(span, text, b':')
    }

    #[inline]
    fn checkpoint(&self) -> usize {
        self.page.len()
    }

    #[inline]
    fn rewind(&mut self, checkpoint: usize) {
        self.page.truncate(checkpoint);
    }
}

impl Drop for JsonSink<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.page.len() > self.start {
            self.page.take_back(b',');
        }
    }
}

impl<'a> JsonSink<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { start: out.len(), page: Page::new(out, STRIDE) }
    }

    /// Appends one scalar.
    pub fn append(value: Value<'_>, out: &'a mut Vec<u8>) {
        Self { start: out.len(), page: Page::new(out, 0) }.scalar(value);
    }

    /// Enters a member whose name needs no escapes.
    #[inline(always)]
    pub fn enter_plain(&mut self, name: &str) {
        self.plain(name.as_bytes(), b':');
    }

    /// Always inlined, so that the match folds away where the reader names the variant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scalar(&mut self, value: Value<'_>) {
        match value {
            Value::Null => self.page.extend(b"null,"),
            Value::Bool(truth) => {
                let (word, length) = if truth { (b"true,   ", 5) } else { (b"false,  ", 6) };
                self.page.extend_by_part(word, length);
            }
            Value::Int(digit @ 0..=9) => self.page.extend(&[b'0' + digit as u8, b',']),
            Value::Int(n) => self.signed(n),
            Value::Uint(n) => self.number(|room| number::unsigned(n, room)),
            Value::QuotedInt(n) => self.quoted_number(|room| number::signed(n, room)),
            Value::QuotedUint(n) => self.quoted_number(|room| number::unsigned(n, room)),
            Value::Float(x) => self.number(|room| number::float(x, room)),
            Value::Double(x) => self.double(x),
            Value::Text(text) => self.string(text),
            Value::Symbol(name) => {
                name.write_json_key(&mut self.page);
                self.replace_last(b',');
            }
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Latin1(bytes) => self.latin1(bytes),
            Value::Decimal { unscaled, scale } => self.decimal(unscaled, scale),
            Value::Temporal(kind, ticks) => self.temporal(kind, ticks),
            Value::Json(text) => self.json(text.as_bytes()),
        }
    }

    /// A value that is JSON already.
    #[inline]
    pub fn json(&mut self, json: &[u8]) {
        self.page.extend(json);
        self.page.extend(b",");
    }

    pub fn base64(&mut self, bytes: &[u8]) {
        let length = bytes.len().div_ceil(3) * 4;
        self.page.fill(length + 3, |room| {
            let written = STANDARD.encode_slice(bytes, &mut room[1..]);
            debug_assert_eq!(written, Ok(length));
            escape::enclose(length, b',', room)
        });
    }

    fn scalar_key(&mut self, key: Value<'_>) {
        let start = self.page.len();
        self.scalar(key);
        if !self.page.since(start).starts_with(b"\"") {
            self.replace_last(b'"');
            self.page.extend(b":\"");
            return self.page.since(start).rotate_right(1);
        }
        self.replace_last(b':');
    }

    #[inline(never)]
    fn number_key(&mut self, n: i64) {
        self.page.fill(number::ROOM, |room| {
            room[1] = b'#';
            escape::enclose(1 + number::signed(n, &mut room[2..]), b':', room)
        });
    }

    #[inline(always)]
    fn replace_last(&mut self, byte: u8) {
        self.page.since(self.page.len() - 1)[0] = byte;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, write: impl FnOnce(&mut [u8]) -> usize) {
        self.page.fill(
            number::ROOM,
            #[inline(always)]
            |room| with_comma(write(room), room),
        );
    }

    #[inline(never)]
    fn signed(&mut self, n: i64) {
        self.number(|room| number::signed(n, room));
    }

    #[inline(never)]
    fn double(&mut self, x: f64) {
        self.number(|room| number::double(x, room));
    }

    #[inline(never)]
    fn quoted_number(&mut self, write: impl FnOnce(&mut [u8]) -> usize) {
        self.page.fill(number::ROOM, |room| escape::enclose(write(&mut room[1..]), b',', room));
    }

    fn decimal(&mut self, unscaled: &[u8], scale: i32) {
        self.page.extend(b"\"");
        decimal::write_on(unscaled, scale, &mut self.page);
        self.page.extend(b"\",");
    }

    #[inline(never)]
    fn temporal(&mut self, kind: Temporal, ticks: i64) {
        self.page.fill(number::ROOM, |room| {
            match room[1..].first_chunk_mut().and_then(|inside| kind.write(ticks, inside)) {
                Some(length) => escape::enclose(length, b',', room),
                None => with_comma(number::signed(ticks, room), room),
            }
        });
    }

    /// `bytes` in quotes. They need no escapes.
    #[inline(always)]
    fn plain(&mut self, bytes: &[u8], behind: u8) {
        self.page.fill(bytes.len() + 3, |room| {
            room[1..][..bytes.len()].copy_from_slice(bytes);
            escape::enclose(bytes.len(), behind, room)
        });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn raw_text(&mut self, span: Span, text: RawText<'_>, behind: u8) -> Result<(), Fault> {
        match text.lane() {
            Some(lane) if escape::quote_lane(lane, behind, &mut self.page) => Ok(()),
            _ => seldom_fails(self.any_text(span, text.bytes(), behind)),
        }
    }

    #[inline(never)]
    fn any_text(&mut self, span: Span, bytes: &[u8], behind: u8) -> Result<(), Fault> {
        if !escape::quote_if_plain(bytes, behind, &mut self.page) {
            escape::quote(utf8(span, bytes)?, behind, &mut self.page);
        }
        Ok(())
    }

    #[inline]
    fn string(&mut self, text: &str) {
        if !escape::quote_if_plain(text.as_bytes(), b',', &mut self.page) {
            escape::quote(text, b',', &mut self.page);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        match ByteSpelling::chosen() {
            ByteSpelling::Base64 => self.base64(bytes),
            hex @ ByteSpelling::Hex => self.plain(hex.spell(bytes).as_bytes(), b','),
        }
    }

    fn latin1(&mut self, bytes: &[u8]) {
        self.string(&bytes.iter().copied().map(char::from).collect::<String>());
    }
}

#[inline(always)]
fn with_comma(length: usize, room: &mut [u8]) -> usize {
    room[length] = b',';
    length + 1
}
