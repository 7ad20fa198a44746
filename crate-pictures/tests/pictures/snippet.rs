use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stopsign_pictures::export::snippet::{player, player_on_one_line};
use stopsign_scenario::with_format_line;

#[test]
fn a_plain_scenario_stands_readably_in_a_script() {
    let markup = player("campaign 1\nsettle\n", &[("views", "a\"b"), ("autoplay", "")], "<i>x</i>");
    let expected = "<stopsign-player views=\"a&quot;b\" autoplay>\n\
        <script type=\"text/plain\">format 2\ncampaign 1\nsettle\n</script><i>x</i>\n</stopsign-player>";
    assert_eq!(markup, expected);
}

#[test]
fn what_html_markdown_or_a_template_would_change_goes_into_an_attribute() {
    for text in ["say </SCRIPT>", "say <!--", "a\n\nb", "a\n \nb", "say {{ x }}", "```", "a\r\nb"] {
        assert_eq!(player(text, &[], ""), player_on_one_line(text, &[], ""), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_attribute_reads_back_as_the_scenario(text in "[<>&\"'`{}#;!a1é \n\r\t/-]{0,40}") {
        let markup = player_on_one_line(&text, &[], "");
        prop_assert!(!markup.contains(['\n', '\r', '{', '`']), "{}", markup);
        let document = roxmltree::Document::parse(&markup).unwrap();
        prop_assert_eq!(document.root_element().attribute("scenario"), Some(&*with_format_line(&text)));
    }
}
