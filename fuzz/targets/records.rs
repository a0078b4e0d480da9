#![no_main]

use wirelens::fuzz::RECORDS;

libfuzzer_sys::fuzz_target!(
    init: RECORDS.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/records").as_ref()),
    |input: &[u8]| RECORDS.run(input)
);
