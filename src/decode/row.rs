//! The object that `decode --meta` prints for a record, and that jq expressions see.

use super::header_value::HeaderValue;
use super::key::Key;
use super::recipe::{PRECISION_CHECK, Recipe, may_have_wide_number};
use crate::detect::{BadRecord, as_text};
use crate::format::Style;
use crate::prefix::{Prefix, SchemaId};
use crate::records::{Header, Record};
use crate::wire::{ByteSpelling, JsonSink, Shape, Sink as _, Value};

/// All that a row may have. An expression that names another is mistyped.
pub const MEMBERS: &[&str] = &[
    "input",
    "record",
    "topic",
    "partition",
    "offset",
    "timestamp",
    "message_id",
    "schema_version",
    "headers",
    "key",
    "key_base64",
    "key_raw",
    "key_schema_id",
    "window",
    "prefix",
    "schema_id",
    "tombstone",
    "format",
    "type",
    "json",
    "inexact",
    "precision_check",
    "bytes",
    "value",
    "value_base64",
    "error",
];

/// The parts of a row that are worth the work.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub key: bool,
    pub value: bool,
    rest: bool,
}

pub struct Row<'r, 'a> {
    pub record: &'r Record<'a>,
    pub key: Option<&'r Key<'a>>,
    pub style: Style,
    /// The value's.
    pub prefix: Option<Prefix<'a>>,
    pub recipe: Option<Recipe<'r, 'a>>,
    /// Its JSON, which is `null` for a tombstone.
    pub value: Result<&'r [u8], &'r BadRecord>,
}

impl Wanted {
    pub const ALL: Self = Self { key: true, value: true, rest: true };

    pub fn members<'n>(names: impl Iterator<Item = &'n str>) -> Self {
        let part = |name: &str| {
            let (key, value) = (name.starts_with("key") || name == "window", name == "value");
            Self { key, value, rest: !key && !value }
        };
        names.map(part).fold(Self::default(), Self::and)
    }

    pub const fn and(self, other: Self) -> Self {
        let (key, value) = (self.key || other.key, self.value || other.value);
        Self { key, value, rest: self.rest || other.rest }
    }
}

impl Row<'_, '_> {
    #[inline]
    pub fn write(&self, wanted: Wanted, out: &mut Vec<u8>) {
        let mut sink = JsonSink::new(out);
        let mut row = Object::open(&mut sink);
        if wanted.rest {
            self.write_origin(&mut row);
        }
        if wanted.key {
            self.write_key(&mut row);
        }
        if wanted.rest {
            let kind = self.prefix.map(|prefix| Value::Text(prefix.kind().name()));
            row.scalar("prefix", kind.unwrap_or(Value::Null));
            row.id("schema_id", self.prefix.map(|prefix| prefix.id));
            row.scalar("tombstone", Value::Bool(self.record.value.is_none()));
            self.write_recipe(&mut row);
            if ByteSpelling::chosen() == ByteSpelling::Hex {
                row.scalar("bytes", Value::Text("hex"));
            }
        }
        match self.value {
            Ok(json) if wanted.value => row.json("value", json),
            Ok(_) => {}
            Err(problem) => self.write_problem(problem, &mut row),
        }
        row.close();
    }

    /// The members that are about neither the value nor its prefix.
    pub fn write_without_value(&self, out: &mut Vec<u8>) {
        let mut sink = JsonSink::new(out);
        let mut row = Object::open(&mut sink);
        self.write_origin(&mut row);
        self.write_key(&mut row);
        row.close();
    }

    fn write_origin(&self, row: &mut Object<'_, '_>) {
        let Record { place, meta, .. } = self.record;
        let number = |number: Option<i64>| number.map_or(Value::Null, Value::Int);
        row.scalar("input", Value::Text(place.input));
        row.scalar("record", Value::Uint(place.number));
        row.scalar("topic", meta.topic.as_deref().map_or(Value::Null, Value::Text));
        row.scalar("partition", number(meta.partition.map(i64::from)));
        row.scalar("offset", number(meta.offset));
        row.scalar("timestamp", number(meta.timestamp));
        if let Some(id) = meta.message_id {
            row.scalar("message_id", Value::Text(&id.to_string()));
        }
        if let Some(version) = meta.schema_version {
            row.scalar("schema_version", Value::Int(version));
        }
        row.list("headers", &meta.headers, write_header);
    }

