//! Faults that stay, for asking whether a cluster goes on under them.

use std::rc::Rc;

use stopsign_core::NodeId;

use crate::action::{Action, Cut};
use crate::cluster::Cluster;
use crate::condition::{Condition, Links};
use crate::envelope::Pattern;
use crate::random::Random;
use crate::time::Millis;

const SLOW_LATENCIES: [Millis; 5] = [150, 400, 600, 1000, 2000];

/// Some cuts and slow links among the members of the latest configuration. They may leave no quorum.
pub fn lasting_faults(cluster: &Cluster, random: &mut Random) -> Vec<Action> {
    let members: Vec<_> = cluster.current_configuration().members().collect();
    let mut faults: Vec<_> = cuts(&members, random).into_iter().map(Action::Cut).collect();
    if faults.is_empty() || random.one_in(3) {
        faults.push(slow_links(&members, random));
    }
    faults
}

fn cuts(members: &[NodeId], random: &mut Random) -> Vec<Cut> {
    let block = |from, to| Cut::Block(Pattern { from, to, ..Pattern::default() });
    let victim = members[random.below(members.len())];
    match random.below(8) {
        0 => Vec::new(),
        1 | 2 => vec![block(None, Some(victim))],
        3 => vec![block(Some(victim), None)],
        4 => vec![Cut::Isolate(victim)],
        _ => {
            let odds = random.between(3, 8) as usize;
            let links = members.iter().flat_map(|&from| members.iter().map(move |&to| (from, to)));
            let cut = links.filter(|(from, to)| from != to && random.one_in(odds));
            cut.map(|(from, to)| block(Some(from), Some(to))).collect()
        }
    }
}

fn slow_links(members: &[NodeId], random: &mut Random) -> Action {
    let victim = vec![members[random.below(members.len())]];
    let links = match random.below(4) {
        0 => Links { from: victim, to: Vec::new() },
        1 => Links { from: Vec::new(), to: victim },
        _ => Links::default(),
    };
    let most = SLOW_LATENCIES[random.below(SLOW_LATENCIES.len())];
    let least = if random.one_in(3) { most / 4 } else { most };
    Action::Set(Rc::new(Condition::Latency(links, (least, most))))
}
