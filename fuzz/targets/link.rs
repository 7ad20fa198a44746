#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| stopsign_fuzz::fuzzed::link::check(bytes));
