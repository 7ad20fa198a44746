//! Which ended calls the Calls list shows.

use std::cmp::Reverse;

use stopsign_scenario::history::History;
use stopsign_world::catalog::CallId;
use stopsign_world::world::World;

/// The `count` calls that ended last in a `world` of `history`, the latest first.
pub fn ended_last(history: &History, world: &World, count: usize) -> Vec<CallId> {
    let time_of = |step| history.summary(step).time();
    let mut latest = Vec::new();
    for (id, _) in world.catalog().calls().rev() {
        let book = world.observer().calls.get(id);
        // No call outlasts its deadline, so this one and all before it ended too early.
        let deadline = time_of(book.opened_in) + world.setup().deadline;
        if latest.len() == count && latest.last().is_none_or(|&(end, _)| deadline < time_of(end)) {
            break;
        }
        latest.extend(book.ended_in.map(|end| (end, id)));
        latest.sort_by_key(|&(end, _)| Reverse(end));
        latest.truncate(count);
    }
    latest.into_iter().map(|(_, id)| id).collect()
}

#[cfg(test)]
mod tests {
    use stopsign_world::event::Fact;

    use super::*;

    #[test]
    fn a_slow_call_comes_first_once_it_ends() {
        let quick = "call quick at 1 add k 1\nrun 100ms\n".repeat(4);
        let text = format!("campaign 1\nsettle\nisolate 3\ncall slow at 3 add k 1\n{quick}run 3s");
        let history = History::of(&text).unwrap();
        assert_eq!(ended_last(&history, history.end(), 3), [0, 4, 3].map(CallId));
    }

    #[test]
    fn every_call_is_listed_in_the_step_that_ends_it() {
        let history = History::of("nodes 1 2 3 4 5\nchaos 30s").unwrap();
        let (mut playhead, mut ended) = (history.at(0), 0);
        for step in 1..=history.steps() {
            history.seek(&mut playhead, step);
            let ends = playhead.world.event().facts.iter().filter_map(|fact| match fact {
                Fact::CallEnded(id, _) => Some(*id),
                _ => None,
            });
            let ends: Vec<_> = ends.collect();
            let listed = ended_last(&history, &playhead.world, ends.len());
            assert!(ends.iter().all(|id| listed.contains(id)), "step {step}");
            ended += ends.len();
        }
        assert!(ended > 50, "{ended}");
    }
}
