//! A player's attributes.

use std::str::FromStr;

use stopsign_pictures::export::Picture;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Controls {
    None,
    #[default]
    Playback,
    Full,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Theme {
    Light,
    Dark,
    #[default]
    Auto,
}

#[derive(Default)]
pub struct Settings {
    /// Empty for the usual ones.
    pub views: Vec<Picture>,
    pub step: Option<Step>,
    pub autoplay: bool,
    pub theme: Theme,
    pub controls: Controls,
    /// The address of the page to open the run in.
    pub app: Option<String>,
    /// What is wrong with the attributes. Those keep their defaults.
    pub faults: Vec<String>,
}

impl Settings {
    pub fn read(attribute: impl Fn(&str) -> Option<String>) -> Self {
        let mut faults = Vec::new();
        let mut check = |name: &str, allowed: &str, take: &mut dyn FnMut(&str) -> Option<()>| {
            let value = attribute(name).unwrap_or_default();
            let word = value.trim().to_ascii_lowercase();
            if !word.is_empty() && take(&word).is_none() {
                let value = harmless(&shortened(&value, 40));
                faults.push(format!("`{name}=\"{value}\"` is not understood. It takes {allowed}."));
            }
        };
        let mut settings = Self { app: attribute("app"), ..Self::default() };
        check("views", "any of `cluster`, `slots` and `sequence`", &mut |words| {
            let words = words.split([' ', ',', '\n', '\t']).filter(|word| !word.is_empty());
            for view in words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()? {
                if !settings.views.contains(&view) {
                    settings.views.push(view);
                }
            }
            Some(())
        });
        check("step", "a whole number or `last`", &mut |word| {
            settings.step = Some(if word == "last" { Step::MAX } else { word.parse().ok()? });
            Some(())
        });
        check("theme", "`light`, `dark` or `auto`", &mut |word| set(&mut settings.theme, word));
        check("controls", "`none`, `playback` or `full`", &mut |word| {
            set(&mut settings.controls, word)
        });
        // Templates write a false flag out.
        settings.autoplay = attribute("autoplay").is_some_and(|value| value != "false");
        Self { faults, ..settings }
    }
}

fn set<T: FromStr>(field: &mut T, word: &str) -> Option<()> {
    word.parse().ok().map(|value| *field = value)
}
