//! An animation as a GIF. Whoever has fonts and a renderer turns its stills into pixels.

use std::collections::HashMap;
use std::iter::repeat_n;
use std::ops::Range;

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
        // No opaque pixel is all zeros, so all of the first still counts as changed.
        self.shown.resize(pixels.len(), Pixel::default());
        let [columns, rows] = changed_area(&self.shown, pixels, width);
        let mut changes = Vec::with_capacity(columns.len() * rows.len());
        for row in rows.clone() {
            let span = row * width + columns.start..row * width + columns.end;
            for (shown, &pixel) in self.shown[span.clone()].iter_mut().zip(&pixels[span]) {
                changes.push((std::mem::replace(shown, pixel) != pixel).then_some(pixel));
            }
        }
        // Most of a picture is flat, so a colour is looked up once for each run of it.
        let runs = || changes.chunk_by(PartialEq::eq).map(|run| (run[0], run.len()));
        let mut counts = HashMap::<Pixel, usize>::new();
        for (pixel, length) in runs().filter_map(|(change, length)| Some((change?, length))) {
            *counts.entry(pixel).or_default() += length;
        }
        let palette = palette(&counts);
        let indices: HashMap<_, _> =
            counts.keys().map(|&pixel| (pixel, nearest(&palette, pixel))).collect();
        let mut buffer = Vec::with_capacity(changes.len());
        for (change, length) in runs() {
            buffer.extend(repeat_n(change.map_or(UNCHANGED, |pixel| indices[&pixel]), length));
        }
        let mut colours = Vec::from_iter(palette.iter().flat_map(|pixel| &pixel[..3]).copied());
        colours.resize(256 * 3, 0);
        let frame = Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            delay: (millis / 10) as u16,
            transparent: Some(UNCHANGED),
            palette: Some(colours),
            buffer: buffer.into(),
            ..Frame::default()
        };
        in_memory(self.encoder.write_frame(&frame));
    }

    pub fn finish(self) -> Vec<u8> {
        in_memory(self.encoder.into_inner())
    }
}

fn in_memory<T>(written: Result<T, gif::EncodingError>) -> T {
    written.expect("writing to memory cannot fail")
}

/// The columns and rows round all that differs. A frame needs one pixel, even if none does.
fn changed_area(shown: &[Pixel], pixels: &[Pixel], width: usize) -> [Range<usize>; 2] {
    let mut area = None;
    let rows = shown.chunks(width).zip(pixels.chunks(width)).enumerate();
    for (row, (old, new)) in rows.filter(|(_, (old, new))| old != new) {
        let [left, top, right, _] = area.unwrap_or([width, row, 0, 0]);
        let differs = |&column: &usize| old[column] != new[column];
        let left = (0..left).find(differs).unwrap_or(left);
        let right = (right..width).rfind(differs).unwrap_or(right);
        area = Some([left, top, right, row]);
    }
    let [left, top, right, bottom] = area.unwrap_or_default();
    [left..right + 1, top..bottom + 1]
}

/// The commonest colours, so that flat areas are exact. A general quantizer shifts them a little
/// from frame to frame, and an envelope then leaves a stain where it has been.
fn palette(counts: &HashMap<Pixel, usize>) -> Vec<Pixel> {
    let mut colours = Vec::from_iter(counts.keys().copied());
    colours.sort_unstable_by_key(|pixel| (usize::MAX - counts[pixel], *pixel));
    colours.truncate(UNCHANGED.into());
    colours
}

fn nearest(palette: &[Pixel], pixel: Pixel) -> u8 {
    let distance =
        |own: &Pixel| (0..3).map(|at| u32::from(own[at].abs_diff(pixel[at])).pow(2)).sum::<u32>();
    (0..palette.len()).min_by_key(|&index| distance(&palette[index])).unwrap_or(0) as u8
}
