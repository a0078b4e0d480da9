#![no_main]

use wirelens::fuzz::AVRO;

libfuzzer_sys::fuzz_target!(
    init: AVRO.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/avro").as_ref()),
    |input: &[u8]| AVRO.run(input)
);
