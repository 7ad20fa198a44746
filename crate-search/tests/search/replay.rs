use stopsign_core::{Error, NodeId, Reaction};
use stopsign_scenario::parse;
use stopsign_search::{Replay, replay_with_rules_on};
use stopsign_world::event::Refusal;

use crate::{event_at, helps_a_straggler, mended, run};

#[test]
fn the_runs_differ_where_the_acceptor_keeps_its_promise() {
    let broken = parse(
        "disable keep-promises\ncampaign 1\nsettle\npropose 1 x\nhold accept to 2 as late\n\
         drop accept\nisolate 1\ncampaign 3\nsettle\npropose 3 y\ndeliver accept to 2\nheal\n\
         deliver late\nexpect violation agreement",
    )
    .unwrap();
    let mended = mended(&broken);
    assert_eq!(event_at(&mended.scenario, mended.differs_at).reaction, Reaction::KeptPromise);
    assert!(mended.scenario.to_string().ends_with("deliver late\n"));
    assert_eq!(mended.left_out, []);
}

#[test]
fn a_late_write_matters_only_once_its_loss_shows() {
    let broken = parse(
        "disable sync-votes\ncampaign 1\nsettle\npropose 1 x\nrun 60ms\npropose 1 y\n\
         deliver accept to 2\ndrop all\ncrash 2\nrestart 2\ncampaign 3\ndeliver prepare to 2",
    )
    .unwrap();
    let mended = mended(&broken);
    assert_eq!(mended.differs_at, Some(run(&mended.scenario.to_string()).unwrap().steps()));
}

#[test]
fn actions_that_no_longer_make_sense_are_left_out() {
    let broken =
        parse("disable new-id-after-wipe\nwipe 2\nrestart 2\ncrash 2\ncampaign 1").unwrap();
    let mended = mended(&broken);
    assert_eq!(mended.scenario.to_string(), "format 2\n\nwipe 2\nrestart 2\ncampaign 1\n");
    assert_eq!(mended.left_out.iter().map(ToString::to_string).collect::<Vec<_>>(), ["crash 2"]);
    let event = event_at(&mended.scenario, mended.differs_at);
    assert_eq!((event.machine, event.refusal), (Some(NodeId(2)), Some(Refusal::UnknownNode)));
}

#[test]
fn a_rule_that_never_comes_into_play_makes_no_difference() {
    let mended = mended(&parse("disable deduplicate\nrun 2s").unwrap());
    assert_eq!(mended.differs_at, None);
}

#[test]
fn a_refused_set_up_is_reported_as_such() {
    let broken = parse("disable intersecting-quorums\nquorums read 1 write 1").unwrap();
    let replay = replay_with_rules_on(&broken);
    assert!(matches!(replay, Replay::SetupRefused(Error::NonIntersectingQuorums)), "{replay:?}");
}

#[test]
fn a_scenario_that_ends_before_its_stall_is_played_on_to_the_difference() {
    let text = "disable help-stragglers\ncampaign 1\nsettle\npropose 1 x\ndeliver accept to 2\n\
                deliver accepted to 1\ndrop all\ncampaign 3\nsettle\nreconfigure 3 to 1 2\nexpect stall";
    let mended = mended(&parse(text).unwrap());
    assert!(mended.differs_at > Some(run(text).unwrap().steps()));
    assert!(helps_a_straggler(&event_at(&mended.scenario, mended.differs_at)));
    run(&mended.scenario.to_string()).unwrap();
}
