//! What a run is in words: sentences, explanations, changes, pseudocode and lessons. All are made on
//! demand.

pub mod algorithm;
pub mod explain;
pub mod inspect;
pub mod lesson;
pub mod narrate;
