//! A player's attributes.

use stopsign_pictures::export::{Options, Place, Stepping};
use stopsign_world::text::{harmless, shortened};

/// Names and values, as they stand in the tag.
pub type Attributes = Vec<(String, String)>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Controls {
    None,
    #[default]
    Playback,
    Full,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// What a player has in common with an export.
    pub options: Options,
    pub controls: Controls,
    pub autoplay: bool,
    /// It takes the height that the page gives it.
    pub fills: bool,
    /// What is wrong with the attributes. Those keep their defaults.
    pub faults: Vec<String>,
}

impl Settings {
    pub const NAMES: [&str; 15] = [
        "views",
        "layout",
        "fit",
        "theme",
        "step",
        "from",
        "to",
        "by",
        "hide",
        "heartbeats",
        "select",
        "speed",
        "loop",
        "autoplay",
        "controls",
    ];

    /// Those that need no value.
    pub const FLAGS: [&str; 4] = ["autoplay", "loop", "fit", "heartbeats"];

    /// `options` are those that hold where no attribute says otherwise.
    pub fn read(options: Options, attributes: &[(String, String)]) -> Self {
        let mut settings = Self {
            // A challenge's solution is part of the run: the player stops before it by itself.
            options: Options { by: Some(Stepping::Step), to: Some(Place::Last), ..options },
            controls: Controls::default(),
            autoplay: false,
            fills: false,
            faults: Vec::new(),
        };
        for (name, value) in attributes {
            if let Err(help) = settings.set(name, value) {
                let value = harmless(&shortened(value, 40));
                settings.faults.push(format!("`{name}=\"{value}\"` is not understood. {help}"));
            }
        }
        settings
    }

    /// Templates write an unset value out as nothing, and a flag as `true` or `false`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let word = &*value.trim().to_ascii_lowercase();
        match (name, word) {
            ("autoplay", _) => self.autoplay = word != "false",
            ("loop", _) => self.options.loops = Some(word != "false"),
            ("fit", "" | "true" | "false") => self.fills = word != "false",
            (_, "") if !Self::FLAGS.contains(&name) => {}
            ("controls", _) => {
                self.controls = word.parse().or(Err("It takes `none`, `playback` or `full`."))?
            }
            _ => self.options.set(name, value)?,
        }
        Ok(())
    }
}
