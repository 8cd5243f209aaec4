#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| sayso::fuzzing::runner_output(text));
