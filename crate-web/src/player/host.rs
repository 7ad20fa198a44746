//! What the player tells its custom element, `www/package/player.js`.

use stopsign_app::model::Model;
use stopsign_pictures::export::Options;
use stopsign_player::{Settings, Trouble};
use stopsign_words::narrate::describe_violation;
use stopsign_world::time::Step;
use wasm_bindgen::prelude::wasm_bindgen;

use super::phase::Phase;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    #[wasm_bindgen(method)]
    pub(super) fn attribute(this: &Host, name: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    fn ready(this: &Host, step: Step, steps: Step);
    #[wasm_bindgen(method)]
    fn stepped(this: &Host, step: Step, steps: Step, time: u32, sentence: &str);
    #[wasm_bindgen(method)]
    fn violated(this: &Host, step: Step, check: &str, message: &str);
    #[wasm_bindgen(method)]
    fn failed(this: &Host, message: &str, line: Option<usize>, column: Option<usize>);
}

impl Host {
    /// With no `views`, there are no pictures among the options.
    pub(super) fn settings(&self) -> Settings {
        let given = |name: &str| Some((name.to_owned(), self.attribute(name)?));
        let attributes: Vec<_> = Settings::NAMES.into_iter().filter_map(given).collect();
        Settings::read(Options { pictures: Vec::new(), ..Options::default() }, &attributes)
    }
}

/// Tells the host of each change once. Every phase has a new one.
#[derive(Default)]
pub struct Announcer {
    has_told_of_phase: bool,
    /// The step, the last step, the digest and the number of violations that the host last heard of.
    announced: Option<(Step, Step, u64, usize)>,
}

impl Announcer {
    pub fn announce(&mut self, host: &Host, phase: &Phase, model: &Model) {
        let (world, history) = (model.world(), model.session().history());
        let fail = |trouble: &Trouble| host.failed(&trouble.message, trouble.line, trouble.column);
        match (phase, !std::mem::replace(&mut self.has_told_of_phase, true)) {
            (Phase::Failed(trouble), true) => return fail(trouble),
            (Phase::Failed(_) | Phase::Loading(_), _) => return,
            (Phase::Showing, true) => {
                host.ready(model.step(), model.last_step());
                history.failure().inspect(|problem| fail(&Trouble::of(problem, &history.text())));
            }
            (Phase::Showing, false) => {}
        }
        let violations = world.observer().violations();
        let now = (model.step(), model.last_step(), world.digest(), violations.len());
        let before = self.announced.replace(now);
        if before != Some(now) {
            let sentence = model.sentence().to_string();
            host.stepped(model.step(), model.last_step(), world.now(), &sentence);
        }
        for violation in violations.iter().skip(before.map_or(0, |(.., count)| count)) {
            let story = describe_violation(violation, world).to_string();
            host.violated(violation.step, &violation.check().to_string(), &story);
        }
    }
}
