//! What the custom element, `www/package/player.js`, can ask of the player.

use std::rc::Rc;

use stopsign_app::work::Work;
use stopsign_player::{Trouble, work_of_file, work_of_link};
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::Element;
use yew::AppHandle;

use super::component::{Player, PlayerProps, Signal};
use super::host::Host;
use super::press;

#[wasm_bindgen]
pub struct Mounted(AppHandle<Player>);

impl Mounted {
    pub fn new(root: Element, host: Host) -> Self {
        let props = PlayerProps { root: root.clone(), host };
        Self(yew::Renderer::with_root_and_props(root, props).render())
    }

    fn open_work(&self, work: Result<Work, Trouble>, presses: &[String]) {
        let messages = presses.iter().filter_map(|press| press::message_of(press)).collect();
        self.0.send_message(Signal::Open(work.map(Rc::new), messages));
    }
}

#[wasm_bindgen]
impl Mounted {
    /// Opens the bytes of a scenario file, and then does what `presses` name.
    pub fn open(&self, bytes: &[u8], is_lesson: bool, presses: Vec<String>) {
        self.open_work(work_of_file(bytes, is_lesson), &presses);
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, address: &str, presses: Vec<String>) {
        self.open_work(work_of_link(address), &presses);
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
