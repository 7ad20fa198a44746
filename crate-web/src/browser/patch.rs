//! Showing one picture after another in the same elements. Styling and laying out a picture afresh
//! costs the browser several times what the few changes between two steps do.

use std::rc::Rc;

use stopsign_pictures::shape::{Document, Mounted, Shape};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node, SvgsvgElement};

/// What a container shows.
#[derive(Default)]
pub struct Drawing(Option<Mounted<Dom>>);

impl Drawing {
    /// Makes `picture` the contents of `container`, and starts its animations.
    pub fn show(&mut self, container: &Element, picture: &Rc<Shape>) -> Result<(), JsValue> {
        let dom = Dom(gloo::utils::document());
        // An update fails if an extension has moved our nodes, and then they are all made anew.
        let updated = self.0.take().and_then(|mounted| mounted.update(&dom, picture.clone()).ok());
        let mounted = match updated {
            Some(mounted) => mounted,
            None => {
                let mounted = Mounted::new(&dom, picture.clone())?;
                container.replace_children_with_node_1(mounted.root());
                mounted
            }
        };
        if picture.is_animated() {
            mounted.root().unchecked_ref::<SvgsvgElement>().set_current_time(0.0);
        }
        self.0 = Some(mounted);
        Ok(())
    }
}

struct Dom(web_sys::Document);

impl Document for Dom {
    type Node = Node;
    type Error = JsValue;

    fn create_element(&self, tag: &'static str) -> Result<Node, JsValue> {
        Ok(self.0.create_element_ns(Some("http://www.w3.org/2000/svg"), tag)?.into())
    }

    fn create_words(&self, words: &str) -> Node {
        self.0.create_text_node(words).into()
    }

    fn set_words(&self, node: &Node, words: &str) {
        node.set_node_value(Some(words));
    }

    fn set_attribute(
        &self,
        element: &Node,
        name: &'static str,
        value: Option<&str>,
    ) -> Result<(), JsValue> {
        let element: &Element = element.unchecked_ref();
        match value {
            Some(value) => element.set_attribute(name, value),
            None => element.remove_attribute(name),
        }
    }

    fn insert(&self, parent: &Node, child: &Node, next: Option<&Node>) -> Result<(), JsValue> {
        parent.insert_before(child, next).map(drop)
    }

    fn remove(&self, parent: &Node, child: &Node) -> Result<(), JsValue> {
        parent.remove_child(child).map(drop)
    }
}
