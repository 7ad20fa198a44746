mod events;
mod figures;
mod plot;

use stopsign_costs::{Replay, Stats};
use stopsign_scenario::history::History;

/// n1 leads n2 and n3 at 100 ms, and every envelope takes 10 ms. So a write takes 20 ms at n1, and
/// 40 ms at the others. Format 1 has no rule that would cut a wait short.
fn led(statements: &str) -> History {
    History::of(&format!("format 1\ncampaign 1\nrun 100ms\n{statements}"))
        .unwrap()
        .passed()
        .unwrap()
}

fn stats(history: &History) -> Stats {
    Replay::new(history).stats()
}
