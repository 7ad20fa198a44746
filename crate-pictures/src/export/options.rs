//! What the user can choose about an export.

use std::ops::RangeInclusive;

use stopsign_world::selection::Selection;

use crate::picture::SequenceFilter;

/// A width outside these is taken as the nearest of them.
pub const WIDTHS: RangeInclusive<u32> = 360..=4000;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Picture {
    Cluster,
    Slots,
    Sequence,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// From top to bottom.
    pub pictures: Vec<Picture>,
    pub theme: Theme,
    /// In pixels. The height follows from the contents.
    pub width: u32,
    /// Shows the title, the step and its sentence. Rules that are off and violated checks always show.
    pub caption: bool,
    pub selection: Option<Selection>,
    /// Chooses the rows of the sequence. Its `quiet` also names heartbeats in the cluster.
    pub filter: SequenceFilter,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            pictures: vec![Picture::Cluster, Picture::Slots],
            theme: Theme::default(),
            width: 880,
            caption: true,
            selection: None,
            filter: SequenceFilter::default(),
        }
    }
}

/// For a width that a user gave, who should hear of a bad one.
pub fn checked_width(width: u32) -> Result<u32, String> {
    let (least, most) = WIDTHS.into_inner();
    WIDTHS
        .contains(&width)
        .then_some(width)
        .ok_or(format!("the width must be from {least} to {most}"))
}
