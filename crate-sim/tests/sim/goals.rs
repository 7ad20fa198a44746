//! Ordered goals, bounds on an attempt, and how an attempt differs from a model solution.

use stopsign_sim::scenario::{Run, parse};

/// `ok`, or why not. Lines are parted by `; `.
fn verdict(text: &str) -> String {
    let text = text.replace("; ", "\n");
    let printed = parse(&text).map(|scenario| scenario.to_string());
    let played = printed.and_then(|text| Run::new(parse(&text)?)?.finish(|_| {}));
    played.map_or_else(|problem| problem.message, |()| "ok".into())
}

#[track_caller]
fn assert_verdicts(challenge: &str, cases: &[(&str, &str)]) {
    for (actions, expected) in cases {
        let verdict = verdict(&format!("{challenge}; {actions}"));
        assert!(verdict.ends_with(expected), "{actions}: {verdict}");
    }
}

#[test]
fn a_goal_must_come_true_after_the_one_above_it() {
    let replace =
        "campaign 1; settle; call ann at 2 get a; challenge c; goal voters 1 2 4; then call ann ok";
    assert_verdicts(
        replace,
        &[
            ("reconfigure 1 to 1 2 4; run 1s", "ok"),
            ("settle; reconfigure 1 to 1 2 4; run 1s", "it came true too early"),
            ("settle; reconfigure 1 to 1 2 4; run 1s; call ann at 2 get a; run 1s", "too early"),
            (
                "hold forward; reconfigure 1 to 1 2 4; block forward; settle",
                "ann's call is `pending`",
            ),
        ],
    );
    assert_verdicts(
        "challenge c; goal node 3 down; then node 3 voter; then node 3 down",
        &[
            ("crash 3; restart 3; crash 3", "ok"),
            ("crash 3", "n3 has `down`"),
            ("crash 2", "n3 has `voter`"),
        ],
    );
    assert_verdicts(
        "challenge c; goal node 1 down; then node 1 down",
        &[("crash 1", "in its turn")],
    );
}

#[test]
fn actions_are_counted_and_a_wait_counts_once() {
    assert_verdicts(
        "settle; challenge c; goal node 3 down; goal at most 2 actions; allow crash run",
        &[
            ("step; run 1s; step 2; crash 3", "ok"),
            ("step; crash 3; step", "it took 3 actions, and may take 2"),
            ("wipe 3", "`wipe` is not allowed, only `crash` and `run`"),
        ],
    );
}

#[test]
fn an_attempt_need_meet_its_goals_only_at_one_step() {
    assert_verdicts(
        "challenge c; goal node 3 down; goal node 2 voter",
        &[
            ("", "ok"),
            ("crash 3; restart 3", "after the solution n3 has `voter`"),
            ("attempt", "after the attempt n3 has `voter`"),
            ("attempt; crash 3; restart 3", "ok"),
            ("attempt; crash 2; crash 3; restart 3; restart 2", "n3 has `voter`"),
        ],
    );
    assert_verdicts(
        "challenge c; goal stall; attempt",
        &[("crash 1; crash 2; restart 2", "ok"), ("crash 1", "a fresh write succeeds within 30 s")],
    );
}

#[test]
fn a_cue_that_means_nothing_is_refused() {
    assert_verdicts(
        "ask a; option b",
        &[
            ("option c; answer 1 B", "ok"),
            ("", "two answers or more"),
            ("right c | d", "marks only some of its answers"),
            ("option c; answer 1 3", "question 1 has no option 3"),
            ("option c; answer 2 1", "there is no question 2"),
            ("option c; attempt", "this line has no challenge"),
        ],
    );
    assert_verdicts(
        "challenge c",
        &[
            ("then leader", "follows no goal"),
            ("goal leader; hint h; then safe", "follows no goal"),
            ("goal stall; then leader", "no place in an order"),
            ("goal at most 3 actions", "has no goal"),
            ("goal leader; allow delivr", "found `delivr`"),
        ],
    );
}

#[test]
fn a_goal_may_name_a_configuration_that_is_yet_to_come() {
    assert_eq!(verdict("challenge c; goal chosen 2 x in configuration 2"), "ok");
    let expectation = "expect chosen 2 nothing in configuration 2";
    assert_eq!(verdict(expectation), "there is no configuration 2");
}

#[test]
fn a_call_without_a_result_counts_however_many_follow_it() {
    assert_verdicts(
        "campaign 1; settle; crash 3; call ann at 3 get k; clients at 1 every 10ms",
        &[
            ("expect answered", "a call of ann is `unavailable`"),
            ("run 1s; clients off; run 1s; expect answered", "1 earlier call got no result"),
        ],
    );
}
