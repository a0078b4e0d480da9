#![no_main]

use wirelens::fuzz::THRIFT;

libfuzzer_sys::fuzz_target!(
    init: THRIFT.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/thrift").as_ref()),
    |input: &[u8]| THRIFT.run(input)
);
