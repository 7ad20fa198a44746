//! SVG to PNG and GIF, in the fonts of this computer.

use std::num::NonZero;
use std::thread;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, Resolvers, Tree, fontdb};
use stopsign_pictures::export::{Animation, Gif};

use crate::console::Console;

/// As in the page. Twice the picture's own size stays sharp on a slide.
const SCALE: u32 = 2;

pub struct Rasterizer(FontdbResolver);

impl Rasterizer {
    /// Fails if there is no font, since the pictures would silently lose their words.
    pub fn with_system_fonts() -> Result<Self, String> {
        let mut fonts = fontdb::Database::new();
        fonts.load_system_fonts();
        let families = fonts.faces().flat_map(|face| &face.families).map(|(name, _)| name);
        let spare = families.min_by_key(|name| (!name.ends_with("Sans"), name.len())).cloned();
        // resvg takes the serif family when it has none that the picture names.
        fonts.set_serif_family(spare.ok_or(
            "A PNG or GIF needs a font, and none is installed. Install one, such as DejaVu Sans, or write an SVG.",
        )?);
        Ok(Self(FontdbResolver::new(move || fonts)))
    }

    pub fn png(&self, svg: &str) -> Result<Vec<u8>, String> {
        self.pixels(svg, SCALE)?.encode_png().map_err(undrawable)
    }

    /// At the picture's own size, since a GIF grows with its area.
    pub fn gif(&self, animation: &Animation, console: &mut Console) -> Result<Vec<u8>, String> {
        let (mut gif, mut stills) = (Gif::of(animation)?, animation.stills());
        let count = stills.len();
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        while stills.len() > 0 {
            console.progress(|| format!("frame {} of {count}", count - stills.len() + 1));
            thread::scope(|scope| {
                let draw = |(svg, millis): (String, _)| {
                    (scope.spawn(move || self.pixels(&svg, 1)), millis)
                };
                for (drawing, millis) in Vec::from_iter(stills.by_ref().take(2 * threads).map(draw))
                {
                    gif.add(drawing.join().expect("drawing does not panic")?.data(), millis);
                }
                Ok::<_, String>(())
            })?;
        }
        Ok(gif.finish())
    }

    fn pixels(&self, svg: &str, scale: u32) -> Result<Pixmap, String> {
        let resolvers = Resolvers { font: &self.0, ..Resolvers::default() };
        let tree =
            Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(undrawable)?;
        let size = tree.size().to_int_size();
        let mut pixels = Pixmap::new(size.width() * scale, size.height() * scale)
            .ok_or_else(|| undrawable("the picture is too large"))?;
        resvg::render(
            &tree,
            Transform::from_scale(scale as f32, scale as f32),
            &mut pixels.as_mut(),
        );
        Ok(pixels)
    }
}

fn undrawable(cause: impl std::fmt::Display) -> String {
    format!("Cannot draw this in pixels: {cause}. Write an SVG.")
}
