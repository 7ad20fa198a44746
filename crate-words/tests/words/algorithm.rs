//! The pseudocode: what each step lights, and with which values.

use std::path::Path;

use stopsign_words::algorithm::{Line, Listing, Part, telling_moment};
use stopsign_words::lesson::Lesson;
use stopsign_world::rule::Rule;
use strum::VariantArray;

use crate::{ELECTED, assert_says, each_step, record};

/// The lit lines of each step, on one line: `n2: promised = b [1.1] / …`. Struck ones begin with `~`.
fn lit(scenario: &str) -> String {
    let mut steps = String::new();
    each_step(&record(scenario), |world| {
        let listing = Listing::of(world, false);
        let lines = listing.lines().filter_map(|shown| {
            let (strike, text) = (if shown.is_struck { "~" } else { "" }, shown.line.text());
            Some(match &**shown.lit_with.as_ref()? {
                "" => format!("{strike}{text}"),
                values => format!("{strike}{text} [{values}]"),
            })
        });
        let who = listing.machine.map_or("world".into(), |id| id.to_string());
        steps += &format!("{who}: {}\n", Vec::from_iter(lines).join(" / "));
    });
    steps
}

/// All but those of a run over a guest, which come first.
fn lines_of_the_core() -> &'static [Line] {
    &Line::VARIANTS[Line::Campaign as usize..]
}

fn scenarios_under(path: &Path) -> Vec<String> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries.flat_map(|entry| scenarios_under(&entry.unwrap().path())).collect();
    }
    let is_scenario = path.extension().is_some_and(|extension| extension == "scenario");
    is_scenario.then(|| std::fs::read_to_string(path).unwrap()).into_iter().collect()
}

fn chaos_runs() -> Vec<String> {
    let trouble =
        "disk 1 40ms\nloss 10%\nclients at 2 3 every 200ms\nchaos 5s with pause crash reconfigure";
    let mut runs = Vec::new();
    for setup in
        ["mode leader", "mode rotating", "format 1\nnodes 1 2 3 4 5\nlearners 6", "nodes 1"]
    {
        runs.extend(
            (1..=3).map(|seed| format!("{setup}\nseed {seed}\nlatency 1ms..40ms\nchaos 6s")),
        );
    }
    runs.push("proposers 4 5\ncampaign 4\nchaos 6s".into());
    runs.extend(["leader", "rotating"].map(|mode| format!("mode {mode}\n{trouble}")));
    for (seed, rule) in Rule::VARIANTS.iter().enumerate() {
        let mode = if seed % 3 == 0 { "rotating" } else { "leader" };
        runs.push(format!("mode {mode}\nseed {seed}\ndisable {rule}\nchaos 4s"));
    }
    runs
}

#[test]
fn every_step_lights_a_line_and_every_line_is_lit_by_some_step() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut runs = chaos_runs();
    runs.extend(
        ["www/lessons", "www/stories"].iter().flat_map(|path| scenarios_under(&root.join(path))),
    );
    runs.push(format!(
        "{ELECTED}block commit\nblock accepted\n{}settle\ncampaign 2\nsettle",
        "propose 1 x\n".repeat(20)
    ));
    let mut unlit = lines_of_the_core().to_vec();
    for text in &runs {
        each_step(&record(text), |world| {
            let listing = Listing::of(world, false);
            let lit = Vec::from_iter(listing.lines().filter(|shown| shown.lit_with.is_some()));
            assert!(!lit.is_empty(), "nothing is lit by {:?} in\n{text}", world.event());
            unlit.retain(|&line| lit.iter().all(|shown| shown.line != line));
        });
    }
    // Only a recorded host forbids campaigns, or misaddresses an `accept`.
    assert_eq!(unlit, [Line::CampaignIfAllowed, Line::IgnoreNonOwner]);
}

#[test]
fn every_rule_is_one_line_which_shows_struck_out_from_the_start() {
    for &rule in Rule::VARIANTS {
        let listing = Listing::of(record(&format!("disable {rule}")).end(), false);
        let struck = listing.lines().filter(|shown| shown.is_struck).map(|shown| shown.line.rule());
        assert_eq!(Vec::from_iter(struck), [Some(rule)]);
    }
}

