//! The options of a block, as in `stopsign views="cluster slots" step=last autoplay` or
//! `stopsign,step=last,autoplay`.

use std::collections::BTreeMap;

use stopsign_pictures::export::{Options, Picture, Theme};
use strum::VariantArray;

use crate::choice::{StepChoice, one_of};

/// That of the text in mdBook's own theme.
const WIDTH: u32 = 750;

pub struct Settings<'a> {
    /// For the player.
    pub attributes: BTreeMap<&'a str, String>,
    /// The fallback, and the step that it shows.
    pub picture: Options,
    pub step: StepChoice,
    /// Where the scenario is, from the chapter's folder, if not in the block.
    pub file: Option<&'a str>,
}

impl<'a> Settings<'a> {
    pub fn parse(options: &'a str) -> Result<Self, String> {
        let mut settings = Self {
            attributes: BTreeMap::new(),
            picture: Options { width: WIDTH, ..Options::default() },
            step: StepChoice::default(),
            file: None,
        };
        for word in words(options) {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            let taken = settings.take(name, value.trim_matches('"'));
            taken.map_err(|help| format!("Cannot use the option `{word}`: {help}."))?;
        }
        Ok(settings)
    }

    fn take(&mut self, name: &'a str, value: &'a str) -> Result<(), String> {
        match name {
            "file" if !value.is_empty() => {
                self.file = Some(value);
                return Ok(());
            }
            "views" => {
                let names =
                    value.split([' ', ',']).filter(|name| !name.is_empty() || value.is_empty());
                let pictures = names.map(|name| one_of(Picture::VARIANTS, name));
                self.picture.pictures = pictures.collect::<Result<_, _>>()?;
            }
            "step" => self.step = value.parse()?,
            "theme" => {
                one_of(&["light", "dark", "auto"], value)?;
                self.picture.theme = value.parse().unwrap_or(Theme::Auto);
            }
            "controls" => drop(one_of(&["none", "playback", "full"], value)?),
            "autoplay" if value.is_empty() => {}
            _ => {
                return Err("the options are views=…, step=…, theme=…, controls=…, file=… and \
                    autoplay, with spaces or commas between them"
                    .into());
            }
        }
        self.attributes.insert(name, value.replace(',', " "));
        Ok(())
    }
}

/// A comma ends an option only before another, so that `views=cluster,slots` stays whole.
fn words(options: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut rest) = (false, options);
    let words = options.split(move |letter: char| {
        rest = &rest[letter.len_utf8()..];
        is_quoted ^= letter == '"';
        let next = rest.split([' ', '\t', ',']).next().unwrap_or_default();
        let is_option_next = next.contains('=') || next == "autoplay";
        !is_quoted && (matches!(letter, ' ' | '\t') || (letter == ',' && is_option_next))
    });
    words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty())
}
