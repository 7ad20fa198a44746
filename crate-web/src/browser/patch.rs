//! Turning one picture into the next in place. Parsing, styling and laying out a picture afresh
//! costs the browser several times what the few changes between two steps do.
//!
//! It reads only what the simulator writes: an element holds shapes or words but not both, quotes
//! are double, and `<` and `>` are escaped wherever they are text.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, SvgsvgElement};

/// `container` holds what `old` parses to, and is changed to hold `new`.
pub fn patch_picture(container: &Element, old: &str, new: &str) -> Result<(), JsValue> {
    patch_contents(container, old, new)?;
    if let Some(svg) = container.first_element_child().filter(|_| new.contains("<animate")) {
        svg.unchecked_into::<SvgsvgElement>().set_current_time(0.0);
    }
    Ok(())
}

/// The markup of one element.
#[derive(Clone, Copy)]
struct Shape<'a> {
    whole: &'a str,
    /// The start tag, without its brackets.
    tag: &'a str,
    contents: &'a str,
}

impl<'a> Shape<'a> {
    /// The start tag as far as its first class. Shapes that agree in it are worth patching.
    fn kind(self) -> &'a str {
        let class = self.tag.find('"').map_or(self.tag.len(), |quote| quote + 1);
        &self.tag[..self.tag[class..].find([' ', '"']).map_or(class, |end| class + end)]
    }

    fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut pieces = self.tag.split('"');
        std::iter::from_fn(move || {
            let name = pieces.next()?.strip_suffix('=')?.rsplit(' ').next()?;
            Some((name, pieces.next()?))
        })
    }

    /// Only the browser's parser decodes entities.
    fn can_become(self, new: Self) -> bool {
        self.kind() == new.kind() && (self.tag == new.tag || !new.tag.contains('&'))
    }
}

fn shapes(markup: &str) -> Vec<Shape<'_>> {
    let (mut shapes, mut depth) = (Vec::new(), 0);
    let (mut tag_start, mut start, mut inside) = (0, 0, 0);
    let bytes = markup.as_bytes();
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'<' {
            tag_start = at;
        } else if byte == b'>' {
            if depth == 0 {
                (start, inside) = (tag_start, at + 1);
            }
            match (bytes[tag_start + 1], bytes[at - 1]) {
                (b'/', _) => depth -= 1,
                (_, b'/') => {}
                _ => depth += 1,
            }
            if depth == 0 {
                let (whole, tag) = (&markup[start..=at], &markup[start + 1..inside - 1]);
                shapes.push(Shape { whole, tag, contents: &markup[inside..tag_start.max(inside)] });
            }
        }
    }
    shapes
}

fn patch_contents(parent: &Element, old: &str, new: &str) -> Result<(), JsValue> {
    let is_shapes = |markup: &str| markup.starts_with('<');
    let is_words = |markup: &str| !markup.is_empty() && !markup.contains(['<', '&']);
    if old == new {
    } else if is_shapes(old) && is_shapes(new) {
        patch_children(parent, &shapes(old), &shapes(new))?;
    } else if is_words(old) && is_words(new) {
        parent.first_child().ok_or(JsValue::NULL)?.set_node_value(Some(new));
    } else {
        parent.set_inner_html(new);
    }
    Ok(())
}

fn patch_children(parent: &Element, mut old: &[Shape], new: &[Shape]) -> Result<(), JsValue> {
    let mut cursor = parent.first_element_child();
    let take = |cursor: &mut Option<Element>| {
        let element = cursor.take().ok_or(JsValue::NULL)?;
        *cursor = element.next_element_sibling();
        Ok::<_, JsValue>(element)
    };
    for (index, &shape) in new.iter().enumerate() {
        // What is still wanted further on must not be thrown away to reach a match.
        let is_wanted = |it: &Shape| new[index..].iter().any(|&later| it.can_become(later));
        while let [first, rest @ ..] = old
            && !is_wanted(first)
        {
            take(&mut cursor)?.remove();
            old = rest;
        }
        match (old, &cursor) {
            ([first, rest @ ..], _) if first.can_become(shape) => {
                patch_element(&take(&mut cursor)?, *first, shape)?;
                old = rest;
            }
            (_, Some(next)) => next.insert_adjacent_html("beforebegin", shape.whole)?,
            (_, None) => {
                let remainder: String = new[index..].iter().map(|it| it.whole).collect();
                return parent.insert_adjacent_html("beforeend", &remainder);
            }
        }
    }
    old.iter().try_for_each(|_| take(&mut cursor).map(|element| element.remove()))
}

fn patch_element(element: &Element, old: Shape, new: Shape) -> Result<(), JsValue> {
    if old.tag != new.tag {
        let mut before: Vec<_> = old.attributes().collect();
        for (name, value) in new.attributes() {
            let place = before.iter().position(|(own, _)| *own == name);
            if place.map(|place| before.swap_remove(place).1) != Some(value) {
                element.set_attribute(name, value)?;
            }
        }
        before.iter().try_for_each(|(name, _)| element.remove_attribute(name))?;
    }
    patch_contents(element, old.contents, new.contents)
}
