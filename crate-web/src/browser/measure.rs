//! Sizes and scroll positions. Pictures are laid out in real pixels, and draw only what is in sight.

use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stopsign_pictures::picture::Size;
use wasm_bindgen::prelude::{Closure, JsCast};
use web_sys::{Element, HtmlElement, ResizeObserver};
use yew::prelude::*;

use super::tempo::{PAUSE_MILLIS, Tempo};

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
    fn offset(self, element: &Element) -> i32 {
        match self {
            Self::Across => element.scroll_left(),
            Self::Down => element.scroll_top(),
        }
    }

    /// Makes the contents of `element` longer than it by `pixels`.
    fn extend(self, element: &Element, pixels: u32) -> Option<()> {
        let contents: HtmlElement = element.first_element_child()?.unchecked_into();
        let length = match self {
            Self::Across => "width",
            Self::Down => "height",
        };
        contents.style().set_property(length, &format!("calc(100% + {pixels}px)")).ok()
    }

    fn scroll(self, element: &Element, offset: i32) {
        match self {
            Self::Across => element.set_scroll_left(offset),
            Self::Down => element.set_scroll_top(offset),
        }
    }
}

/// Where a scroller is meant to be. Scroll events come late, also for our own scrolling, so only one
/// that finds the scroller away from where we left it is the user's.
#[derive(Default)]
struct Scroll {
    first: usize,
    unit: f32,
    /// The scroller's offset, or `None` while it has yet to be moved to `first`.
    offset: Option<i32>,
}

/// How a scroller has been moved of late.
#[derive(Default)]
struct Moves {
    extent: Option<u32>,
    tempo: Tempo,
    late: Option<Timeout>,
}

/// The first item in sight in a scroller whose items are `unit` pixels each, and its scroll handler.
/// So many items are `hidden`. Whenever `cue` changes, `follow` may move it.
#[hook]
pub fn use_scroll<Cue: PartialEq + 'static>(
    node: &NodeRef,
    axis: Axis,
    unit: f32,
    hidden: usize,
    cue: Cue,
    follow: impl FnOnce(usize) -> usize,
) -> (usize, Callback<Event>) {
    let scroll = use_mut_ref(|| Scroll { offset: Some(0), ..Scroll::default() });
    let (last_cue, redraw) = (use_mut_ref(|| None), use_force_update());
    let is_cued = last_cue.borrow().as_ref() != Some(&cue);
    last_cue.replace(Some(cue));
    let Scroll { first, unit: last_unit, offset } = scroll.take();
    let first = if is_cued { follow(first) } else { first };
    let stays = (!is_cued && unit == last_unit) || (first == 0 && offset == Some(0));
    scroll.replace(Scroll { first, unit, offset: offset.filter(|_| stays) });

    let (node, wanted, moves) = (node.clone(), scroll.clone(), use_mut_ref(Moves::default));
    let extent = (hidden as f32 * unit) as u32;
    use_effect(move || {
        let mut moves = moves.borrow_mut();
        let is_in_rush = is_cued && moves.tempo.beat();
        let is_due =
            moves.extent.replace(extent) != Some(extent) || wanted.borrow().offset.is_none();
        let Some(element) = node.cast::<Element>().filter(|_| is_due) else { return };
        let catch_up = move || {
            axis.extend(&element, extent);
            let mut wanted = wanted.borrow_mut();
            if wanted.offset.is_none() {
                axis.scroll(&element, (wanted.first as f32 * wanted.unit).round() as i32);
                wanted.offset = Some(axis.offset(&element));
            }
        };
        // Scrolling lays the page out, so it waits until every view has been drawn, or a rush is over.
        // The picture is sticky, and only the scroll bar is late.
        moves.late = None;
        match is_in_rush {
            true => moves.late = Some(Timeout::new(PAUSE_MILLIS, catch_up)),
            false => yew::platform::spawn_local(async move { catch_up() }),
        }
    });
    let on_scroll = Callback::from(move |event: Event| {
        let offset = axis.offset(&event.target_unchecked_into());
        if scroll.borrow().offset.is_some_and(|left_at| left_at != offset) {
            let first = (offset as f32 / unit).round() as usize;
            if scroll.replace(Scroll { first, unit, offset: Some(offset) }).first != first {
                redraw.force_update();
            }
        }
    });
    (first, on_scroll)
}
