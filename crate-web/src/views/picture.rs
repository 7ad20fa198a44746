//! SVG from the simulator, which has escaped all text in it.

use stopsign_app::model::{Message, Show};
use web_sys::Element;
use yew::prelude::*;

use crate::browser::patch::patch_picture;

#[derive(PartialEq, Properties)]
pub struct PictureProps {
    pub svg: AttrValue,
    pub send: Callback<Message>,
}

#[function_component]
pub fn Picture(PictureProps { svg, send }: &PictureProps) -> Html {
    let (container, shown) = (use_node_ref(), use_mut_ref(AttrValue::default));
    let (node, svg) = (container.clone(), svg.clone());
    use_effect(move || {
        if let Some(container) = node.cast::<Element>() {
            // Extensions, such as those that darken pages, can change a picture behind our back.
            if patch_picture(&container, &shown.replace(svg.clone()), &svg).is_err() {
                container.set_inner_html(&svg);
            }
        }
    });
    // On the press, not the click: while playing, the picture can change in between.
    let onmousedown = send.reform(|event: MouseEvent| {
        let picked = event.target_unchecked_into::<Element>().closest("[data-pick]").ok().flatten();
        Show::Selection(picked.and_then(|it| it.get_attribute("data-pick")?.parse().ok())).into()
    });
    html! { <div class="drawing" translate="no" ref={container} {onmousedown}></div> }
}
