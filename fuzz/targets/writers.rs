#![no_main]

use wirelens::fuzz::WRITERS;

libfuzzer_sys::fuzz_target!(
    init: WRITERS.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/writers").as_ref()),
    |input: &[u8]| WRITERS.run(input)
);
