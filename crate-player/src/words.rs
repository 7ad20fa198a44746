//! What a player says at a step.

use serde::Serialize;
use stopsign_scenario::history::History;
use stopsign_words::lesson::{Beat, BeatKind, GLOSSARY, Term};
use stopsign_words::narrate::{
    Sentence, Style, describe_chaos, describe_format, describe_log, describe_step,
};
use stopsign_world::text::{harmless, listed};
use stopsign_world::time::Millis;
use stopsign_world::world::World;

use crate::markup::Markup;

#[derive(Serialize)]
pub struct Words {
    time: Millis,
    /// The step's own, as plain text.
    sentence: String,
    /// The index of the lesson's sentence.
    beat: Option<usize>,
    /// The small line, the large line, the node's log, the verdicts, and the mark of an older format.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<Markup>,
}

impl Words {
    /// A `beat` is told in large type, with the step's own sentence above it.
    pub(crate) fn of(
        history: &History,
        world: &World,
        beat: Option<(usize, &Beat)>,
        shows_quiet: bool,
    ) -> Self {
        let (sentence, step) = (describe_step(world, shows_quiet), world.steps());
        let narration = || history.narration(step).map(with_terms).unwrap_or_default();
        let (class, small, large) = match (beat, history.chaos_at(step)) {
            // The step's own sentence can give the answer away.
            (Some((_, Beat { kind: BeatKind::Ask(_), text, .. })), _) => {
                ("narration", Vec::new(), with_terms(text))
            }
            (Some((_, beat)), _) => ("narration step", styled(&sentence), with_terms(&beat.text)),
            (None, Some(mix)) => {
                let chaos = Markup::classed("span", "", vec![Markup::Text(describe_chaos(mix))]);
                (
                    "narration chaos",
                    [narration(), vec![" ".into(), chaos]].concat(),
                    styled(&sentence),
                )
            }
            (None, None) => ("narration", narration(), styled(&sentence)),
        };
        let log = describe_log(world).map_or(Markup::NOTHING, |lines| {
            let attributes = [
                ("class", "step-log"),
                ("tabindex", "0"),
                ("role", "group"),
                ("aria-label", "What the node logged"),
                ("aria-live", "off"),
            ];
            Markup::element("pre", &attributes, vec![Markup::Text(lines)])
        });
        let verdict = |text| Markup::classed("strong", "", vec![Markup::Text(text)]);
        let format = describe_format(world.setup().rules).map_or(Markup::NOTHING, |title| {
            let attributes = [("class", "hint format"), ("title", title)];
            Markup::element("span", &attributes, vec!["Format 1".into()])
        });
        let parts = vec![
            Markup::classed("p", class, small),
            Markup::classed("p", "sentence", large),
            log,
            Markup::classed("p", "verdicts alarm", verdicts(world).map(verdict).collect()),
            format,
        ];
        let beat = beat.map(|(index, _)| index);
        Self { time: world.now(), sentence: sentence.to_string(), beat, parts }
    }
}

/// A run with a rule off must never pass for the protocol.
pub fn verdicts(world: &World) -> impl Iterator<Item = String> {
    let off = listed(world.setup().rules.disabled());
    let violated = listed(world.observer().violations().iter().map(|violation| violation.check()));
    let undecided = listed(world.observer().inconclusive().map(|(check, _)| check));
    [("Rule off: ", off, ""), ("✗ ", violated, " violated"), ("? ", undecided, " inconclusive")]
        .into_iter()
        .filter(|(_, names, _)| !names.is_empty())
        .map(|(before, names, after)| [before, &names, after].concat())
}

fn styled(sentence: &Sentence) -> Vec<Markup> {
    let piece = |(style, text): (Style, &str)| match style {
        Style::Plain => text.into(),
        Style::Strong => Markup::classed("strong", "", vec![text.into()]),
        Style::Code => Markup::classed("code", "", vec![text.into()]),
        Style::Alarm => Markup::classed("code", "alarm", vec![text.into()]),
    };
    sentence.pieces().map(piece).collect()
}

fn with_terms(text: &str) -> Vec<Markup> {
    let piece = |(words, term): (&str, Option<&Term>)| {
        let Some(term) = term else { return words.into() };
        let attributes = [
            ("class", "term"),
            ("tabindex", "0"),
            ("role", "term"),
            ("aria-description", term.definition),
        ];
        Markup::element("span", &attributes, vec![words.into()])
    };
    GLOSSARY.annotate(&harmless(text)).into_iter().map(piece).collect()
}
