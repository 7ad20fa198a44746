//! The back end for SVG text. Nothing else writes markup, so all escaping is here.

use html_escape::{encode_double_quoted_attribute_to_string, encode_text_to_string};

use super::element::{attributes, tag};
use super::tree::{Form, Shape};

impl Shape {
    pub fn to_svg(&self) -> String {
        self.to_svg_with_ids("")
    }

    /// Ids are shared by the whole page round an inlined picture, so they can be given a prefix.
    pub(crate) fn to_svg_with_ids(&self, prefix: &str) -> String {
        let mut svg = String::new();
        write(self, prefix, &mut svg);
        svg
    }
}

fn write(shape: &Shape, id_prefix: &str, svg: &mut String) {
    if let Form::Words(words) = &shape.form {
        encode_text_to_string(words, svg);
    }
    let Some(tag) = tag(&shape.form) else { return };
    svg.extend(["<", tag]);
    for (name, value) in attributes(shape) {
        svg.extend([" ", name, "=\"", if name == "id" { id_prefix } else { "" }]);
        encode_double_quoted_attribute_to_string(value, svg);
        svg.push('"');
    }
    match shape.form {
        Form::Rect { .. } | Form::Circle { .. } | Form::Path(_) | Form::Animation(_) => {
            *svg += "/>"
        }
        _ => {
            svg.push('>');
            shape.children.iter().for_each(|child| write(child, id_prefix, svg));
            svg.extend(["</", tag, ">"]);
        }
    }
}
