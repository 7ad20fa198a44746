use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stopsign_pictures::export::snippet::player;

#[test]
fn a_tag_has_its_attributes_and_its_fallback() {
    let markup = player(&[("views", "a\"b"), ("autoplay", "")], "<i>x</i>");
    assert_eq!(markup, "<stopsign-player views=\"a&quot;b\" autoplay><i>x</i></stopsign-player>");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_attribute_reads_back_as_the_scenario(text in "[<>&\"'`{}#;!a1é \n\r\t/-]{1,40}") {
        let markup = player(&[("scenario", &text)], "");
        prop_assert!(!markup.contains(['\n', '\r', '{', '`']), "{}", markup);
        let document = roxmltree::Document::parse(&markup).unwrap();
        prop_assert_eq!(document.root_element().attribute("scenario"), Some(&*text));
    }
}
