//! Shorthand for compiling, decoding and encoding.

use serde_json::{Value, json};

use crate::format::avro::{Schema, read, write};
use crate::format::{Bundle, Diagnostic, Source, Style, TypeId};
use crate::system::threads;
use crate::wire::{Cursor, Fault, JsonSink, Trace};

/// Compiles the first of `files`, with all of them beside it.
pub fn compile_files(files: &[(&str, &str)]) -> Result<Schema, Diagnostic> {
    let sources = files.iter().map(|&(name, text)| (name.to_owned(), Source::new(name, text)));
    Schema::compile(&Source::new(files[0].0, files[0].1), &Bundle(sources.collect()))
}

pub fn compile(schema: impl ToString) -> Schema {
    compile_files(&[("a.avsc", &schema.to_string())]).unwrap_or_else(|error| panic!("{error}"))
}

pub fn root(schema: &Schema) -> TypeId {
    schema.default_type().unwrap()
}

pub fn type_names(schema: &Schema) -> Vec<&str> {
    schema.types().into_iter().map(|id| schema.type_name(id)).collect()
}

pub fn record(name: &str, fields: Value) -> Value {
    json!({"type": "record", "name": name, "fields": fields})
}

pub fn decode(schema: &Schema, style: Style, bytes: &[u8]) -> Result<String, Fault> {
    let (mut cursor, mut out) = (Cursor::new(bytes), Vec::new());
    read(schema, root(schema), style, &mut cursor, &mut JsonSink::new(&mut out))?;
    cursor.finish().map(|()| String::from_utf8(out).unwrap())
}

/// The bytes in hex, or the misfit.
pub fn encode(schema: &Schema, style: Style, json: &str) -> Result<String, String> {
    let mut out = Vec::new();
    write(schema, root(schema), style, json.as_bytes(), &mut out)
        .map_err(|misfit| misfit.to_string())?;
    Ok(hex::encode(out))
}

pub fn trace(schema: &Schema, bytes: &[u8]) -> Trace {
    Trace::of(bytes, |sink| {
        let mut cursor = Cursor::new(bytes);
        read(schema, root(schema), Style::Plain, &mut cursor, sink)?;
        cursor.finish()
    })
}

/// `offset path: message`
pub fn fault_of(trace: &Trace) -> String {
    let traced = trace.fault.as_ref().expect("a fault");
    format!("{} {}: {}", traced.fault.offset(), trace.path(traced.entry), traced.fault.message())
}

/// Runs `test` with the stack that the program gives its own threads.
pub fn on_a_deep_stack(test: impl FnOnce() + Send + 'static) {
    threads::builder().spawn(test).unwrap().join().unwrap();
}
