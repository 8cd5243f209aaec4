#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| sayso::fuzzing::patch(text));
