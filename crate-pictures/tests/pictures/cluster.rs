//! What the cluster picture says of ballots, quorums and clients, and that it is true.

use stopsign_core::{NodeId, Reaction};
use stopsign_pictures::picture::{ClusterScene, NodeLook, Size, draw_cluster};
use stopsign_words::lesson::Lesson;
use stopsign_words::narrate::short_entry_label;
use stopsign_world::event::{Fact, Record};

use crate::{ELECTED, each_step, record, texts};

const QUORUMS: &str = include_str!("../../../www/lessons/1-paxos/03-quorums.scenario");
const ADOPTING: &str = include_str!("../../../www/lessons/1-paxos/06-adopting-a-vote.scenario");
const DUEL: &str = include_str!("../../../www/lessons/1-paxos/05-duelling-leaders.scenario");
const LOST_LEADER: &str = include_str!("../../../www/lessons/4-clients/01-lost-leader.scenario");

/// Of the beat that has these words.
#[track_caller]
fn beat(lesson: &str, words: &str) -> ClusterScene {
    let history = record(lesson);
    let beat =
        Lesson::of(&history).beats.into_iter().find(|beat| beat.text.contains(words)).unwrap();
    ClusterScene::of(&history.at(beat.last_step).world, beat.points_at, false)
}

fn at_end(text: &str) -> ClusterScene {
    ClusterScene::of(record(text).end(), None, false)
}

fn svg(scene: &ClusterScene) -> String {
    draw_cluster(scene, Size { width: 900.0, height: 420.0 }, None).0.to_svg()
}

/// Whether these texts are drawn, one after the other.
fn reads(scene: &ClusterScene, words: &[&str]) -> bool {
    texts(&svg(scene)).windows(words.len()).any(|found| found == words)
}

fn quorums(scene: &ClusterScene) -> Vec<String> {
    scene
        .quorums
        .iter()
        .map(|quorum| format!("{} {:?}", quorum.description(), quorum.members))
        .collect()
}

fn shared(scene: &ClusterScene) -> Vec<u16> {
    scene.nodes.iter().filter(|node| node.is_shared).map(|node| node.id.0).collect()
}

#[test]
fn the_lesson_on_quorums_shows_the_overlap_that_it_speaks_of() {
    let last = beat(QUORUMS, "that overlap");
    assert_eq!(quorums(&last), ["2 of 3 chose Ann [0, 1]", "2 of 3 answered n5 [1, 2]"]);
    assert_eq!(shared(&last), [2]);
    assert!(reads(&last, &["in both quorums"]));
    assert_eq!(last.nodes[4].description(), "n5: Proposer, promises counted 1 of 3, told of Ann");
    let drawn = texts(&svg(&last)).join(" ");
    assert!(!drawn.contains("slot") && !drawn.contains("1.4") && !drawn.contains("1.5"), "{drawn}");
}

#[test]
fn a_proposer_shows_its_value_and_one_choice_is_drawn_once_with_ballots_hidden() {
    let rivals =
        "hide ballots\nproposers 4 5\ncampaign 4\nsettle\npropose 4 x\ndeliver all accept\n";
    assert_eq!(
        at_end(rivals).nodes[3].description(),
        "n4: Proposer, proposes x, votes counted 0 of 3"
    );
    let outbid =
        at_end(&format!("{rivals}campaign 5\ndeliver all prepare\ndeliver all to 5\ndrop all"));
    assert_eq!(quorums(&outbid), ["2 of 3 chose x · slot 1 [0, 1]"]);
}

#[test]
fn a_tally_grows_with_the_votes_and_two_slots_show_their_overlap() {
    let first = format!("{ELECTED}propose 1 x\ndrop accept to 3\n");
    assert_eq!(quorums(&at_end(&first)), ["1 of 3 voted for x · slot 1 · ballot 1.1 [0]"]);
    let last = at_end(&format!("{first}settle\ncrash 2\npropose 1 y\nsettle"));
    assert_eq!(
        quorums(&last),
        [
            "2 of 3 chose x · slot 1 · ballot 1.1 [0, 1]",
            "2 of 3 chose y · slot 2 · ballot 1.1 [0, 2]"
        ]
    );
    assert_eq!(shared(&last), [1]);
    assert_ne!(last.quorums[0].mark, last.quorums[1].mark);
    assert_eq!(
        last.nodes[1].description(),
        "n2: Down · its disk holds, promised 1.1, slot 1 vote x in 1.1"
    );
}

#[test]
fn a_new_leader_meets_the_old_quorum_and_adopts_its_vote() {
    let promised = beat(ADOPTING, "reports its vote");
    assert!(reads(&promised, &["promise", "ballot 2.5", "Ann in 1.4"]));
    let adopted = beat(ADOPTING, "adopts the vote");
    assert_eq!(
        quorums(&adopted),
        ["2 of 3 chose Ann · ballot 1.4 [0, 1]", "2 of 3 elected n5 · ballot 2.5 [1, 2]"]
    );
    assert!(reads(&adopted, &["adopts", "Ann in 1.4"]));
}

#[test]
fn a_duel_shows_the_ballot_in_question_and_which_leader_is_outbid() {
    let asked = beat(DUEL, "in ballot 1.4, are about to arrive");
    assert!(reads(&asked, &["‖ accept", "ballot 1.4", "Ann"]));
    assert_eq!([asked.nodes[3].look, asked.nodes[4].look], [NodeLook::Outbid, NodeLook::Leader]);
    assert!(asked.nodes[2].description().contains("promised 2.5, no vote"));
}

