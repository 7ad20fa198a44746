//! The back end for SVG text. Nothing else writes markup, so all escaping is here.

use html_escape::{encode_double_quoted_attribute_to_string, encode_text_to_string};
use simplecss::StyleSheet;

use super::element::{attributes, tag};
use super::paint::{Paint, Place};
use super::tree::{Form, Shape};

impl Shape {
    /// With classes and no paint.
    pub fn to_svg(&self) -> String {
        self.to_painted_svg("", "")
    }

    /// With what `css` says written on each shape. Ids are shared by the whole page round an inlined
    /// picture, so they can be given a prefix.
    pub(crate) fn to_painted_svg(&self, css: &str, id_prefix: &str) -> String {
        let mut writer = Writer { sheet: &StyleSheet::parse(css), id_prefix, svg: String::new() };
        let root = Place { parent: None, siblings: std::slice::from_ref(self), index: 0 };
        writer.shape(root, "black");
        writer.svg
    }
}

struct Writer<'a> {
    sheet: &'a StyleSheet<'a>,
    id_prefix: &'a str,
    svg: String,
}

impl<'a> Writer<'a> {
    fn shape(&mut self, place: Place<'_>, colour: &'a str) {
        let shape = place.shape();
        if let Form::Words(words) = &shape.form {
            encode_text_to_string(words, &mut self.svg);
        }
        let Some(tag) = tag(&shape.form) else { return };
        let paint = Paint::of(place, self.sheet, colour);
        self.svg.extend(["<", tag]);
        for (name, value) in attributes(shape).iter().filter(|(name, _)| !paint.sets(name)) {
            self.attribute(name, value);
        }
        paint.attributes.iter().for_each(|(name, value)| self.attribute(name, value));
        match shape.form {
            Form::Rect { .. } | Form::Circle { .. } | Form::Path(_) | Form::Animation(_) => {
                self.svg += "/>"
            }
            _ => {
                self.svg.push('>');
                let (parent, siblings) = (Some(&place), &shape.children[..]);
                for index in 0..siblings.len() {
                    self.shape(Place { parent, siblings, index }, paint.colour);
                }
                self.svg.extend(["</", tag, ">"]);
            }
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.svg.extend([" ", name, "=\"", if name == "id" { self.id_prefix } else { "" }]);
        encode_double_quoted_attribute_to_string(value, &mut self.svg);
        self.svg.push('"');
    }
}
