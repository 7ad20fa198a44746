//! Latencies as between the regions of a cloud.

use stopsign_core::NodeId;
use stopsign_world::action::Action;
use stopsign_world::condition::{Condition, Links};
use stopsign_world::time::Millis;

pub const REGIONS: [&str; 5] = ["Virginia", "Oregon", "Ireland", "Tokyo", "São Paulo"];

/// One way, in the order of [`REGIONS`]. Each is roughly half a round trip on the public internet.
const LATENCIES: [[Millis; 5]; 5] = [
    [1, 35, 35, 75, 60],
    [35, 1, 60, 50, 90],
    [35, 60, 1, 100, 90],
    [75, 50, 100, 1, 130],
    [60, 90, 90, 130, 1],
];

/// The actions that deal `machines` out in turn over the first `count` regions. They replace every
/// earlier latency, and a machine that appears later is close to all.
pub(crate) fn spread_over(count: usize, machines: &[NodeId]) -> Vec<Action> {
    let count = count.min(REGIONS.len()).min(machines.len());
    let region = |index| machines.iter().copied().skip(index).step_by(count).collect();
    let latency = |links, time| Action::Set(Condition::Latency(links, (time, time)).into());
    let pairs = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
    let between = pairs.filter(|(from, to)| from != to).map(|(from, to)| {
        latency(Links { from: region(from), to: region(to) }, LATENCIES[from][to])
    });
    [latency(Links::default(), LATENCIES[0][0])].into_iter().chain(between).collect()
}

#[cfg(test)]
mod tests {
    use stopsign_scenario::history::History;

    use super::*;

    #[test]
    fn machines_are_dealt_out_in_turn() {
        let actions = spread_over(3, &[1, 2, 3, 4].map(NodeId));
        let lines: String = actions.iter().map(|action| format!("{action}\n")).collect();
        let history = History::of(&format!("nodes 1 2 3 4\n{lines}")).unwrap();
        let takes = |(from, to)| history.end().conditions().latency(NodeId(from), NodeId(to));
        let expected = [1, 35, 60, 60].map(|time| Some((time, time)));
        assert_eq!([(1, 4), (4, 2), (2, 3), (3, 2)].map(takes), expected);
    }
}