#[test]
fn the_whole_listing_has_every_line_and_each_is_short() {
    let listing = Listing::of(record("").end(), true);
    assert_eq!(Vec::from_iter(listing.lines().map(|shown| shown.line)), lines_of_the_core());
    for line in Line::VARIANTS {
        assert!(
            2 * line.depth() + line.text().chars().count() <= 40 && line.depth() <= 2,
            "{line:?}"
        );
    }
}

#[test]
fn parts_appear_as_they_come_into_play() {
    use Part::*;
    let beyond_paxos = |text: &str| {
        let parts =
            Listing::of(record(text).end(), false).sections.into_iter().map(|section| section.part);
        let (paxos, rest): (Vec<_>, Vec<_>) = parts.partition(|&part| part as u8 <= Learner as u8);
        assert_eq!(paxos, [Proposer, Acceptor, Learner]);
        rest
    };
    assert_eq!(beyond_paxos(&format!("{ELECTED}propose 1 x")), []);
    assert_eq!(beyond_paxos(&format!("{ELECTED}reconfigure 1 to 1 2")), [Seal]);
    let handed_over = format!("{ELECTED}reconfigure 1 to 1 2\nsettle\ncampaign 1");
    assert_eq!(beyond_paxos(&handed_over), [Seal, Handover, ConfigurationCheck]);
    assert_eq!(beyond_paxos("mode rotating\npropose 1 x"), [Owners]);
    assert_eq!(beyond_paxos("run 1s\ncall ann at 1 get k"), [Elections, Routes]);
}

const ADOPTING: &str = "campaign 1\nsettle\npropose 1 x\ndeliver accept to 2\ncrash 1\ndrop accept to 3\n\
                        campaign 3\nsettle\n";

#[test]
fn one_decision_runs_through_proposer_acceptor_and_learner() {
    let wanted = [
        "n1: to campaign: / pick a ballot b above all seen [b = 1.1] / that is mine alone: (round, my id) / send prepare(b) to all\n",
        "n2: on prepare(b): [b = 1.1, from n1] / promised = b [1.1] / save that first / reply promise(b, my votes) [no votes]\n",
        "n1: on promise(b, votes): [b = 1.1, from n2: no votes] / wait for a read quorum, [has n1 and n2, needs 2] / which meets every write quorum [2 + 2 > 3] / in each open slot, propose [none] / lead: later slots take my own values [1.1]\n",
        "n1: on promise(b, votes): [b = 1.1, from n3: no votes] / ignore it if it is late or a copy\n",
        "n1: to propose v in slot s: [v = x, s = 1] / send accept(b, s, v) to all [b = 1.1]\n",
        "n2: on accept(b, s, v): [b = 1.1, s = 1, v = x] / promised[s] = b [1.1] / vote[s] = (b, v) [x in 1.1] / save that first / reply accepted(b, s)\n",
        "n1: on accepted(b, s): [b = 1.1, s = 1, from n2] / count each acceptor once [has 2, needs 2] / at a write quorum, send commit(s, v) [s = 1, v = x] / apply decided slots, in order [slot 1]\n",
        "n3: on commit(s, v): decided[s] = v [s = 1, v = x] / apply decided slots, in order [slot 1]\n",
    ];
    assert_says(&lit(&format!("{ELECTED}propose 1 x\nsettle")), &wanted, &["nack", "~"]);
}

#[test]
fn a_new_leader_adopts_the_reported_vote_unless_that_line_is_struck() {
    let reported = "reply promise(b, my votes) [x in 1.1 for slot 1]";
    let adopted = "[slot 1] / a vote that was reported, [x] / that of the highest ballot, [1.1] / lead: later slots take my own values [2.3] / to propose v in slot s: [v = x, s = 1] / send accept(b, s, v) to all [b = 2.3]\n";
    assert_says(&lit(ADOPTING), &[reported, adopted], &["no-op"]);
    let careless = lit(&format!("disable adopt-votes\n{ADOPTING}"));
    assert_says(
        &careless,
        &[reported, "~a vote that was reported, [reports are ignored]"],
        &["highest"],
    );
}

#[test]
fn so_does_a_proposer_that_has_no_vote() {
    let first =
        "proposers 4 5\ncampaign 4\nsettle\npropose 4 x\ndeliver accept to 1\ndrop all accept";
    let wanted = [
        "[v = x, s = 1] / send accept(b, s, v) to all [b = 1.4]\n",
        "wait for a read quorum, [has n1, needs 2]\n",
        "a vote that was reported, [x] / that of the highest ballot, [1.4] / lead: later slots take my own values [2.5]",
    ];
    assert_says(&lit(&format!("{first}\ncampaign 5 round 2\nsettle")), &wanted, &[]);
}

