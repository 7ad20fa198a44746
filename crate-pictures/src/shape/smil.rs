//! A film as SVG that plays by its own clock. A shape comes, changes and goes by its class.

use std::fmt::Write;

use super::element::{attributes, tag};
use super::film::{Film, Lane, Take};
use super::svg::{write_attribute, write_text};
use super::tree::{Form, Shape};

/// The class of what is not on show, which the style sheet must hide.
const OFF: &str = "off";
/// The whole figure has one description, and nothing in it can be picked.
const LEFT_OUT: [&str; 5] = ["class", "xmlns", "role", "aria-label", "data-pick"];

impl Film {
    /// Its shapes, to stand in an `<svg>`. Times count from `origin`, such as `lap.begin+`; with
    /// none, they count from the start and the last picture stays.
    pub fn to_smil(&self, origin: &str) -> String {
        let mut svg = String::new();
        let pictures = Vec::from_iter(0..self.cues.len());
        Writer { film: self, origin, svg: &mut svg }.lanes(&self.lanes, &pictures, false);
        svg
    }
}

struct Writer<'a> {
    film: &'a Film,
    origin: &'a str,
    svg: &'a mut String,
}

impl Writer<'_> {
    /// `pictures` are those that the parent is in. What its children do in others cannot be seen.
    fn lanes(&mut self, lanes: &[Lane], pictures: &[usize], travels: bool) {
        for lane in lanes {
            for take in &lane.takes {
                self.take(take, pictures, travels || lane.travels);
            }
        }
    }

    fn take(&mut self, take: &Take, pictures: &[usize], travels: bool) {
        let own = Vec::from_iter(take.runs.iter().flat_map(|(run, _)| run.clone()));
        if let Form::Animation(_) = take.shape.form {
            self.open(&take.shape, "");
            self.svg.push_str(" begin=\"");
            for (index, &picture) in own.iter().enumerate() {
                let (divider, at) = (if index > 0 { ";" } else { "" }, self.film.cues[picture].at);
                _ = write!(self.svg, "{divider}{}{at}ms", self.origin);
            }
            return self.svg.push_str("\"/>");
        }
        let class_in = |picture| take.class_in(picture).unwrap_or(OFF);
        // The first picture must be right before the clock starts.
        let base = class_in(if pictures[0] == 0 { 0 } else { pictures[pictures.len() - 1] });
        let tag = self.open(&take.shape, base);
        self.svg.push('>');
        let opened = self.svg.len();
        for run in pictures.chunk_by(|&one, &next| class_in(one) == class_in(next)) {
            if class_in(run[0]) != base {
                self.set(class_in(run[0]), run[0], run[run.len() - 1] + 1, travels);
            }
        }
        take.shape.children.iter().for_each(|child| self.fixed(child));
        self.lanes(&take.lanes, &own, travels);
        self.close(tag, opened);
    }

    fn set(&mut self, class: &str, first: usize, end: usize, travels: bool) {
        let [begin, until] = [first, end].map(|picture| self.film.change(picture, travels));
        self.svg.push_str("<set attributeName=\"class\"");
        // To a browser, an empty value is no animation.
        write_attribute(self.svg, "to", if class.is_empty() { "on" } else { plain(class) });
        _ = write!(self.svg, " begin=\"{}{begin}ms\"", self.origin);
        if end < self.film.cues.len() || !self.origin.is_empty() {
            _ = write!(self.svg, " dur=\"{}ms\"", until - begin);
        }
        self.svg.push_str("/>");
    }

    fn fixed(&mut self, shape: &Shape) {
        if let Form::Words(words) = &shape.form {
            return write_text(self.svg, words);
        }
        let tag = self.open(shape, &shape.class);
        self.svg.push('>');
        let opened = self.svg.len();
        shape.children.iter().for_each(|child| self.fixed(child));
        self.close(tag, opened);
    }

    fn open(&mut self, shape: &Shape, class: &str) -> &'static str {
        let tag = tag(&shape.form).unwrap_or_default();
        self.svg.extend(["<", tag]);
        if !class.is_empty() {
            write_attribute(self.svg, "class", plain(class));
        }
        for (name, value) in attributes(shape).iter().filter(|(name, _)| !LEFT_OUT.contains(name)) {
            write_attribute(self.svg, name, value);
        }
        tag
    }

    /// `opened` is the length of the text at the end of the start tag.
    fn close(&mut self, tag: &str, opened: usize) {
        if self.svg.len() == opened {
            self.svg.insert(opened - 1, '/');
        } else {
            self.svg.extend(["</", tag, ">"]);
        }
    }
}

fn plain(class: &str) -> &str {
    class.strip_suffix(" pickable").filter(|rest| !rest.is_empty()).unwrap_or(class)
}
