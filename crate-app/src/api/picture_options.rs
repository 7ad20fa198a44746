//! The options of `svg`, `frames` and `mermaid`.

use std::fmt::Display;
use std::str::FromStr;

use serde::Deserialize;
use stopsign_pictures::export::{Options, checked_width};
use stopsign_world::text::listed;
use strum::VariantArray;

#[derive(Deserialize)]
pub struct PictureOptions {
    views: Option<Vec<String>>,
    theme: Option<String>,
    width: Option<u32>,
    caption: Option<bool>,
    heartbeats: Option<bool>,
}

impl PictureOptions {
    /// With the defaults filled in, or what is wrong.
    pub fn checked(self) -> Result<Options, String> {
        let mut options = Options::default();
        if let Some(views) = self.views {
            options.pictures =
                views.iter().map(|view| named("view", view)).collect::<Result<_, _>>()?;
        }
        if let Some(theme) = self.theme {
            options.theme = named("theme", &theme)?;
        }
        options.width = checked_width(self.width.unwrap_or(options.width))?;
        options.caption = self.caption.unwrap_or(options.caption);
        options.filter.quiet = self.heartbeats.unwrap_or(options.filter.quiet);
        Ok(options)
    }
}

fn named<T: FromStr + VariantArray + Display>(what: &str, name: &str) -> Result<T, String> {
    name.parse()
        .map_err(|_| format!("there is no {what} `{name}`: there are {}", listed(T::VARIANTS)))
}
