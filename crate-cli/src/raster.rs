//! SVG to PNG, in the fonts of this computer.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, Resolvers, Tree, fontdb};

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
            "A PNG needs a font, and none is installed. Install one, such as DejaVu Sans, or write an SVG.",
        )?);
        Ok(Self(FontdbResolver::new(move || fonts)))
    }

    pub fn png(&self, svg: &str) -> Result<Vec<u8>, String> {
        let resolvers = Resolvers { font: &self.0, ..Resolvers::default() };
        let tree = Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(no_png)?;
        let size = tree.size().to_int_size();
        let mut pixels = Pixmap::new(size.width() * SCALE, size.height() * SCALE)
            .ok_or_else(|| no_png("the picture is too large"))?;
        let scale = Transform::from_scale(SCALE as f32, SCALE as f32);
        resvg::render(&tree, scale, &mut pixels.as_mut());
        pixels.encode_png().map_err(no_png)
    }
}

fn no_png(cause: impl std::fmt::Display) -> String {
    format!("Cannot make a PNG: {cause}. Write an SVG.")
}
