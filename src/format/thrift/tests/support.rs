//! The schema, and ways to read and write with it.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;

use crate::format::thrift::{Protocol, Schema, read_payload, write};
use crate::format::{EncodeError, Folders, Source, TypeId, json};
use crate::wire::{Cursor, Fault, JsonSink, Mark, Sink, Trace};

/// One order in each protocol, as Apache's Python library writes it.
pub const ORDERS: [(Protocol, &str); 2] = [
    (
        Protocol::Binary,
        "0b000100000001610c00020a0001fffffffffffffffb0800020000000a000c00030b000200000001ff00\
         0f0004020000000201000d00050b06000000010000000178012c0e000604000000013fe0000000000000\
         020008010f012c0c000000010b000100000001620000",
    ),
    (
        Protocol::Compact,
        "1801611c16091514001c2801ff00192101021b01840178d8041a17000000000000e03f2109d8041c1801620000",
    ),
];

pub static SHOP: LazyLock<Schema> = LazyLock::new(|| {
    let path = Path::new("fixtures/thrift/shop.thrift");
    Schema::compile(&Source::read(path).unwrap(), &Folders::for_schema(path, &[])).unwrap()
});

pub fn named(name: &str) -> TypeId {
    SHOP.types().into_iter().find(|&id| SHOP.type_name(id) == name).unwrap()
}

pub fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

/// A way to read: a protocol, and a type of [`SHOP`] or else no schema.
#[derive(Clone, Copy)]
pub struct As(pub Protocol, pub Option<&'static str>);

impl As {
    pub fn read(self, bytes: &[u8], sink: &mut impl Sink) -> Result<(), Fault> {
        let mut cursor = Cursor::new(bytes);
        read_payload(self.1.map(|root| (&*SHOP, Some(named(root)))), self.0, &mut cursor, sink)?;
        cursor.finish()
    }

    /// Parsing with our own parser also shows that no JSON member occurs twice.
    pub fn decode(self, bytes: &[u8]) -> Result<Value, Fault> {
        let mut out = Vec::new();
        self.read(bytes, &mut JsonSink::new(&mut out))?;
        Ok(json::parse(&out).unwrap())
    }

    pub fn value(self, hex: &str) -> Value {
        self.decode(&unhex(hex)).unwrap()
    }

    pub fn trace(self, bytes: &[u8]) -> Trace {
        Trace::of(bytes, |sink| self.read(bytes, sink))
    }

    /// The path, offset and message of the fault, on which decoding must agree.
    pub fn fault(self, hex: &str) -> String {
        let trace = self.trace(&unhex(hex));
        let found = trace.fault.as_ref().unwrap();
        assert_eq!(self.decode(&trace.bytes), Err(found.fault.clone()));
        format!("{} at {}", trace.path(found.entry), found.fault)
    }

    /// The paths and offsets of the tokens that carry `mark`.
    pub fn marked(self, hex: &str, mark: Mark) -> Vec<String> {
        let trace = self.trace(&unhex(hex));
        let marked = trace.tokens.iter().filter(|it| it.marks.iter().any(|found| found.0 == mark));
        marked.map(|token| format!("{} at {}", trace.path(token.entry), token.span.start)).collect()
    }

    pub fn encode(self, value: &Value) -> Result<Vec<u8>, EncodeError> {
        let mut out = Vec::new();
        write(&SHOP, named(self.1.unwrap()), self.0, value.to_string().as_bytes(), &mut out)
            .map(|()| out)
    }
}
