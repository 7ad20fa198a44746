//! What stays as it is while a picture keeps its size. Finding the ring costs more than drawing on it.

use super::foot::foot_of;
use super::ring::Ring;
use super::scene::{ClusterScene, Founders};
use super::seating::ring_for;
use super::sizes::magnification;
use crate::geometry::Size;

#[derive(Clone, Copy)]
pub struct Floor {
    pub(super) pixels: Size,
    /// In the units of the layout.
    pub(super) size: Size,
    /// The part of it above the foot.
    pub(super) bounds: Size,
    pub(super) ring: Ring,
    founders: Founders,
}

impl Floor {
    pub fn new(scene: &ClusterScene, pixels: Size) -> Self {
        let scale = magnification(pixels, scene.founders);
        let [width, height] = [pixels.width, pixels.height].map(|length| (length / scale).round());
        Self::laid_out_for(Size { width, height }, scene, pixels)
    }

    /// One of `size`, which is scaled to fit `pixels` and stands in their middle.
    pub fn laid_out_for(size: Size, scene: &ClusterScene, pixels: Size) -> Self {
        let bounds = Size { height: size.height - foot_of(size).size.height, ..size };
        let founders = scene.founders;
        Self { pixels, size, bounds, ring: ring_for(bounds, founders), founders }
    }

    /// In the units of the layout.
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn suits(&self, scene: &ClusterScene, pixels: Size) -> bool {
        self.pixels == pixels && self.founders == scene.founders
    }
}
