//! A picture on the page, and picking in it.

use std::rc::Rc;

use gloo::utils::document;
use stopsign_app::model::{Message, Show};
use stopsign_pictures::shape::Shape;
use stopsign_world::selection::Selection;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::rush::Screen;

#[derive(PartialEq, Properties)]
pub struct PictureProps {
    pub shape: Rc<Shape>,
    pub send: Callback<Message>,
}

#[function_component]
pub fn Picture(PictureProps { shape, send }: &PictureProps) -> Html {
    let (container, screen) = (use_node_ref(), use_mut_ref(Screen::default));
    let (node, shown) = (container.clone(), screen.clone());
    use_effect_with(shape.clone(), move |shape| {
        node.cast::<Element>().inspect(|container| Screen::show(&shown, container, shape));
    });
    // On the press, not the click: while playing, the picture can change in between.
    let onmousedown = send.reform(move |event: MouseEvent| {
        screen.borrow_mut().settle();
        Show::Pick(picked_by(&event)).into()
    });
    // A right click has picked too, and the browser's menu would cover the card.
    let oncontextmenu = |event: MouseEvent| {
        if picked_by(&event).is_some() {
            event.prevent_default();
        }
    };
    html! { <div class="drawing" translate="no" ref={container} {onmousedown} {oncontextmenu}></div> }
}

fn picked_by(event: &MouseEvent) -> Option<Selection> {
    let mut target = event.target_unchecked_into::<Element>();
    // The canvas of a rush has just made way for the shapes.
    if !target.is_connected() {
        target = document().element_from_point(event.client_x() as f32, event.client_y() as f32)?;
    }
    let picked = target.closest("[data-pick]").ok()??;
    picked.get_attribute("data-pick")?.parse().ok()
}
