//! The pseudocode as it stands at one step.

use stopsign_core::NodeId;
use stopsign_world::rule::Rule;
use stopsign_world::world::World;
use strum::VariantArray;

use super::lights::Lights;
use super::line::Line;
use super::part::Part;
use super::{host, surroundings};
use crate::narrate::Teller;

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// The machine that the step happened on.
    pub machine: Option<NodeId>,
    pub sections: Vec<Section>,
    /// The line that the step began at. `None` only if no line is lit.
    pub entry: Option<Line>,
    /// The rule that the step turned on, if any: one that is off, or else the most telling.
    pub rule: Option<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub part: Part,
    pub lines: Vec<ShownLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShownLine {
    pub line: Line,
    /// The rule that it is, if the run could do without that.
    pub rule: Option<Rule>,
    /// Its rule is off, or is missing from the run's format.
    pub is_struck: bool,
    /// `Some` if the step ran the line, or would have but for its rule. It may have no values.
    pub lit_with: Option<String>,
    /// It lies between lit lines and heads none, so it can be folded away to bring them together.
    pub is_foldable: bool,
}

impl Listing {
    /// For the world's latest step. Unless `is_whole`, it leaves out what is not in play.
    pub fn of(world: &World, is_whole: bool) -> Self {
        let (event, rules) = (world.event(), world.setup().rules);
        let mut lit = Lights::default();
        if let Some(machine) = event.machine.and_then(|id| world.machine(id)) {
            host::run(&mut lit, &Teller { world, event, machine, who: machine.id });
        }
        surroundings::run(&mut lit, world);

        let has_core = world.guest().is_none();
        let rule_of = |line: Line| line.rule().filter(|rule| has_core || rule.is_for_any_node());
        let is_disabled = |rule| rules.disabled().any(|disabled| disabled == rule);
        let stands_out =
            |line: Line| lit.values(line).is_some() || rule_of(line).is_some_and(is_disabled);
        let lit_places = || lit.lines().map(|line| line as usize);
        let span = lit_places().min().unwrap_or(0)..lit_places().max().unwrap_or(0);
        let is_foldable = |line: Line| {
            let inner = Line::VARIANTS[line as usize + 1..]
                .iter()
                .take_while(|next| next.depth() > line.depth());
            span.contains(&(line as usize))
                && inner.chain([&line]).all(|&line| lit.values(line).is_none())
        };
        let section = |&part: &Part| {
            let lines = part.lines().iter().copied();
            let lines = lines.filter(|&line| has_core || !line.needs_core() || stands_out(line));
            let is_shown = is_whole || part.is_in_play(world) || lines.clone().any(stands_out);
            let lines = lines.filter(|&line| is_whole || !line.is_aside() || stands_out(line));
            let lines = lines.map(|line| ShownLine {
                line,
                rule: rule_of(line),
                is_struck: rule_of(line).is_some_and(|rule| !rules.on(rule)),
                lit_with: lit.values(line).map(|values| world.names().put_in(values.into())),
                is_foldable: !is_whole && is_foldable(line),
            });
            (is_shown && part.applies_to(world)).then(|| Section { part, lines: lines.collect() })
        };
        // The first of the rules is the first that Paxos needs.
        let lit_rules = lit.lines().filter_map(rule_of).filter(|&rule| rules.intact().on(rule));
        Self {
            machine: event.machine,
            sections: Part::VARIANTS.iter().filter_map(section).collect(),
            entry: lit.lines().next(),
            rule: lit_rules.min_by_key(|&rule| (rules.on(rule), rule)),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = &ShownLine> {
        self.sections.iter().flat_map(|section| &section.lines)
    }
}
