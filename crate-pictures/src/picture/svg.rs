//! Writing SVG. [`Svg::text`] and [`Svg::group`] escape their text.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};
use stopsign_world::selection::Selection;
use unicode_width::UnicodeWidthStr;

use super::geometry::{Area, Point, Size, point};

/// The width of `text` in a monospaced font of `size` pixels; an upper bound in a proportional one.
pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    text.width() as f32 * size * 0.61
}

/// `text` cut to fit `width`.
pub(crate) fn fitted(text: &str, size: f32, width: f32) -> String {
    let most = text.chars().count().min((width / (size * 0.61)) as usize);
    let mut cuts = (1..=most).rev().map(|count| stopsign_world::text::shortened(text, count));
    cuts.find(|cut| text_width(cut, size) <= width).unwrap_or_default()
}

pub(crate) struct Svg(String);

/// Rounded, for an attribute.
pub(crate) fn px(length: f32) -> i32 {
    length.round() as i32
}

impl Svg {
    pub fn new(size: Size, class: &str, description: &str) -> Self {
        let (width, height) = (px(size.width), px(size.height));
        let label = encode_double_quoted_attribute(description);
        Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture {class}" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" aria-label="{label}">"#
        ))
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }

    /// The caller escapes any text in it.
    pub fn raw(&mut self, markup: std::fmt::Arguments<'_>) {
        self.0.write_fmt(markup).ok();
    }

    /// `pick` makes the group selectable, and gives it a tooltip.
    pub fn group(
        &mut self,
        class: &str,
        pick: Option<(Selection, &str)>,
        contents: impl FnOnce(&mut Self),
    ) {
        match pick {
            Some((selection, title)) => {
                self.raw(format_args!(
                    r#"<g class="{class} pickable" data-pick="{selection}"><title>{}</title>"#,
                    encode_text(title)
                ));
            }
            None => self.raw(format_args!(r#"<g class="{class}">"#)),
        }
        contents(self);
        self.0 += "</g>";
    }

    /// Centred on `at` from top to bottom; the class says which end is there.
    pub fn text(&mut self, class: &str, at: Point, text: &str) {
        let (x, y) = (px(at.x), px(at.y));
        self.raw(format_args!(
            r#"<text class="{class}" x="{x}" y="{y}" dy=".35em">{}</text>"#,
            encode_text(text)
        ));
    }

    pub fn rect(&mut self, class: &str, area: Area, radius: f32) {
        let Size { width, height } = area.size;
        let (x, y) = (px(area.centre.x - width / 2.0), px(area.centre.y - height / 2.0));
        let (width, height, radius) = (px(width.max(0.0)), px(height.max(0.0)), px(radius));
        self.raw(format_args!(r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#));
    }

    pub fn circle(&mut self, class: &str, centre: Point, radius: f32) {
        let (x, y, radius) = (px(centre.x), px(centre.y), px(radius));
        self.raw(format_args!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#));
    }

    pub fn path(&mut self, class: &str, outline: std::fmt::Arguments<'_>) {
        self.raw(format_args!(r#"<path class="{class}" d="{outline}"/>"#));
    }

    pub fn line(&mut self, class: &str, from: Point, to: Point) {
        self.path(class, format_args!("M{from}L{to}"));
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
