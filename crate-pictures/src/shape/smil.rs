//! A film as SVG that plays by its own clock. Every animation lasts the whole film, and none waits
//! for another: WebKit loses track of those that do, and leaves shapes behind from the last lap.

use std::fmt::Write;

use super::element::{attributes, tag};
use super::film::{Film, Lane, Take};
use super::pose::numbers;
use super::svg::{write_attribute, write_text};
use super::tree::{Animation, Form, Shape};

const FADE_MILLIS: u32 = 250;

impl Film {
    /// Its shapes, to stand in an `<svg>`. Unless it `loops`, the last picture stays.
    pub fn to_smil(&self, loops: bool) -> String {
        let (mut svg, pictures) = (String::new(), Vec::from_iter(0..self.cues.len()));
        let ending = if loops { r#"repeatCount="indefinite""# } else { r#"fill="freeze""# };
        let mut writer = Writer { film: self, ending, svg: &mut svg };
        if loops {
            writer.fade();
        }
        writer.lanes(&self.lanes, &pictures, false);
        svg
    }
}

struct Writer<'a> {
    film: &'a Film,
    ending: &'a str,
    svg: &'a mut String,
}

impl Writer<'_> {
    /// Hides the seam of the loop. The first lap starts at once.
    fn fade(&mut self) {
        let (whole, fade) = (self.film.millis(), FADE_MILLIS.min(self.film.millis() / 4));
        _ = write!(
            self.svg,
            r#"<animate attributeName="opacity" values="1;0;1;1" begin="{}ms""#,
            whole - fade
        );
        self.end_animation(&[0, fade, 2 * fade, whole]);
    }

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
        if let Form::Animation(animation) = &take.shape.form {
            return own.iter().for_each(|&picture| self.motion(animation, picture));
        }
        let display = |picture| if take.class_in(picture).is_some() { "inline" } else { "none" };
        let class = |picture| plain(take.class_in(picture).unwrap_or_default());
        let tag = self.open(&take.shape, class(own[0]));
        // The first picture must be right before the clock starts.
        self.svg.push_str(if own[0] == pictures[0] { ">" } else { r#" display="none">"# });
        let opened = self.svg.len();
        self.changes("display", &display, pictures, travels);
        self.changes("class", &class, &own, travels);
        take.shape.children.iter().for_each(|child| self.fixed(child));
        self.lanes(&take.lanes, &own, travels);
        self.close(tag, opened);
    }

    /// Gives the attribute `name` its value in each of `pictures`, if that is not always the same.
    fn changes<'a>(
        &mut self,
        name: &str,
        value_in: &dyn Fn(usize) -> &'a str,
        pictures: &[usize],
        travels: bool,
    ) {
        let runs = pictures.chunk_by(|&one, &next| value_in(one) == value_in(next));
        // A browser refuses a list with an empty value.
        let value =
            |picture| Some(value_in(picture)).filter(|value| !value.is_empty()).unwrap_or("plain");
        let (values, mut times): (Vec<_>, Vec<_>) =
            runs.map(|run| (value(run[0]), self.film.change(run[0], travels))).unzip();
        if values.len() > 1 {
            times[0] = 0;
            _ = write!(self.svg, r#"<animate attributeName="{name}" calcMode="discrete""#);
            write_attribute(self.svg, "values", &values.join(";"));
            self.end_animation(&times);
        }
    }

    /// It ends where it changes nothing, and stays so for the rest of the lap.
    fn motion(&mut self, animation: &Animation, picture: usize) {
        let Animation { transform, values, times, millis, easing } = animation;
        let (last, at) =
            (values.rsplit(';').next().unwrap_or_default(), self.film.cues[picture].at);
        _ = write!(
            self.svg,
            r#"<animateTransform attributeName="transform" type="{transform}" additive="sum" values="{values};{last}" begin="{at}ms""#
        );
        if let Some(splines) = easing {
            _ = write!(self.svg, r#" calcMode="spline" keySplines="{splines};0 0 1 1""#);
        }
        let times = numbers(times).into_iter().map(|share| (share * *millis as f32) as u32);
        self.end_animation(&Vec::from_iter(times.chain([self.film.millis()])));
    }

    /// `times` are in milliseconds from its begin.
    fn end_animation(&mut self, times: &[u32]) {
        let whole = self.film.millis();
        // Enough to tell one hundredth of a second from the next. More would not compress.
        // Rounding up keeps an envelope from showing at its goal just before it sets off.
        let scale = 10_f64.powi(whole.max(10).ilog10() as i32);
        let share =
            |&time: &u32| ((f64::from(time) / f64::from(whole) * scale).ceil() / scale).to_string();
        let shares = Vec::from_iter(times.iter().map(share)).join(";");
        _ = write!(self.svg, r#" keyTimes="{shares}" dur="{whole}ms" {}/>"#, self.ending);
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
            write_attribute(self.svg, "class", class);
        }
        for (name, value) in attributes(shape).iter().filter(|(name, _)| *name != "class") {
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
