//! Where the core's answer departs from the recorded one.

use std::fmt;

use serde_json::json;
use stopsign_core::NodeId;
use stopsign_world::event::Mismatch;
use stopsign_world::text::{harmless, shortened};

use crate::format::{Call, Input, Outputs};

/// Of one input or output, when shown.
const MOST_CHARACTERS: usize = 1000;

/// A call that the core answers differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Which call, counted from 1.
    pub call: usize,
    pub node: NodeId,
    pub input: Input,
    /// What the trace records.
    pub expected: Outputs,
    /// What the core answered.
    pub actual: Outputs,
}

impl Difference {
    /// How `actual` differs from the recorded answer to the call of this `number`, if it does.
    pub(crate) fn between(number: usize, call: &Call, actual: &Outputs) -> Option<Self> {
        (*actual != call.outputs).then(|| Self {
            call: number,
            node: call.node,
            input: call.input.clone(),
            expected: call.outputs.clone(),
            actual: actual.clone(),
        })
    }

    /// The status if it differs, the first item that differs in each list, and every field of the
    /// state that does.
    pub fn mismatches(&self) -> Vec<Mismatch> {
        let (expected, actual) = (&self.expected, &self.actual);
        let lists = [
            mismatch("status".into(), Some(&expected.status), Some(&actual.status)),
            first_mismatch("slots", &expected.slots, &actual.slots),
            first_mismatch("writes", &expected.writes, &actual.writes),
            first_mismatch("messages", &expected.messages, &actual.messages),
            first_mismatch("released", &expected.released, &actual.released),
            first_mismatch("requests", &expected.requests, &actual.requests),
        ];
        let (expected, actual) = (json!(expected.state), json!(actual.state));
        let state =
            expected.as_object().into_iter().flatten().map(|(name, value)| {
                mismatch(format!("state.{name}"), Some(value), actual.get(name))
            });
        lists.into_iter().chain(state).flatten().collect()
    }
}

fn mismatch<T: PartialEq + serde::Serialize>(
    path: String,
    expected: Option<&T>,
    actual: Option<&T>,
) -> Option<Mismatch> {
    (expected != actual).then(|| Mismatch {
        path,
        expected: expected.map(to_json),
        actual: actual.map(to_json),
    })
}

fn first_mismatch<T: PartialEq + serde::Serialize>(
    list: &str,
    expected: &[T],
    actual: &[T],
) -> Option<Mismatch> {
    let index = expected.iter().zip(actual).take_while(|(one, other)| one == other).count();
    mismatch(format!("{list}[{index}]"), expected.get(index), actual.get(index))
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("trace types have only strings for keys")
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = shortened(&to_json(&self.input), MOST_CHARACTERS);
        write!(f, "Call {} differs, on {}: {input}", self.call, self.node)?;
        for Mismatch { path, expected, actual } in self.mismatches() {
            write!(f, "\n  {path}")?;
            for (side, value) in [("expected", expected), ("actual", actual)] {
                let value = shortened(value.as_deref().unwrap_or("nothing"), MOST_CHARACTERS);
                write!(f, "\n    {side:8}  {}", harmless(&value))?;
            }
        }
        Ok(())
    }
}
