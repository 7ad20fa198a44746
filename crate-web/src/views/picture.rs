//! A picture on the page, and picking in it.

use std::rc::Rc;

use stopsign_app::model::{Message, Show};
use stopsign_pictures::shape::Shape;
use stopsign_world::selection::Selection;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::patch::Drawing;

#[derive(PartialEq, Properties)]
pub struct PictureProps {
    pub shape: Rc<Shape>,
    pub send: Callback<Message>,
}

#[function_component]
pub fn Picture(PictureProps { shape, send }: &PictureProps) -> Html {
    let (container, drawing) = (use_node_ref(), use_mut_ref(Drawing::default));
    let node = container.clone();
    use_effect_with(shape.clone(), move |shape| {
        if let Some(container) = node.cast::<Element>() {
            drawing
                .borrow_mut()
                .show(&container, shape)
                .expect("the browser can make SVG elements");
        }
    });
    // On the press, not the click: while playing, the picture can change in between.
    let onmousedown = send.reform(|event: MouseEvent| Show::Pick(picked_by(&event)).into());
    // A right click has picked too, and the browser's menu would cover the card.
    let oncontextmenu = |event: MouseEvent| {
        if picked_by(&event).is_some() {
            event.prevent_default();
        }
    };
    html! { <div class="drawing" translate="no" ref={container} {onmousedown} {oncontextmenu}></div> }
}

fn picked_by(event: &MouseEvent) -> Option<Selection> {
    let picked = event.target_unchecked_into::<Element>().closest("[data-pick]").ok()??;
    picked.get_attribute("data-pick")?.parse().ok()
}
