//! What the custom element, `www/package/player.js`, can ask of the player.

use std::rc::Rc;

use stopsign_app::link;
use stopsign_app::work::Work;
use stopsign_scenario::decode_file;
use stopsign_world::time::Step;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::{CssStyleSheet, Element};
use yew::AppHandle;

use super::component::{Player, PlayerProps, Signal};
use super::host::Host;
use super::phase::Trouble;
use super::view::Workbench;
use crate::browser::styles;

thread_local! {
    static SHEET: CssStyleSheet = styles::sheet(styles::PLAYER);
}

#[wasm_bindgen]
pub struct Mounted(AppHandle<Player>);

impl Mounted {
    pub fn new(root: Element, host: Host, workbench: Option<Workbench>) -> Self {
        SHEET.with(|sheet| styles::adopt(&root, sheet));
        let props = PlayerProps { root: root.clone(), host, workbench };
        Self(yew::Renderer::with_root_and_props(root, props).render())
    }
}

#[wasm_bindgen]
impl Mounted {
    /// Opens the bytes of a scenario file, at `step` if the attributes are not to say where.
    pub fn open(&self, bytes: &[u8], is_lesson: bool, step: Option<Step>) {
        let work = decode_file(bytes).map(|text| match is_lesson {
            true => Work::of_lesson(text, None, 0),
            false => Work::of_scenario(text, 0),
        });
        let trouble = |problem| Trouble::Scenario(problem, String::from_utf8_lossy(bytes).into());
        self.0.send_message(Signal::Open(work.map(Rc::new).map_err(trouble), step));
    }

    /// Opens a link made by Share, or its fragment.
    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, address: &str, step: Option<Step>) {
        let work = match link::from_fragment(address.rsplit('#').next().unwrap_or_default()) {
            Ok(Some(work)) => Ok(Rc::new(work)),
            Ok(None) => Err("This is not a link to a run. Make one with Share.".into()),
            Err(error) => Err(error.to_string()),
        };
        self.0.send_message(Signal::Open(work.map_err(Trouble::Other), step));
    }

    pub fn refuse(&self, message: String) {
        self.0.send_message(Signal::Open(Err(Trouble::Other(message)), None));
    }

    #[wasm_bindgen(js_name = attributeChanged)]
    pub fn attribute_changed(&self, name: String) {
        self.0.send_message(Signal::AttributeChanged(name));
    }

    #[wasm_bindgen(js_name = setInSight)]
    pub fn set_in_sight(&self, is_in_sight: bool) {
        self.0.send_message(Signal::InSight(is_in_sight));
    }

    pub fn destroy(self) {
        (*self.0).clone().send_message(Signal::Destroy(self.0));
    }
}
