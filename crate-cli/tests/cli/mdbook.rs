//! The preprocessor alone. tests/sites.spec.js runs it under the real mdBook.

use serde_json::{Value, json};

use crate::{Finished, ROOT, stopsign};

/// `markdown` is a sub-chapter in www/stories/.
pub fn preprocess(markdown: &str) -> Finished {
    let inner = json!({"Chapter": {"content": markdown, "source_path": "stories/page.md"}});
    let outer = json!({"Chapter": {"content": "", "source_path": null, "sub_items": [inner]}});
    let context = json!({"root": ROOT, "config": {"book": {"src": "www"}}});
    stopsign(&["mdbook"], json!([context, {"items": ["Separator", outer]}]).to_string())
}

#[track_caller]
fn processed(markdown: &str) -> String {
    let finished = preprocess(markdown);
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    let book: Value = serde_json::from_str(&finished.stdout).unwrap();
    book["items"][1]["Chapter"]["sub_items"][0]["Chapter"]["content"].as_str().unwrap().into()
}

#[test]
fn a_block_becomes_one_line_with_a_player_and_its_picture() {
    let markdown = "> - A\n>   ```stopsign views=\"slots sequence\" step=1 autoplay\n\
        >   campaign 1\n>\n>   settle\n>   ```\n>   B\n";
    let text = processed(markdown);
    let ["> - A", player, ">   B"] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert!(player.starts_with(">   <script type=\"module\">"));
    let tag = r#"<stopsign-player autoplay step="1" views="slots sequence" figure="data:application/gzip;base64,"#;
    assert!(player.contains(tag) && player.contains(r#""><img alt="Step 1: "#), "{player}");
}

#[test]
fn a_block_that_cannot_be_baked_keeps_its_scenario() {
    let player = processed("```stopsign controls=full\ncampaign 1\n\nsettle\n```");
    assert!(
        player.contains(r#" scenario="format 2&#10;campaign 1&#10;&#10;settle&#10;">"#),
        "{player}"
    );
}

#[test]
fn commas_divide_options_as_spaces_do() {
    let block = |info: &str| processed(&format!("```{info}\ncampaign 1\n```"));
    let spaced = block("stopsign views=\"cluster slots\" step=last autoplay");
    for info in [
        "stopsign,step=last,autoplay,views=cluster,slots",
        "stopsign,views=cluster,slots,step=last,autoplay,",
        "stopsign, views=\"cluster,slots\", autoplay, step=last",
    ] {
        assert!(block(info) == spaced, "{info}");
    }
}

#[test]
fn other_text_is_left_as_it_is() {
    let markdown = "````md\n```stopsign\nnonsense\n```\n````\n\n```stopsigns\nx\n```\n\n\
        \t```stopsign\n\n\u{202e}\u{7f}\r\n";
    assert_eq!(processed(markdown), markdown);
}

#[test]
fn a_block_can_name_a_file_beside_its_chapter() {
    assert!(processed("```stopsign file=tour.scenario\n```").contains("Configuration_Mismatch"));
}

#[test]
fn a_fault_fails_the_build_with_the_line_of_the_chapter() {
    let cases = [
        ("```stopsign\n\n  expect node 1 leader", 1, "page.md:5:1"),
        ("```stopsign\n  campain 1", 2, "page.md:4:1"),
        ("```stopsign step=7", 2, "page.md:3: There is no step 7"),
        ("```stopsign view=slots", 2, "page.md:3: Cannot use the option `view=slots`"),
        ("```stopsign views=slot", 2, "cluster, slots and sequence"),
        ("```stopsign file=none.scenario", 2, "none.scenario: Cannot open"),
        ("```stopsign file=tour.scenario\n  settle", 2, "must be empty"),
    ];
    for (block, status, message) in cases {
        let failed = preprocess(&format!("# Title\r\n\r\n- {block}\n  ```\n"));
        assert!(failed.status == status && failed.stderr.contains(message), "{}", failed.stderr);
    }
}

#[test]
fn run_by_hand_it_explains_the_set_up() {
    let refused = stopsign(&["mdbook"], "");
    assert!(refused.status == 2 && refused.stderr.contains("[preprocessor.stopsign]"));
    assert_eq!(stopsign(&["mdbook", "supports", "html"], "").status, 0);
}
