//! A fragment is refused, or it gives a link that can be made again.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::bufread::DeflateEncoder;
use flate2::{Compression, Crc};
use stopsign_app::link;
use stopsign_app::work::Work;
use stopsign_scenario::is_too_large;

/// No fuzzer guesses a checksum, so the bytes also stand for each layer inside one.
pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut packed = Vec::new();
    DeflateEncoder::new(bytes, Compression::none()).read_to_end(&mut packed).unwrap();
    let framed = |packed| with_checksum(&format!("run1.{}", URL_SAFE_NO_PAD.encode(packed)));
    for fragment in [&*text, &with_checksum(&text), &framed(bytes), &framed(&packed)] {
        if let Ok(Some(work)) = link::from_fragment(fragment) {
            let branches = &work.session.branches;
            assert!(branches.iter().all(|branch| !is_too_large(branch.scenario.as_bytes())));
            let again = link::from_fragment(&link::to_fragment(&work)).unwrap().unwrap();
            assert_eq!(Work { from_link: None, ..again }, Work { from_link: None, ..work });
        }
    }
}

fn with_checksum(text: &str) -> String {
    let mut crc = Crc::new();
    crc.update(text.as_bytes());
    format!("{text}.{:08x}", crc.sum())
}
