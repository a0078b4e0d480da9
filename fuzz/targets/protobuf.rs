#![no_main]

use wirelens::fuzz::PROTOBUF;

libfuzzer_sys::fuzz_target!(
    init: PROTOBUF.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/protobuf").as_ref()),
    |input: &[u8]| PROTOBUF.run(input)
);
