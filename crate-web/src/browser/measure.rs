//! Sizes and scroll positions. Pictures are laid out in real pixels, and draw only what is in sight.

use gloo::utils::window;
use stopsign_pictures::picture::Size;
use wasm_bindgen::prelude::{Closure, JsCast};
use web_sys::{Element, ResizeObserver, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// The inner size of an element, once it has one.
#[hook]
pub fn use_size(node: &NodeRef) -> Option<Size> {
    let size = use_state_eq(|| None);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let watch = node.cast::<Element>().and_then(|element| {
            let measured = element.clone();
            let measure = move || {
                let size = Size {
                    width: measured.client_width() as f32,
                    height: measured.client_height() as f32,
                };
                setter.set((size.width > 0.0).then_some(size));
            };
            measure();
            let on_resize = Closure::<dyn Fn()>::new(measure);
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, on_resize))
        });
        move || watch.iter().for_each(|(observer, _)| observer.disconnect())
    });
    *size
}

pub fn prefers_stillness() -> bool {
    window()
        .match_media("(prefers-reduced-motion: reduce)")
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

#[derive(Clone, Copy)]
pub enum Axis {
    Across,
    Down,
}

impl Axis {
    fn item_at(self, element: &Element, unit: f32) -> usize {
        let offset = match self {
            Self::Across => element.scroll_left(),
            Self::Down => element.scroll_top(),
        };
        (offset as f32 / unit).round() as usize
    }
}

/// The first item in sight in a scroller whose items are `unit` pixels each, and its scroll handler.
/// Whenever `cue` changes, `follow` may move it.
#[hook]
pub fn use_scroll<Cue: PartialEq + 'static>(
    node: &NodeRef,
    axis: Axis,
    unit: f32,
    cue: Cue,
    follow: impl FnOnce(usize) -> usize,
) -> (usize, Callback<Event>) {
    let state = use_mut_ref(|| (0, None));
    let redraw = use_force_update();
    let mut current = state.borrow_mut();
    let is_cued = current.1.as_ref() != Some(&cue);
    let first = if is_cued { follow(current.0) } else { current.0 };
    let has_jumped = is_cued && (first != 0 || current.0 != 0);
    *current = (first, Some(cue));
    let element = node.clone();
    use_effect(move || {
        if let Some(element) = element.cast::<Element>().filter(|_| has_jumped) {
            let offset = (first as f32 * unit).round() as i32;
            // Scrolling lays the page out, so it waits until every view has been drawn.
            yew::platform::spawn_local(async move {
                match axis {
                    Axis::Across => element.set_scroll_left(offset),
                    Axis::Down => element.set_scroll_top(offset),
                }
            });
        }
    });
    let state = state.clone();
    let on_scroll = Callback::from(move |event: Event| {
        let item = axis.item_at(&event.target_unchecked_into(), unit);
        if std::mem::replace(&mut state.borrow_mut().0, item) != item {
            redraw.force_update();
        }
    });
    (first, on_scroll)
}

/// Scrolls as little as it takes. On a phone, what a tap brings up can be a screen away.
pub fn bring_into_sight(selector: &str) {
    if let Ok(Some(element)) = gloo::utils::document().query_selector(selector) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
