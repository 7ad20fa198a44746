//! The options of a picture, as flags. Their values are read by the parser that the API and the player use.

use stopsign_pictures::export::Options;

#[derive(clap::Args)]
pub struct PictureFlags {
    /// Any of cluster, slots and sequence, in order [default: cluster,slots]
    #[arg(long, alias = "views", value_parser = valid("views"))]
    view: Vec<String>,
    /// stacked or side-by-side [default: stacked]
    #[arg(long, value_parser = valid("layout"))]
    layout: Option<String>,
    /// From 240 to 4000. The height follows from the contents [default: 880]
    #[arg(long, value_name = "PIXELS", value_parser = valid("width"))]
    width: Option<String>,
    /// Fill a box: a ratio such as 16:9, or pixels such as 1280x720
    #[arg(long, value_name = "BOX", value_parser = valid("fit"))]
    fit: Option<String>,
    /// light, dark, or auto, with which a moving SVG follows its reader and all else is light [default: auto]
    #[arg(long, value_parser = valid("theme"))]
    theme: Option<String>,
    /// Leave out the title, the step and its sentence
    #[arg(long)]
    no_caption: bool,
    /// Highlight something, such as node-2 or slot-3
    #[arg(long, value_name = "WHAT", value_parser = valid("select"))]
    select: Option<String>,
    /// Show heartbeats and status too
    #[arg(long)]
    heartbeats: bool,
    /// Leave out these kinds of envelope, such as commit,checkpoint
    #[arg(long, value_name = "KINDS")]
    hide: Vec<String>,
    /// The step to draw, or that an animation rests on for readers who want no motion [default: last]
    #[arg(long, value_name = "N|last|sentence-N", value_parser = valid("step"))]
    step: Option<String>,
    /// Where to begin [default: after the set-up, which is what comes before the first `say`]
    #[arg(long, value_name = "N|last|sentence-N", value_parser = valid("from"))]
    from: Option<String>,
    /// Where to end [default: last, or where a challenge is set]
    #[arg(long, value_name = "N|last|sentence-N", value_parser = valid("to"))]
    to: Option<String>,
    /// Give a caption, frame or pause to each sentence or each step [default: sentence]
    #[arg(long, value_name = "sentence|step", value_parser = valid("by"))]
    by: Option<String>,
    /// With --loop=false, an animation plays once and stays on its end
    #[arg(long = "loop", value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = valid("loop"))]
    loops: Option<String>,
    /// From 0.25 to 16 times the usual [default: 1]
    #[arg(long, value_parser = valid("speed"))]
    speed: Option<String>,
}

fn valid(name: &'static str) -> impl Fn(&str) -> Result<String, String> + Clone {
    move |value| Options::default().set(name, value).map(|()| value.into())
}

impl PictureFlags {
    /// What was given, under the names of [`Options::set`].
    pub fn words(&self) -> Vec<(&'static str, String)> {
        let list = |words: &[String]| (!words.is_empty()).then(|| words.join(" "));
        let words = [
            ("views", list(&self.view)),
            ("layout", self.layout.clone()),
            ("width", self.width.clone()),
            ("fit", self.fit.clone()),
            ("theme", self.theme.clone()),
            ("caption", self.no_caption.then(|| "false".into())),
            ("select", self.select.clone()),
            ("heartbeats", self.heartbeats.then(|| "true".into())),
            ("hide", list(&self.hide)),
            ("step", self.step.clone()),
            ("from", self.from.clone()),
            ("to", self.to.clone()),
            ("by", self.by.clone()),
            ("loop", self.loops.clone()),
            ("speed", self.speed.clone()),
        ];
        words.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        for (name, value) in self.words() {
            options.set(name, &value).expect("each value was checked as it was parsed");
        }
        options
    }

    pub fn names_views(&self) -> bool {
        !self.view.is_empty()
    }

    pub fn sets_pace(&self) -> bool {
        self.loops.is_some() || self.speed.is_some()
    }
}
