//! One record in every encoding. The bytes are those of fastavro, protoc and Apache Thrift.

use crate::support::fixture;

pub const JSON: &str = r#"{"userName":"Ricardo","favoriteNumber":14,"interests":["Marvel"]}"#;

pub const AVRO: &str = "0e5269636172646f021c020c4d617276656c00";
pub const PROTOBUF: &str = "0a075269636172646f100e1a064d617276656c";
pub const THRIFT_BINARY: &str =
    "0b0001000000075269636172646f0a0002000000000000000e0f00030b00000001000000064d617276656c00";
pub const THRIFT_COMPACT: &str = "18075269636172646f161c1918064d617276656c00";

/// Schema file, format and payload.
pub fn encodings() -> [(String, &'static str, &'static str); 4] {
    [
        (fixture("person.avsc"), "avro", AVRO),
        (fixture("person.proto"), "protobuf", PROTOBUF),
        (fixture("person.thrift"), "thrift-binary", THRIFT_BINARY),
        (fixture("person.thrift"), "thrift-compact", THRIFT_COMPACT),
    ]
}
