//! The fuzz targets, on ordinary input and on what fuzzing has found.

use crate::clicker::TEXTS;
use crate::fuzzed::{link, scenario, session, trace};

#[test]
fn ordinary_input_passes_every_target() {
    for text in TEXTS {
        scenario::check(text.as_bytes());
        session::check(format!("{text}\n\n{}", TEXTS.concat()).as_bytes());
        link::check(format!("7 sequence slot-1-2\n{text}").as_bytes());
    }
    trace::check(include_bytes!("../../../conformance/seed-0012-n3.jsonl.gz"));
}
