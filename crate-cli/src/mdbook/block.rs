//! The options of a block, as in `stopsign views="cluster slots" step=last autoplay` or
//! `stopsign,step=last,autoplay`.

use stopsign_pictures::export::Options;
use stopsign_player::{Attributes, Settings};
use stopsign_world::text::listed;

/// That of the text in mdBook's own theme.
pub const WIDTH: u32 = 750;

pub struct Block<'a> {
    /// For the player, in the order of their names.
    pub attributes: Attributes,
    pub settings: Settings,
    /// Where the scenario is, from the chapter's folder, if not in the block.
    pub file: Option<&'a str>,
}

impl<'a> Block<'a> {
    pub fn parse(options: &'a str) -> Result<Self, String> {
        let settings = Settings::read(Options { width: WIDTH, ..Options::default() }, &[]);
        let mut block = Self { attributes: Vec::new(), settings, file: None };
        for word in words(options) {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            let taken = block.take(name, value.trim_matches('"'));
            taken.map_err(|help| format!("Cannot use the option `{word}`. {help}"))?;
        }
        block.attributes.sort();
        Ok(block)
    }

    fn take(&mut self, name: &'a str, value: &'a str) -> Result<(), String> {
        if name != "file" && !Settings::NAMES.contains(&name) {
            return Err(format!("The options are file, {}.", listed(Settings::NAMES)));
        } else if value.is_empty() && !Settings::FLAGS.contains(&name) {
            return Err(format!("Give it a value, as in `{name}=…`."));
        } else if name == "file" {
            self.file = Some(value);
            return Ok(());
        }
        self.settings.set(name, value)?;
        self.attributes.retain(|(earlier, _)| earlier != name);
        self.attributes.push((name.into(), value.replace(',', " ")));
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
        let is_option_next = next.contains('=') || Settings::FLAGS.contains(&next);
        !is_quoted && (matches!(letter, ' ' | '\t') || (letter == ',' && is_option_next))
    });
    words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty())
}
