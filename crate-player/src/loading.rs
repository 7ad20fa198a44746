//! From a file or a link to a run, in slices.

use std::rc::Rc;

use stopsign_app::link;
use stopsign_app::work::Work;
use stopsign_scenario::history::{History, Recorder};
use stopsign_scenario::{Problem, decode_file};
use stopsign_world::time::Step;

use crate::baking::is_baked;
use crate::figure::Figure;
use crate::settings::Attributes;
use crate::trouble::Trouble;

const SLICE_STEPS: Step = 5_000;

pub fn work_of_file(bytes: &[u8], is_lesson: bool) -> Result<Work, Trouble> {
    if is_baked(bytes) {
        return Err("This is a baked figure. Give it as `figure`, and not as `src`."
            .to_owned()
            .into());
    }
    let trouble = |problem: Problem| Trouble::of(&problem, &String::from_utf8_lossy(bytes));
    let text = decode_file(bytes).map_err(trouble)?;
    Ok(if is_lesson { Work::of_lesson(text, None, 0) } else { Work::of_scenario(text, 0) })
}

/// Takes a link made by Share, or its fragment.
pub fn work_of_link(address: &str) -> Result<Work, Trouble> {
    let work = link::from_address(address).map_err(|error| error.to_string())?;
    work.ok_or_else(|| "This is not a link to a run. Make one with Share.".to_owned().into())
}

pub struct Loading {
    work: Work,
    recorder: Option<Recorder>,
    history: Option<Rc<History>>,
}

impl Loading {
    /// `None` for work that no figure can show.
    pub fn new(work: Work) -> Result<Option<Self>, Trouble> {
        let Some(text) = Figure::scenario_of(&work) else { return Ok(None) };
        let recorder = Recorder::new(text).map_err(|problem| Trouble::of(&problem, text))?;
        Ok(Some(Self { work, recorder: Some(recorder), history: None }))
    }

    /// Does a slice, and returns whether the run is over.
    pub fn work(&mut self) -> Result<bool, Trouble> {
        let Some(recorder) = &mut self.recorder else { return Ok(true) };
        let text = &self.work.session.branches[0].scenario;
        let is_over = recorder.work(SLICE_STEPS).map_err(|problem| Trouble::of(&problem, text))?;
        self.history = self.recorder.take_if(|_| is_over).map(|done| Rc::new(done.finish()));
        Ok(is_over)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.recorder.as_ref().map_or(1.0, Recorder::progress)
    }

    /// `None` until the run is over.
    pub fn figure(&self, attributes: Attributes) -> Option<Figure> {
        Some(Figure::new(self.history.clone()?, &self.work, attributes))
    }
}