    fn write_key(&self, row: &mut Object<'_, '_>) {
        row.json("key", self.key.and_then(|key| key.json).unwrap_or(b"null"));
        let Some(key) = self.key else { return };
        if key.json.is_none() {
            row.base64("key_base64", key.bytes);
        } else if !key.is_its_text() {
            row.base64("key_raw", key.bytes);
        }
        if let Some(prefix) = key.prefix() {
            row.id("key_schema_id", Some(prefix.id));
        }
        if let Some(window) = key.window() {
            row.json("window", window.to_json().to_string().as_bytes());
        }
    }

    #[inline]
    fn write_recipe(&self, row: &mut Object<'_, '_>) {
        let is_bad = self.value.is_err();
        if let Some(recipe) = self.recipe.filter(|_| !is_bad) {
            row.scalar("format", Value::Text(recipe.format()));
        }
        if let Some(name) = self.recipe.and_then(|recipe| recipe.reading.named_type()) {
            row.scalar("type", Value::Text(name));
        }
        if self.style == Style::Spec {
            row.scalar("json", Value::Text("spec"));
        }
        if let Some(why) = self.recipe.and_then(|recipe| recipe.inexact(self.style, is_bad)) {
            row.scalar("inexact", Value::Text(why));
        }
        let parts = [self.key.and_then(|key| key.json), self.value.ok()];
        if parts.into_iter().flatten().any(may_have_wide_number) {
            row.scalar("precision_check", Value::Uint(PRECISION_CHECK));
        }
    }

    #[cold]
    fn write_problem(&self, problem: &BadRecord, row: &mut Object<'_, '_>) {
        row.base64("value_base64", self.record.value.unwrap_or_default());
        let mut error = Object::open(row.member("error"));
        error.scalar("message", Value::Text(&problem.message));
        error.scalar("path", Value::Text(&problem.path));
        error.scalar("offset", problem.offset.map_or(Value::Null, |at| Value::Uint(at as u64)));
        error.close();
    }
}

/// `value` or `value_base64` has the bytes as they are. `number` or `lines` may say what they mean.
fn write_header(header: &Header, sink: &mut JsonSink<'_>) {
    let mut object = Object::open(sink);
    object.scalar("key", Value::Text(&header.key));
    match header.value.as_deref().map(|bytes| as_text(bytes).ok_or(bytes)).transpose() {
        Ok(text) => object.scalar("value", text.map_or(Value::Null, Value::Text)),
        Err(bytes) => object.base64("value_base64", bytes),
    }
    match HeaderValue::of(header) {
        HeaderValue::Number(n) | HeaderValue::Time(n) => object.scalar("number", Value::Int(n)),
        HeaderValue::StackTrace(text) => {
            object.list("lines", text.lines(), |line, sink| sink.scalar(Value::Text(line)));
        }
        HeaderValue::Null | HeaderValue::Text(_) | HeaderValue::Bytes(_) => {}
    }
    object.close();
}

/// Members whose names need no escapes, straight into a sink.
struct Object<'s, 'o>(&'s mut JsonSink<'o>);

impl<'s, 'o> Object<'s, 'o> {
    #[inline(always)]
    fn open(sink: &'s mut JsonSink<'o>) -> Self {
        sink.begin(Shape::Object);
        Self(sink)
    }

    #[inline(always)]
    fn close(self) {
        self.0.end(Shape::Object);
    }

    /// The sink, which then wants the member's value.
    #[inline(always)]
    fn member(&mut self, name: &'static str) -> &mut JsonSink<'o> {
        self.0.enter_plain(name);
        self.0
    }

    #[inline(always)]
    fn scalar(&mut self, name: &'static str, value: Value<'_>) {
        self.member(name).scalar(value);
    }

    #[inline(always)]
    fn json(&mut self, name: &'static str, json: &[u8]) {
        self.member(name).json(json);
    }

    fn base64(&mut self, name: &'static str, bytes: &[u8]) {
        self.member(name).base64(bytes);
    }

    #[inline(always)]
    fn id(&mut self, name: &'static str, id: Option<SchemaId>) {
        match id {
            None => self.scalar(name, Value::Null),
            Some(SchemaId::Number(n)) => self.scalar(name, Value::Int(n)),
            Some(id) => self.json(name, id.to_json().to_string().as_bytes()),
        }
    }

    #[inline(always)]
    fn list<T>(
        &mut self,
        name: &'static str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(T, &mut JsonSink<'_>),
    ) {
        let sink = self.member(name);
        sink.begin(Shape::List);
        items.into_iter().for_each(|item| write(item, sink));
        sink.end(Shape::List);
    }
}