#[test]
fn a_call_shows_its_route_its_grace_and_its_move_to_the_successor() {
    let waiting = beat(LOST_LEADER, "Half of it has gone");
    let client = &waiting.clients[0];
    assert_eq!(client.description(), "app1 at n3: put k y, grace: 100ms, then n2");
    assert_eq!(client.elapsed, Some(0.5));
    let targets = [client.route, client.successor].map(|target| target.map(|(id, _)| id));
    assert_eq!(targets, [Some(NodeId(1)), Some(NodeId(2))]);
    assert!(reads(&waiting, &["old route", "next route"]));
    let moved = &beat(LOST_LEADER, "The grace ends").clients[0];
    assert_eq!((moved.route.unwrap().0, moved.successor), (NodeId(2), None));
    assert_eq!(beat(LOST_LEADER, "only a short delay").clients[0].status[1], "got y");
}

#[test]
fn a_crowd_on_a_link_is_a_labelled_count() {
    let scene = at_end(&format!("{ELECTED}{}", "propose 1 x\n".repeat(12)));
    assert!(reads(&scene, &["accept ×12", "ballot 1.1", "slot 1…", "x"]));
    assert!(!svg(&scene).contains("speck"));
}

#[test]
fn a_link_that_is_cut_one_way_says_which() {
    let picture = svg(&at_end("block from 1 to 3\nloss 20% from 2 to 1"));
    assert!(picture.contains(r#"data-pick="link-1-3"><title>Link of n1 and n3, to n3: cut<"#));
    assert!(texts(&picture).contains(&"to n1: 20% lost".into()));
    assert_eq!(
        ["\"cut\"", "link severed", "link lossy"].map(|class| picture.matches(class).count()),
        [1; 3]
    );
}

#[test]
fn a_proposer_that_has_no_vote_counts_from_nothing() {
    let scene = at_end("proposers 4\ncampaign 4");
    assert_eq!(quorums(&scene), ["0 of 3 promised n4 · ballot 1.4 []"]);
    assert!(scene.nodes[3].only_proposes && scene.nodes[3].description().contains("ballot 1.4"));
}

#[test]
fn a_vote_keeps_its_value_when_the_node_learns_of_another() {
    let scene = at_end(&format!(
        "{ELECTED}propose 1 x\ndrop all accept\nisolate 1\ncampaign 2\nsettle\npropose 2 y\n\
         deliver accept to 3\ndrop accept to 1\nheal\nsettle\nexpect node 1 applied 1"
    ));
    assert!(scene.nodes[0].description().contains("slot 1 vote x in 1.1"));
    assert_ne!(scene.nodes[0].fields[1].value.mark, scene.nodes[1].fields[1].value.mark);
}

/// Held against books that are kept here, from the events alone.
#[test]
fn under_chaos_every_vote_and_quorum_on_show_has_happened() {
    let (mut choices, mut elections) = (0, 0);
    for start in ["seed 1", "nodes 1 2 3 4 5\nseed 2", "mode rotating\nseed 3"] {
        let history = record(&format!("{start}\nchaos 10s"));
        let mut votes = std::collections::HashSet::new();
        each_step(&history, |world| {
            let (event, scene) = (world.event(), ClusterScene::of(world, None, false));
            for record in event.records() {
                if let Record::Vote { ballot, slot, value } = record {
                    let value = short_entry_label(value, world.catalog(), 9);
                    votes.insert((
                        event.machine.unwrap(),
                        format!("slot {slot} vote {value} in {ballot}"),
                    ));
                }
            }
            for node in &scene.nodes {
                for field in node
                    .fields
                    .iter()
                    .filter(|field| field.name.ends_with(" vote") && field.name.starts_with("slot"))
                {
                    assert!(votes.contains(&(node.id, field.to_string())), "{}: {field}", node.id);
                }
            }
            for quorum in
                scene.quorums.iter().filter(|quorum| quorum.details[0].starts_with("slot"))
            {
                let value = quorum.claim[0]
                    .rsplit_once(if quorum.is_complete { "chose " } else { "for " })
                    .unwrap()
                    .1;
                let vote = format!(
                    "{} vote {value} in {}",
                    quorum.details[0],
                    &quorum.details[1]["ballot ".len()..]
                );
                for &member in &quorum.members {
                    assert!(votes.contains(&(scene.nodes[member].id, vote.clone())), "{vote}");
                }
            }
            let newest = scene.quorums.last();
            if event.reaction == Reaction::Voted
                && event.facts.iter().any(|fact| matches!(fact, Fact::Chosen { .. }))
            {
                assert!(
                    scene.quorums.iter().any(|quorum| quorum.claim[0].contains("chose")),
                    "step {}",
                    event.step
                );
                choices += 1;
            }
            if let Some(Fact::Elected(ballot)) =
                event.facts.iter().find(|fact| matches!(fact, Fact::Elected(_)))
            {
                let newest = newest.unwrap();
                assert!(
                    newest.is_complete && newest.details[0] == format!("ballot {ballot}"),
                    "step {}",
                    event.step
                );
                elections += 1;
            }
        });
    }
    assert!(choices > 50 && elections > 3, "{choices} {elections}");
}
