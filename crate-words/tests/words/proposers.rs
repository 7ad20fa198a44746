//! A proposer that is no voter is never said to promise or vote.

use crate::{assert_says, explained, told};

const PROPOSED: &str = "proposers 4 5\ncampaign 4 round 3\nsettle\npropose 4 x\n";
const RIVAL: &str = "deliver accept to 1\ndrop all\ncampaign 5 round 4\nsettle\n";

#[test]
fn it_only_asks() {
    let wanted = [
        "asking the acceptors to promise",
        "asks the acceptors for their votes",
        "must propose x again",
    ];
    assert_says(
        &told(&format!("{PROPOSED}{RIVAL}")),
        &wanted,
        &["it votes", "n4 votes", "nothing comes of it"],
    );
    let wanted = ["n4 has proposed x there", "still in flight"];
    assert_says(&explained(PROPOSED, "slot-1"), &wanted, &["next proposal"]);
    assert_says(&explained(PROPOSED, "node-4"), &["n1 and n2 promised"], &["n4 promised"]);
}

#[test]
fn its_value_is_traced_to_the_vote_that_it_adopted() {
    let adopted = format!("{PROPOSED}{RIVAL}");
    let wanted = [
        "n4 first proposed x",
        "n1 reported a vote for x in ballot 3.4",
        "n5 had to propose it again",
    ];
    assert_says(&explained(&adopted, "slot-1"), &wanted, &[]);
    assert_says(&explained(&adopted, "node-5"), &["It had to settle slot 1 first"], &[]);
    let outbid = explained(&format!("{adopted}propose 4 y\nsettle"), "node-4");
    assert_says(&outbid, &["Why does n4 not lead?", "gave up its ballot 3.4"], &["timer"]);
}