#[test]
fn a_broken_promise_lights_the_struck_line() {
    let outbid =
        format!("{ELECTED}propose 1 x\ncampaign 3\ndeliver prepare to 2\ndeliver accept to 2");
    assert_says(&lit(&outbid), &["if b < promised: reply nack; stop [1.1 < 2.3]\n"], &["vote[s]"]);
    let broken = format!("disable keep-promises\n{outbid}");
    assert_says(
        &lit(&broken),
        &["~if b < promised: reply nack; stop [1.1 < 2.3, yet it votes]"],
        &[],
    );
    assert_eq!(Listing::of(record(&broken).end(), false).rule, Some(Rule::KeepPromises));
}

#[test]
fn a_stop_sign_seals_hands_over_and_shuts_out_old_traffic() {
    let text = format!(
        "{ELECTED}reconfigure 1 to 1 2 4\npropose 1 y\nhold accept to 3\nsettle\nrelease accept\nsettle"
    );
    let wanted = [
        "to reconfigure: propose a stop sign [naming n1 n2 n4] / while I hold a stop sign: [slot 1]",
        "[v = y; refused: Log_Sealed] / while I hold a stop sign: [slot 1] / refuse proposals\n",
        "once it is applied, the log is sealed: [slot 1] / apply nothing above it\n",
        "n1: hand over at a stop sign, [slot 1] / only if it is chosen,",
        "start an empty node, or be removed [C2 · n1 n2 n4]",
        "start an empty node, or be removed [removed from C2]",
        "n4: save a checkpoint before erasing / start an empty node",
        "[accept from n1; refused: Configuration_Mismatch] / refuse it unless of my configuration [it is of C1; I am in C2]",
    ];
    assert_says(&lit(&text), &wanted, &[]);
}

#[test]
fn owners_suggest_skip_and_revoke() {
    let wanted = [
        "[b = 0.3] / slot s is voter (s − 1) mod N’s [slot 3 is n3’s]",
        "n2: if others run ahead: skip with no-ops [slot 2]",
        "or else a no-op [slot 1]",
        "fill them [slot 1]",
    ];
    assert_says(&lit("mode rotating\ncrash 1\npropose 3 x\nrun 2s"), &wanted, &["lead:"]);
}

#[test]
fn a_call_follows_its_route_to_the_successor() {
    let text = format!("{ELECTED}crash 1\ncall ann at 3 put k 7\ncampaign 2\nrun 1s");
    let wanted = [
        "n3: on a client’s call: [ann: put k 7] / offer it to the leader in view, [ann#1 to n1] / that of the highest ballot [1.1]\n",
        "give a grace, [ann#1 will go to n2]",
        "[ann#1 to n2] / that of the highest ballot [2.2] / then move the call to it [ann#1]\n",
        "on forward: propose it, or refuse [ann#1, from n3]",
        "on its result: answer the client [ann#1 → 7]",
    ];
    assert_says(&lit(&text), &wanted, &["give up"]);
}

#[test]
fn folding_leaves_the_lit_lines_and_their_heads_together() {
    let text = format!("{ELECTED}propose 1 x\ndeliver accept to 2\ndeliver accepted");
    let listing = Listing::of(record(&text).end(), false);
    let kept = listing.lines().filter(|shown| !shown.is_foldable).map(|shown| shown.line);
    let kept = Vec::from_iter(kept.skip_while(|&line| line != Line::SendAccept));
    assert_eq!(
        kept,
        [Line::SendAccept, Line::OnAccepted, Line::CountVote, Line::SendCommit, Line::Apply]
    );
}

#[test]
fn a_beat_that_ends_with_a_needless_answer_is_told_by_its_last_deed() {
    let history =
        record("say Elected.\ncampaign 1\nsettle\nsay Proposed.\npropose 1 x\nsay Nothing.");
    let beats = Lesson::of(&history).beats;
    let elected = telling_moment(&history, &beats[0]).unwrap();
    assert!(
        Listing::of(&elected, false)
            .lines()
            .any(|shown| shown.line == Line::Lead && shown.lit_with.is_some())
    );
    assert!(beats[1..].iter().all(|beat| telling_moment(&history, beat).is_none()));
}
