//! Pictures that come in a rush, as from a drag along the timeline or from fast playing. A worker
//! paints those on a canvas, so that the page lays out none of their type. When the rush ends, the
//! elements under the canvas catch up, and it goes.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use js_sys::Int32Array;
use stopsign_pictures::shape::{Brushes, Shape};
use web_sys::Element;

use super::patch::Drawing;
use super::tempo::{PAUSE_MILLIS, Tempo};
use super::tools::{self, Easel, Painter};

thread_local! {
    static BRUSHES: RefCell<Brushes> = RefCell::default();
}

/// What a container shows, as elements or on a canvas.
#[derive(Default)]
pub struct Screen {
    drawing: Drawing,
    rush: Option<Rush>,
    tempo: Tempo,
}

struct Rush {
    easel: Easel,
    container: Element,
    latest: Rc<Shape>,
    _ending: Timeout,
}

impl Screen {
    pub fn show(screen: &Rc<RefCell<Self>>, container: &Element, picture: &Rc<Shape>) {
        let own = &mut *screen.borrow_mut();
        let may_begin = own.tempo.beat() && !picture.is_animated();
        // A player has no painter, since its script may be of another origin than a worker's must.
        let painter = tools::painter();
        let easel = own
            .rush
            .take()
            .map(|rush| rush.easel)
            .or_else(|| painter.as_ref().filter(|_| may_begin)?.cover(container));
        match painter.zip(easel) {
            Some((painter, easel)) => {
                paint(&painter, &easel, picture);
                let screen = Rc::downgrade(screen);
                let end = move || screen.upgrade().iter().for_each(|own| own.borrow_mut().settle());
                let (container, latest) = (container.clone(), picture.clone());
                own.rush = Some(Rush {
                    easel,
                    container,
                    latest,
                    _ending: Timeout::new(PAUSE_MILLIS, end),
                });
            }
            None => own.patch(container, picture),
        }
    }

    /// Ends a rush, so that what is on show is there as elements.
    pub fn settle(&mut self) {
        if let Some(Rush { easel, container, latest, .. }) = self.rush.take() {
            self.tempo = Tempo::default();
            self.patch(&container, &latest);
            easel.remove();
        }
    }

    fn patch(&mut self, container: &Element, picture: &Rc<Shape>) {
        self.drawing.show(container, picture).expect("the browser can make SVG elements");
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.rush.iter().for_each(|rush| rush.easel.remove());
    }
}

fn paint(painter: &Painter, easel: &Easel, picture: &Shape) {
    BRUSHES.with_borrow_mut(|brushes| {
        let known = brushes.all().len();
        let strokes = brushes.strokes_of(picture);
        for brush in &brushes.all()[known..] {
            painter.add_brush(brush.parent, brush.tag, &brush.class, brush.font_size);
        }
        easel.paint(Int32Array::from(&strokes.numbers[..]), &strokes.texts);
    });
}
