#![no_main]

use wirelens::fuzz::SETTINGS;

libfuzzer_sys::fuzz_target!(
    init: SETTINGS.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/settings").as_ref()),
    |input: &[u8]| SETTINGS.run(input)
);
