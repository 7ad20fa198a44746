//! What is left after a panic: a notice in each page or player, with its scenario to download.
//! Nothing in the notice needs the wasm again.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo::utils::document;
use js_sys::Array;
use stopsign_app::model::{Message, Model};
use stopsign_scenario::with_format_line;
use wasm_bindgen::JsValue;
use web_sys::{Blob, Element, Url};

const APOLOGY: &str = "Stopsign has stopped because of a bug of its own. Download the scenario to keep your work or to report the bug, then reload the page.";

thread_local! {
    static LIFELINES: RefCell<Vec<Weak<Lifeline>>> = const { RefCell::new(Vec::new()) };
}

/// Holds the latest sound state apart from the component, which a panic leaves borrowed.
pub struct Lifeline {
    root: Element,
    model: RefCell<Rc<Model>>,
    /// Text on its way into the model, which may be what it panics on.
    arriving: RefCell<Option<String>>,
}

impl Lifeline {
    pub fn new(root: Element, model: Rc<Model>) -> Rc<Self> {
        let lifeline = Rc::new(Self { root, model: model.into(), arriving: None.into() });
        LIFELINES.with_borrow_mut(|all| {
            all.retain(|lifeline| lifeline.strong_count() > 0);
            all.push(Rc::downgrade(&lifeline));
        });
        yew::set_custom_panic_hook(Box::new(|panic| {
            let cause = panic.to_string();
            web_sys::console::error_1(&cause.as_str().into());
            for lifeline in LIFELINES.take().iter().filter_map(Weak::upgrade) {
                lifeline.apologise(&cause).ok();
            }
        }));
        lifeline
    }

    pub fn model(&self) -> Rc<Model> {
        self.model.borrow().clone()
    }

    /// Passes `message` to the model, and returns the model after it.
    pub fn update(&self, message: Message) -> Rc<Model> {
        if let Some(text) = message.scenario() {
            self.arriving.replace(Some(text.into()));
        }
        let mut model = Model::clone(&self.model());
        model.update(message);
        if model.job().is_none() {
            self.arriving.take();
        }
        self.model.replace(Rc::new(model));
        self.model()
    }

    fn apologise(&self, cause: &str) -> Result<(), JsValue> {
        let notice = document().create_element("div")?;
        notice.set_class_name("callout apology");
        notice.set_attribute("role", "alert")?;
        let add = |tag, text| {
            let element = document().create_element(tag)?;
            element.set_text_content(Some(text));
            notice.append_child(&element).and(Ok(element))
        };
        add("p", APOLOGY)?;
        let link = add("a", "Download the scenario")?;
        add("pre", cause)?;
        self.root.replace_children_with_node_1(&notice);

        let text = self.arriving.take().unwrap_or_else(|| self.model().editor_text());
        let file = Blob::new_with_str_sequence(&Array::of1(&(*with_format_line(&text)).into()))?;
        link.set_class_name("button primary");
        link.set_attribute("download", "rescued.scenario")?;
        link.set_attribute("href", &Url::create_object_url_with_blob(&file)?)
    }
}
