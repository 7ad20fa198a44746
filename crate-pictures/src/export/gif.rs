//! An animation as a GIF. Whoever has fonts and a renderer turns its stills into pixels.

use std::collections::HashMap;

use gif::{Encoder, Frame, Repeat};

use super::animation::Animation;

/// Of all its stills together: a minute of motion on a full-HD slide, which takes minutes to draw.
const MOST_PIXELS: u64 = 1500 * 1920 * 1080;
/// The index of a pixel that stays as it was. Colours have the others.
const UNCHANGED: u8 = 255;

type Pixel = [u8; 4];

pub struct Gif {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    /// The last still. It is empty at first.
    shown: Vec<Pixel>,
}

impl Gif {
    /// An error is a sentence.
    pub fn of(animation: &Animation) -> Result<Self, String> {
        let ([width, height], count) = (animation.pixels(), animation.stills().len() as u64);
        let most = MOST_PIXELS / (u64::from(width) * u64::from(height));
        if count > most {
            return Err(format!(
                "This GIF would have {count} frames, and at its size the limit is {most}. Choose a part with `from` and `to`, a higher `speed` or a smaller size."
            ));
        }
        let mut encoder = in_memory(Encoder::new(Vec::new(), width, height, &[]));
        if animation.loops() {
            in_memory(encoder.set_repeat(Repeat::Infinite));
        }
        Ok(Self { encoder, width: width.into(), shown: Vec::new() })
    }

    /// `rgba` is the next of [`Animation::stills`], at its own size. Only what has changed is kept.
    pub fn add(&mut self, rgba: &[u8], millis: u32) {
        let (pixels, width) = (rgba.as_chunks().0, self.width);
        let changed =
            |at: usize| Some(pixels[at]).filter(|pixel| self.shown.get(at) != Some(pixel));
        let (mut counts, mut corners) = (HashMap::<Pixel, u32>::new(), None);
        for (at, pixel) in (0..pixels.len()).filter_map(|at| Some((at, changed(at)?))) {
            *counts.entry(pixel).or_default() += 1;
            let (x, y) = (at % width, at / width);
            let [left, top, right, _] = corners.unwrap_or([x, y, x, y]);
            corners = Some([left.min(x), top, right.max(x), y]);
        }
        let [left, top, right, bottom] = corners.unwrap_or_default();
        let palette = palette(&counts);
        let indices: HashMap<_, _> =
            counts.keys().map(|&pixel| (pixel, nearest(&palette, pixel))).collect();
        let places = (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * width + x));
        let mut colours = Vec::from_iter(palette.iter().flat_map(|pixel| &pixel[..3]).copied());
        colours.resize(256 * 3, 0);
        let frame = Frame {
            left: left as u16,
            top: top as u16,
            width: (right + 1 - left) as u16,
            height: (bottom + 1 - top) as u16,
            delay: (millis / 10) as u16,
            transparent: Some(UNCHANGED),
            palette: Some(colours),
            buffer: places
                .map(|at| changed(at).map_or(UNCHANGED, |pixel| indices[&pixel]))
                .collect(),
            ..Frame::default()
        };
        in_memory(self.encoder.write_frame(&frame));
        self.shown = pixels.into();
    }

    pub fn finish(self) -> Vec<u8> {
        in_memory(self.encoder.into_inner())
    }
}

fn in_memory<T>(written: Result<T, gif::EncodingError>) -> T {
    written.expect("writing to memory cannot fail")
}

/// The commonest colours, so that flat areas are exact. A general quantizer shifts them a little
/// from frame to frame, and an envelope then leaves a stain where it has been.
fn palette(counts: &HashMap<Pixel, u32>) -> Vec<Pixel> {
    let mut colours = Vec::from_iter(counts.keys().copied());
    colours.sort_unstable_by_key(|pixel| (u32::MAX - counts[pixel], *pixel));
    colours.truncate(UNCHANGED.into());
    colours
}

fn nearest(palette: &[Pixel], pixel: Pixel) -> u8 {
    let distance =
        |own: &Pixel| (0..3).map(|at| u32::from(own[at].abs_diff(pixel[at])).pow(2)).sum::<u32>();
    (0..palette.len()).min_by_key(|&index| distance(&palette[index])).unwrap_or(0) as u8
}
