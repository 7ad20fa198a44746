//! What the tests of the pictures' geometry share.

use std::fs;

use stopsign_scenario::history::History;

use crate::geometry::{Area, point};
use crate::lettering::Font;
use crate::shape::{Form, Shape};

/// Shapes are rounded to whole pixels.
pub const ROUNDING: f32 = 1.1;
pub const CROWDED: &str = "nodes 1 2 3 4 5 6 7 8 9\nlearners 10 11 12 13 14 15 16\n";
pub const NAMED: &str = "name 1 Frankfurt\nname 2 WWWWWWWWWWWWWWWWWWWWWWWW\nname 3 東京東京東京東京東京東京\nname 4 North Virginia\nname 16 WWWWWWWWWWW WWWWWWWWWWWW\n";

pub fn record(text: &str) -> History {
    let history = History::of(text).unwrap();
    assert_eq!(history.failure(), None);
    history
}

pub fn has_class(shape: &Shape, names: &[&str]) -> bool {
    shape.class.split(' ').any(|class| names.contains(&class))
}

pub fn text_of(shape: &Shape) -> Option<(String, Area)> {
    let Form::Line { x, y, font_size } = shape.form else { return None };
    let Form::Words(words) = &shape.children[0].form else { return None };
    let size = font_size as f32;
    assert!(
        size >= if has_class(shape, &["id", "ballot", "called"]) { 9.0 } else { 11.0 },
        "{words} is too small"
    );
    let font = match () {
        _ if has_class(shape, &["heavy"]) => Font::strong(size),
        _ if has_class(shape, &["monospaced"]) => Font::mono(size),
        _ => Font::plain(size),
    };
    let width = font.width(words);
    let shift = f32::from(!has_class(shape, &["middle"]))
        * if has_class(shape, &["end"]) { -0.5 } else { 0.5 };
    let area = Area::new(point(x as f32 + shift * width, y as f32 - size * 0.35), width, size);
    (!words.is_empty()).then(|| (words.clone(), area))
}

/// Each with the name of its file.
pub fn lessons() -> Vec<(String, History)> {
    let chapters = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../www/lessons")).unwrap();
    let files = chapters.flat_map(|chapter| fs::read_dir(chapter.unwrap().path())).flatten();
    let paths = files.map(|file| file.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "scenario"));
    let lessons = Vec::from_iter(paths.map(|path| {
        (
            path.file_name().unwrap().display().to_string(),
            record(&fs::read_to_string(&path).unwrap()),
        )
    }));
    assert!(lessons.len() > 40);
    lessons
}
