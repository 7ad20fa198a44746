//! The SVG element for each form, which both back ends share.

use std::borrow::Cow;

use super::tree::{Animation, Form, Shape};

/// Neither escaped nor quoted.
pub(super) type Attribute<'a> = (&'static str, Cow<'a, str>);

/// `None` for words, which are no element.
pub(super) fn tag(form: &Form) -> Option<&'static str> {
    Some(match form {
        Form::Picture { .. } => "svg",
        Form::Group { .. } | Form::Posed(_) => "g",
        Form::Rect { .. } => "rect",
        Form::Circle { .. } => "circle",
        Form::Path(_) => "path",
        Form::Line { .. } => "text",
        Form::Tooltip => "title",
        Form::Hatch => "pattern",
        Form::Animation(_) => "animateTransform",
        Form::Span => "tspan",
        Form::Words(_) => return None,
    })
}

pub(super) fn attributes(shape: &Shape) -> Vec<Attribute<'_>> {
    let mut list = List(Vec::with_capacity(8));
    let class = &*shape.class;
    match shape.form {
        Form::Picture { width, height, drawn: [across, down], ref description } => list
            .text("xmlns", "http://www.w3.org/2000/svg")
            .text("class", class)
            .number("width", width)
            .number("height", height)
            .made("viewBox", format!("0 0 {across} {down}"))
            .text("role", "img")
            .text("aria-label", description),
        Form::Group { pick: Some(pick) } => {
            list.text("class", class).made("data-pick", pick.to_string())
        }
        Form::Group { pick: None } | Form::Span => list.text("class", class),
        Form::Rect { x, y, width, height, radius } => list
            .placed(class, x, y)
            .number("width", width)
            .number("height", height)
            .number("rx", radius),
        Form::Circle { x, y, radius } => {
            list.text("class", class).number("cx", x).number("cy", y).number("r", radius)
        }
        Form::Path(ref outline) => list.text("class", class).text("d", outline),
        Form::Hatch => list
            .text("id", "hatch")
            .number("width", 7)
            .number("height", 7)
            .text("patternUnits", "userSpaceOnUse")
            .text("patternTransform", "rotate(45)"),
        Form::Animation(ref animation) => list.animation(animation),
        Form::Posed(ref transform) if class.is_empty() => list.text("transform", transform),
        Form::Posed(ref transform) => list.text("class", class).text("transform", transform),
        Form::Line { x, y, font_size } => list.placed(class, x, y).number("font-size", font_size),
        Form::Tooltip | Form::Words(_) => &mut list,
    };
    list.0
}

/// For a back end outside this crate.
impl Shape {
    /// `None` for words.
    pub fn tag(&self) -> Option<&'static str> {
        tag(&self.form)
    }

    /// Neither escaped nor quoted.
    pub fn attributes(&self) -> Vec<(&'static str, Cow<'_, str>)> {
        attributes(self)
    }

    /// Empty for an element.
    pub fn words(&self) -> &str {
        if let Form::Words(words) = &self.form { words } else { "" }
    }
}

struct List<'a>(Vec<Attribute<'a>>);

impl<'a> List<'a> {
    fn text(&mut self, name: &'static str, value: &'a str) -> &mut Self {
        self.0.push((name, Cow::Borrowed(value)));
        self
    }

    fn made(&mut self, name: &'static str, value: String) -> &mut Self {
        self.0.push((name, Cow::Owned(value)));
        self
    }

    fn number(&mut self, name: &'static str, value: i32) -> &mut Self {
        self.made(name, value.to_string())
    }

    fn placed(&mut self, class: &'a str, x: i32, y: i32) -> &mut Self {
        self.text("class", class).number("x", x).number("y", y)
    }

    fn animation(&mut self, animation: &'a Animation) -> &mut Self {
        let Animation { transform, values, times, millis, easing } = animation;
        self.text("attributeName", "transform");
        self.text("type", transform).text("values", values).text("keyTimes", times);
        match easing {
            Some(splines) => self.text("calcMode", "spline").text("keySplines", splines),
            None => self.text("additive", "sum"),
        };
        self.made("dur", format!("{millis}ms"))
    }
}
