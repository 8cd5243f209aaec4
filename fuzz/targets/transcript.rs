//! The content picks the adapter, so each agent is fuzzed by starting from its own seeds.
#![no_main]

use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    if sayso::fuzzing::transcript(bytes) { Corpus::Keep } else { Corpus::Reject }
});
