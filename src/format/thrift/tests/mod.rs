//! Tests of the reader and the writer, over `fixtures/thrift/shop.thrift`.

mod payloads;
mod properties;
mod support;
mod values;
