//! A film at one moment, as a browser would show it, for formats that are a row of stills.

use super::film::{Film, Lane};
use super::tree::{Animation, Form, Key, Shape};

impl Film {
    /// The shapes on show at `clock`.
    pub fn shapes_at(&self, clock: u32) -> Vec<Shape> {
        self.posed(&self.lanes, clock, false)
    }

    fn posed(&self, lanes: &[Lane], clock: u32, travels: bool) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for lane in lanes {
            let travels = travels || lane.travels;
            let begun = (1..self.cues.len()).rfind(|&next| self.change(next, travels) <= clock);
            let picture = begun.unwrap_or(0);
            for take in &lane.takes {
                let Some(class) = take.class_in(picture) else { continue };
                let mut shape = Shape { class: class.into(), ..take.shape.clone() };
                shape.children.extend(self.posed(&take.lanes, clock, travels));
                shapes.extend(moved(shape, clock - self.cues[picture].at));
            }
        }
        shapes
    }
}

/// With its animations carried out for `millis`. `None` if they shrink it to nothing.
fn moved(mut shape: Shape, millis: u32) -> Option<Shape> {
    let mut transforms = Vec::new();
    for child in shape.children.extract_if(.., |child| matches!(child.form, Form::Animation(_))) {
        if let Form::Animation(animation) = child.form
            && millis < animation.millis
        {
            let values = animation.values_at(millis as f32 / animation.millis as f32);
            if animation.transform == "scale" && values[0] < 0.01 {
                return None;
            }
            let values = Vec::from_iter(values.iter().map(|value| format!("{value:.2}")));
            transforms.push(format!("{}({})", animation.transform, values.join(" ")));
        }
    }
    if transforms.is_empty() {
        return Some(shape);
    }
    let form = Form::Posed(transforms.join(" "));
    Some(Shape { key: Key::part("pose"), class: String::new(), form, children: vec![shape] })
}

pub(super) fn numbers(list: &str) -> Vec<f32> {
    list.split([' ', ';']).flat_map(str::parse).collect()
}

impl Animation {
    /// `share` of its time is from 0 to just under 1.
    fn values_at(&self, share: f32) -> Vec<f32> {
        let (times, values) = (numbers(self.times), Vec::from_iter(self.values.split(';')));
        let leg = times.partition_point(|&time| time <= share) - 1;
        let along = (share - times[leg]) / (times[leg + 1] - times[leg]);
        let spline = self.easing.and_then(|splines| splines.split(';').nth(leg));
        let along = spline.map_or(along, |spline| eased(&numbers(spline), along));
        let ends = numbers(values[leg]).into_iter().zip(numbers(values[leg + 1]));
        ends.map(|(from, to)| from + (to - from) * along).collect()
    }
}

/// The height at `x` of the Bézier curve from 0 0 to 1 1 with these two control points.
fn eased(controls: &[f32], x: f32) -> f32 {
    let curve = |axis: usize, t: f32| {
        3.0 * t * (1.0 - t) * ((1.0 - t) * controls[axis] + t * controls[axis + 2]) + t * t * t
    };
    let (mut low, mut high) = (0.0_f32, 1.0);
    for _ in 0..16 {
        let middle = low.midpoint(high);
        if curve(0, middle) < x { low = middle } else { high = middle }
    }
    curve(1, low)
}
