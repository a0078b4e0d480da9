#![no_main]

use wirelens::fuzz::SCHEMAS;

libfuzzer_sys::fuzz_target!(
    init: SCHEMAS.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/schemas").as_ref()),
    |input: &[u8]| SCHEMAS.run(input)
);
