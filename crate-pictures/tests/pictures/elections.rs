//! What the pictures show of asking, stepping down and relays.

use stopsign_pictures::picture::{ClusterScene, SequenceFilter, sequence_steps};
use stopsign_scenario::history::History;
use stopsign_world::envelope::Kind;

const CUT_GATEWAY: &str = "campaign 1\nsettle\npropose 1 x\nsettle\npartition 1 | 3\nrun 1s\n\
    call a at 3 put k 1\nrun 100ms";

#[test]
fn a_voter_that_asks_says_so() {
    let history = History::of(CUT_GATEWAY).unwrap();
    let nodes = ClusterScene::of(history.end(), None, false).nodes;
    let asks: Vec<_> =
        nodes.iter().map(|node| node.description().contains("asks to campaign")).collect();
    assert_eq!(asks, [false, false, true]);
}

#[test]
fn the_sequence_view_filters_by_the_kinds_of_elections_and_relays() {
    let history = History::of(CUT_GATEWAY).unwrap();
    for kind in [Kind::PreVote, Kind::PreVoteReply, Kind::HeartbeatAck, Kind::RelayCall] {
        let filter = SequenceFilter { kind: Some(kind), ..SequenceFilter::default() };
        let steps = sequence_steps(&history, &filter);
        assert!(!steps.is_empty(), "{kind}");
        for step in steps {
            assert_eq!(history.at(step).world.event().envelope().unwrap().kind(), kind);
        }
    }
}
