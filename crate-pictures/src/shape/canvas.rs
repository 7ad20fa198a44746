//! Putting shapes together, from back to front.

use std::fmt;

use stopsign_world::selection::Selection;

use super::tree::{Form, Key, Shape};
use crate::geometry::{Area, Point, Size, point, px};
use crate::lettering::{Face, Font};

/// The children of one shape, as they are being drawn.
#[derive(Default)]
pub(crate) struct Canvas {
    shapes: Vec<Shape>,
    next_key: Option<Key>,
    /// How many shapes had no key given, and are known by their order among such.
    unkeyed: u16,
}

impl Canvas {
    /// Makes what was drawn a whole picture.
    pub fn finish(self, size: Size, class: &str, description: String) -> Shape {
        self.finish_magnified(size, size, class, description)
    }

    /// The same, where what was drawn at `drawn` is to fill `size`.
    pub fn finish_magnified(
        self,
        size: Size,
        drawn: Size,
        class: &str,
        description: String,
    ) -> Shape {
        let (width, height, drawn) =
            (px(size.width), px(size.height), [drawn.width, drawn.height].map(px));
        let form = Form::Picture { width, height, drawn, description };
        Shape {
            key: Key::part("picture"),
            class: format!("picture {class}"),
            form,
            children: self.shapes,
        }
    }

    /// Puts the shapes of `layer`, which all have keys of their own, in front of these.
    pub fn cover_with(&mut self, layer: Self) {
        self.shapes.extend(layer.shapes);
    }

    pub fn into_shapes(self) -> Vec<Shape> {
        self.shapes
    }

    /// Adds what was drawn elsewhere, such as a whole picture.
    pub fn place(&mut self, picture: Shape) {
        self.shapes.push(picture);
    }

    /// Adds the shapes of `inner`, with their origin at `origin`.
    pub fn shifted(&mut self, origin: Point, inner: Self) {
        self.add("", Form::Posed(format!("translate({origin})")), inner.shapes);
    }

    /// Gives the next shape its key.
    pub fn keyed(&mut self, key: Key) -> &mut Self {
        self.next_key = Some(key);
        self
    }

    /// Short for a [`Key::part`].
    pub fn part(&mut self, role: &'static str) -> &mut Self {
        self.keyed(Key::part(role))
    }

    pub fn add(&mut self, class: &str, form: Form, children: Vec<Shape>) {
        let key = self.next_key.take().unwrap_or_else(|| {
            self.unkeyed += 1;
            Key::part("").numbered(self.unkeyed)
        });
        self.shapes.push(Shape { key, class: class.into(), form, children });
    }

    pub fn nest(&mut self, class: &str, form: Form, contents: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        contents(&mut inner);
        self.add(class, form, inner.shapes);
    }

    /// A shape that holds nothing but `words`.
    pub fn holding(&mut self, class: &str, form: Form, words: &str) {
        let (key, words) = (Key::part(""), Form::Words(words.into()));
        let words = Shape { key, class: String::new(), form: words, children: Vec::new() };
        self.add(class, form, vec![words]);
    }

    /// `pick` makes the group selectable, and gives it a tooltip.
    pub fn group(
        &mut self,
        class: &str,
        pick: Option<(Selection, &str)>,
        contents: impl FnOnce(&mut Self),
    ) {
        let mut inner = Self::inside_group(pick);
        contents(&mut inner);
        self.add_group(class, pick.map(|(selection, _)| selection), inner);
    }

    // `group` is compiled once for each caller, so its two halves stand apart to keep the wasm small.
    fn inside_group(pick: Option<(Selection, &str)>) -> Self {
        let mut inner = Self::default();
        if let Some((_, tooltip)) = pick {
            inner.part("tooltip").holding("", Form::Tooltip, tooltip);
        }
        inner
    }

    fn add_group(&mut self, class: &str, pick: Option<Selection>, inner: Self) {
        let class = [class, if pick.is_some() { " pickable" } else { "" }].concat();
        self.add(&class, Form::Group { pick }, inner.shapes);
    }

    /// Centred on `at` from top to bottom; the class says which end is there.
    pub fn write(&mut self, font: Font, class: &str, at: Point, text: &str) {
        let face = match font.face {
            Face::Plain => "",
            Face::Strong => " heavy",
            Face::Mono => " monospaced",
        };
        let form =
            Form::Line { x: px(at.x), y: px(at.y + font.size * 0.35), font_size: px(font.size) };
        self.holding([class, face].concat().trim_start(), form, text);
    }

    pub fn rect(&mut self, class: &str, area: Area, radius: f32) {
        let Size { width, height } = area.size;
        let (x, y) = (px(area.centre.x - width / 2.0), px(area.centre.y - height / 2.0));
        let (width, height, radius) = (px(width.max(0.0)), px(height.max(0.0)), px(radius));
        self.add(class, Form::Rect { x, y, width, height, radius }, Vec::new());
    }

    pub fn circle(&mut self, class: &str, centre: Point, radius: f32) {
        let (x, y, radius) = (px(centre.x), px(centre.y), px(radius));
        self.add(class, Form::Circle { x, y, radius }, Vec::new());
    }

    pub fn path(&mut self, class: &str, outline: fmt::Arguments<'_>) {
        self.add(class, Form::Path(fmt::format(outline)), Vec::new());
    }

    pub fn line(&mut self, class: &str, from: Point, to: Point) {
        self.path(class, format_args!("M{from}L{to}"));
    }

    pub fn polygon(&mut self, class: &str, corners: &[Point]) {
        let mut outline = String::from("M");
        corners.iter().for_each(|corner| outline += &format!("{corner} "));
        self.add(class, Form::Path(outline + "Z"), Vec::new());
    }

    pub fn cross(&mut self, class: &str, at: Point, arm: f32) {
        let (rising, falling) = (point(arm, -arm), point(arm, arm));
        self.path(
            class,
            format_args!("M{}L{}M{}L{}", at - rising, at + rising, at - falling, at + falling),
        );
    }

    /// An arrowhead with its tip at `tip`.
    pub fn arrowhead(&mut self, class: &str, tip: Point, direction: Point) {
        let (base, side) = (tip - direction * 8.0, direction.turned() * 4.5);
        self.path(class, format_args!("M{tip}L{}L{}Z", base + side, base - side));
    }

    pub fn diamond(&mut self, class: &str, centre: Point) {
        self.path(class, format_args!("M{centre}m0 -6l6 6l-6 6l-6 -6Z"));
    }

    pub fn octagon(&mut self, class: &str, centre: Point, radius: f32) {
        let (side, slant) = (px(radius * 0.83), px(radius * 0.585));
        let start = centre - point(side as f32 / 2.0, side as f32 / 2.0 + slant as f32);
        self.path(
            class,
            format_args!("M{start}h{side}l{slant} {slant}v{side}l-{slant} {slant}h-{side}l-{slant} -{slant}v-{side}Z"),
        );
    }
}
