//! The back end for a canvas: a picture as a flat list, for `www/package/painter-worker.js`.

use super::element::tag;
use super::tree::{Form, Shape};

/// All that a style sheet can tell a shape by. The browser is asked once what each looks like.
#[derive(Debug)]
pub struct Brush {
    /// The index of the brush of the shape's parent. That of a whole picture is [`Brushes::GROUND`].
    pub parent: usize,
    pub tag: &'static str,
    pub class: String,
    /// 0 unless it is a line of type.
    pub font_size: i32,
    children: Vec<usize>,
}

/// Those that have been needed so far. Each keeps its index.
#[derive(Debug)]
pub struct Brushes(Vec<Brush>);

/// What is to be painted, from back to front.
#[derive(Debug, Default)]
pub struct Strokes {
    /// The picture's width and height, and the same in the units of its shapes. Then for each shape
    /// its brush, and a rectangle's `x y width height radius`, a circle's `x y radius` or a line's `x y`.
    pub numbers: Vec<i32>,
    /// Each path's outline and each line's words, with a line break after each.
    pub texts: String,
}

impl Default for Brushes {
    fn default() -> Self {
        let (class, children) = Default::default();
        Self(vec![Brush { parent: Self::GROUND, tag: "", class, font_size: 0, children }])
    }
}

impl Brushes {
    /// What the picture lies on.
    pub const GROUND: usize = 0;

    pub fn all(&self) -> &[Brush] {
        &self.0
    }

    /// Tooltips and motion are left out.
    pub fn strokes_of(&mut self, picture: &Shape) -> Strokes {
        let mut strokes = Strokes::default();
        self.add(picture, Self::GROUND, &mut strokes);
        strokes
    }

    fn add(&mut self, shape: &Shape, parent: usize, strokes: &mut Strokes) {
        let mut brush = || self.brush_of(shape, parent) as i32;
        let Strokes { numbers, texts } = strokes;
        match shape.form {
            Form::Rect { x, y, width, height, radius } => {
                numbers.extend([brush(), x, y, width, height, radius])
            }
            Form::Circle { x, y, radius } => numbers.extend([brush(), x, y, radius]),
            Form::Path(ref outline) => {
                numbers.push(brush());
                texts.extend([outline, "\n"]);
            }
            Form::Line { x, y, .. } => {
                numbers.extend([brush(), x, y]);
                for child in &shape.children {
                    if let Form::Words(words) = &child.form {
                        texts.extend(words.split('\n'));
                    }
                }
                texts.push('\n');
            }
            Form::Picture { .. } | Form::Group { .. } | Form::Hatch => {
                if let Form::Picture { width, height, drawn: [across, down], .. } = shape.form {
                    numbers.extend([width, height, across, down]);
                }
                let brush = self.brush_of(shape, parent);
                shape.children.iter().for_each(|child| self.add(child, brush, strokes));
            }
            _ => {}
        }
    }

    fn brush_of(&mut self, shape: &Shape, parent: usize) -> usize {
        let tag = tag(&shape.form).unwrap_or_default();
        let font_size = if let Form::Line { font_size, .. } = shape.form { font_size } else { 0 };
        let known = self.0[parent].children.iter().copied().find(|&index| {
            let brush = &self.0[index];
            brush.class == shape.class && brush.font_size == font_size && brush.tag == tag
        });
        known.unwrap_or_else(|| {
            let (index, class) = (self.0.len(), shape.class.clone());
            self.0.push(Brush { parent, tag, class, font_size, children: Vec::new() });
            self.0[parent].children.push(index);
            index
        })
    }
}
