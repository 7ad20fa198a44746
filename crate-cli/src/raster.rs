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
        let tree = self.tree(svg)?;
        let size = tree.size().to_int_size();
        let mut pixels = blank(size.width() * SCALE, size.height() * SCALE)?;
        let transform = Transform::from_scale(SCALE as f32, SCALE as f32);
        resvg::render(&tree, transform, &mut pixels.as_mut());
        pixels.encode_png().map_err(undrawable)
    }

    /// At the picture's own size, since a GIF grows with its area.
    pub fn gif(&self, animation: &Animation, console: &mut Console) -> Result<Vec<u8>, String> {
        let (mut gif, mut stills) = (Gif::of(animation)?, animation.stills());
        let (count, [width, height]) = (stills.len(), animation.pixels().map(u32::from));
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        // New memory for each frame would cost a fifth of the time.
        let mut canvases = vec![blank(width, height)?; 2 * threads];
        while stills.len() > 0 {
            console.progress(|| format!("frame {} of {count}", count - stills.len() + 1));
            thread::scope(|scope| {
                let batch = canvases.iter_mut().zip(&mut stills).map(|(canvas, (svg, millis))| {
                    (scope.spawn(move || self.redrawn(canvas, &svg)), millis)
                });
                for (drawing, millis) in Vec::from_iter(batch) {
                    gif.add(drawing.join().expect("drawing does not panic")?, millis);
                }
                Ok::<_, String>(())
            })?;
        }
        Ok(gif.finish())
    }

    fn redrawn<'a>(&self, canvas: &'a mut Pixmap, svg: &str) -> Result<&'a [u8], String> {
        canvas.data_mut().fill(0);
        resvg::render(&self.tree(svg)?, Transform::identity(), &mut canvas.as_mut());
        Ok(canvas.data())
    }

    fn tree(&self, svg: &str) -> Result<Tree, String> {
        let resolvers = Resolvers { font: &self.0, ..Resolvers::default() };
        Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(undrawable)
    }
}

fn blank(width: u32, height: u32) -> Result<Pixmap, String> {
    Pixmap::new(width, height).ok_or_else(|| undrawable("the picture is too large"))
}

fn undrawable(cause: impl std::fmt::Display) -> String {
    format!("Cannot draw this in pixels: {cause}. Write an SVG.")
}
