//! What `www/package/live.js` can ask of the wasm. Answers are JSON, and so are errors.

use stopsign_player::{Figure, Frame, Loading, Place, Trouble};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub struct FigureMaker {
    loading: Loading,
    figure: Option<Figure>,
}

fn thrown(trouble: Trouble) -> String {
    serde_json::to_string(&trouble).unwrap_or_default()
}

#[wasm_bindgen]
impl FigureMaker {
    #[wasm_bindgen(js_name = ofFile)]
    pub fn of_file(bytes: &[u8], is_lesson: bool) -> Result<Option<Self>, String> {
        Self::of(stopsign_player::work_of_file(bytes, is_lesson).and_then(Loading::new))
    }

    /// Nothing, for a link that only the full player can show.
    #[wasm_bindgen(js_name = ofLink)]
    pub fn of_link(address: &str) -> Result<Option<Self>, String> {
        Self::of(stopsign_player::work_of_link(address).and_then(Loading::new))
    }

    fn of(loading: Result<Option<Loading>, Trouble>) -> Result<Option<Self>, String> {
        Ok(loading.map_err(thrown)?.map(|loading| Self { loading, figure: None }))
    }

    /// Does a slice of the run, and returns whether it is over.
    pub fn work(&mut self) -> Result<bool, String> {
        self.loading.work().map_err(thrown)
    }

    pub fn progress(&self) -> f64 {
        self.loading.progress()
    }

    /// Makes the figure that the calls below are about.
    pub fn outline(&mut self, names: Vec<String>, values: Vec<String>) -> Option<String> {
        self.figure = self.loading.figure(names.into_iter().zip(values).collect());
        serde_json::to_string(&self.figure.as_ref()?.outline()).ok()
    }

    pub fn words(&mut self, stop: usize, step: u32) -> Option<String> {
        serde_json::to_string(&self.figure.as_mut()?.words(Place { stop, step })).ok()
    }

    /// `frames` has three numbers for each view: its width, its height, and how far it is scrolled or -1.
    pub fn pictures(
        &mut self,
        stop: usize,
        step: u32,
        picked: Option<String>,
        frames: &[i32],
        moves: bool,
    ) -> Option<String> {
        let frame = |&[width, height, scrolled]: &[i32; 3]| Frame {
            scrolled: (scrolled >= 0).then_some(scrolled as f32),
            ..Frame::new(width as f32, height as f32)
        };
        let frames: Vec<_> = frames.as_chunks().0.iter().map(frame).collect();
        let (figure, place) = (self.figure.as_mut()?, Place { stop, step });
        let selection = picked.map_or(figure.selection_at(place), |picked| picked.parse().ok());
        serde_json::to_string(&figure.pictures(step, selection, &frames, moves)).ok()
    }
}
