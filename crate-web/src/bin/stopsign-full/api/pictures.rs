//! Reading `PictureOptions`.

use std::fmt::Display;
use std::str::FromStr;

use serde::Deserialize;
use stopsign_pictures::export::{Options, checked_width};
use stopsign_world::text::listed;
use strum::VariantArray;
use wasm_bindgen::{JsError, JsValue};

#[derive(Deserialize)]
struct Given {
    views: Option<Vec<String>>,
    theme: Option<String>,
    width: Option<u32>,
    caption: Option<bool>,
    heartbeats: Option<bool>,
}

pub fn options_from(given: JsValue) -> Result<Options, JsError> {
    let given: Given = serde_wasm_bindgen::from_value(given)?;
    let mut options = Options::default();
    if let Some(views) = given.views {
        options.pictures = views.iter().map(|it| named("view", it)).collect::<Result<_, _>>()?;
    }
    if let Some(theme) = given.theme {
        options.theme = named("theme", &theme)?;
    }
    options.width =
        checked_width(given.width.unwrap_or(options.width)).map_err(|it| JsError::new(&it))?;
    options.caption = given.caption.unwrap_or(options.caption);
    options.filter.quiet = given.heartbeats.unwrap_or(options.filter.quiet);
    Ok(options)
}

fn named<T: FromStr + VariantArray + Display>(what: &str, name: &str) -> Result<T, JsError> {
    name.parse().map_err(|_| {
        JsError::new(&format!("there is no {what} `{name}`: there are {}", listed(T::VARIANTS)))
    })
}
