//! Schemas and shorthands that the tests share.

use std::sync::LazyLock;

use serde_json::Value;

use crate::format::protobuf::{Schema, read, write};
use crate::format::{Bundle, Diagnostic, Source, Style, TypeId};
use crate::wire::{Cursor, Fault, JsonSink, Mark, Trace, varint};

macro_rules! fixture {
    ($name:literal) => {
        LazyLock::new(|| {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/protobuf/", $name);
            Subject::of(std::fs::read(path).unwrap())
        })
    };
}

pub static LEGACY: LazyLock<Subject> = fixture!("legacy.proto");
pub static MODERN: LazyLock<Subject> = fixture!("modern.proto");
pub static EDITION: LazyLock<Subject> = fixture!("edition.proto");
/// The same, as protoc 35 compiled it.
pub static EDITION_SET: LazyLock<Subject> = fixture!("edition.binpb");

pub fn compile(root: impl AsRef<[u8]>, imports: &[(&str, &str)]) -> Result<Schema, Diagnostic> {
    let sources = imports.iter().map(|&(name, text)| (name.to_owned(), Source::new(name, text)));
    Schema::compile(&Source::new("root", root), &Bundle(sources.collect()))
}

/// A schema and its default type.
pub struct Subject {
    pub schema: Schema,
    pub root: TypeId,
}

impl Subject {
    pub fn of(source: impl AsRef<[u8]>) -> Self {
        let schema = compile(source, &[]).unwrap();
        Self { root: schema.default_type().unwrap(), schema }
    }

    pub fn decode(&self, style: Style, bytes: &[u8]) -> Result<String, Fault> {
        let mut json = Vec::new();
        read(
            &self.schema,
            self.root,
            style,
            &mut Cursor::new(bytes),
            &mut JsonSink::new(&mut json),
        )?;
        Ok(String::from_utf8(json).unwrap())
    }

    pub fn spec(&self, hex: &str) -> String {
        self.decode(Style::Spec, &bytes(hex)).unwrap()
    }

    pub fn trace(&self, bytes: &[u8]) -> Trace {
        let cursor = &mut Cursor::new(bytes);
        Trace::of(bytes, |sink| read(&self.schema, self.root, Style::Plain, cursor, sink))
    }

    /// As `offset path: message`.
    pub fn fault(&self, hex: &str) -> String {
        assert!(self.decode(Style::Plain, &bytes(hex)).is_err());
        let trace = self.trace(&bytes(hex));
        let traced = trace.fault.as_ref().unwrap();
        format!(
            "{} {}: {}",
            traced.fault.offset(),
            trace.path(traced.entry),
            traced.fault.message()
        )
    }

    pub fn encode(&self, style: Style, value: &Value) -> Result<Vec<u8>, String> {
        let mut out = Vec::new();
        write(&self.schema, self.root, style, value.to_string().as_bytes(), &mut out)
            .map_err(|misfit| misfit.to_string())?;
        Ok(out)
    }
}

pub fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(' ', "")).unwrap()
}

/// Each mark of one kind, as `offset path: text`.
pub fn marks(trace: &Trace, kind: Mark) -> Vec<String> {
    let marks = trace.tokens.iter().flat_map(|token| token.marks.iter().map(move |it| (token, it)));
    let wanted = marks.filter(|(_, (mark, _))| *mark == kind);
    wanted
        .map(|(token, (_, text))| {
            format!("{} {}: {text}", token.span.start, trace.path(token.entry))
        })
        .collect()
}

/// `core` inside `levels` messages, each of which is the field with this one-byte tag.
pub fn nest(tag: u8, levels: usize, core: &[u8]) -> Vec<u8> {
    let mut reversed: Vec<_> = core.iter().rev().copied().collect();
    for _ in 0..levels {
        let mut header = vec![tag];
        varint::write(reversed.len() as u64, &mut header);
        reversed.extend(header.iter().rev());
    }
    reversed.into_iter().rev().collect()
}

pub fn on_a_deep_stack(test: impl FnOnce() + Send + 'static) {
    crate::system::threads::builder().spawn(test).unwrap().join().unwrap();
}
