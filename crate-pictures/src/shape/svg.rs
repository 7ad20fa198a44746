//! The back end for SVG text. All escaping is here.

use html_escape::{encode_double_quoted_attribute_to_string, encode_text_to_string};
use simplecss::StyleSheet;

use super::element::{attributes, tag};
use super::paint::{Paint, Place};
use super::tree::{Form, Shape};

impl Shape {
    /// With classes and no paint.
    pub fn to_svg(&self) -> String {
        self.to_painted_svg(&StyleSheet::new(), "")
    }

    /// With what `sheet` says written on each shape. Ids are shared by the whole page round an inlined
    /// picture, so they can be given a prefix.
    pub(crate) fn to_painted_svg(&self, sheet: &StyleSheet<'_>, id_prefix: &str) -> String {
        let mut writer = Writer { sheet, id_prefix, svg: String::new() };
        let root = Place { parent: None, siblings: std::slice::from_ref(self), index: 0 };
        writer.shape(root, "black");
        writer.svg
    }

    /// Leaves one hatching, at the top: an id must be unique, and a pattern must not be hidden.
    pub(crate) fn hoist_patterns(&mut self) {
        let pattern = self.take_patterns();
        self.children.splice(0..0, pattern);
    }

    fn take_patterns(&mut self) -> Option<Self> {
        let own = self.children.extract_if(.., |child| child.form == Form::Hatch).last();
        self.children.iter_mut().fold(own, |found, child| child.take_patterns().or(found))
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
            write_text(&mut self.svg, words);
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
        let prefix = if name == "id" { self.id_prefix } else { "" };
        write_attribute(&mut self.svg, name, &[prefix, value].concat());
    }
}

pub(super) fn write_text(svg: &mut String, text: &str) {
    encode_text_to_string(text, svg);
}

pub(super) fn write_attribute(svg: &mut String, name: &str, value: &str) {
    svg.extend([" ", name, "=\""]);
    encode_double_quoted_attribute_to_string(value, svg);
    svg.push('"');
}
