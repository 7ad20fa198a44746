use crate::stopsign;

#[test]
fn a_shrunk_run_can_be_piped_to_run() {
    let shrunk = stopsign(
        &["shrink", "-", "--disable", "reads-through-log"],
        "seed 7001\nlatency 1ms..40ms\nchaos 5s",
    );
    assert_eq!(shrunk.status, 0, "{}", shrunk.stderr);
    assert!(shrunk.stdout.starts_with("format 2\n"), "{}", shrunk.stdout);
    assert!(shrunk.stdout.ends_with("expect violation linearizable\n"), "{}", shrunk.stdout);
    assert_eq!(stopsign(&["run", "-"], shrunk.stdout).status, 0);
}

#[test]
fn a_run_that_cannot_be_shrunk_is_refused_with_the_reason() {
    for (text, hint) in
        [("chaos 1s", "nothing to shrink"), ("settle\ndeliver accept", "<stdin>:2:1")]
    {
        let refused = stopsign(&["shrink", "-"], text);
        assert_eq!((refused.status, &*refused.stdout), (2, ""));
        assert!(refused.stderr.contains(hint), "{}", refused.stderr);
    }
}
