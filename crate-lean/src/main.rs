//! The figure maker alone, built for size.

use stopsign_figure_maker as _;

fn main() {}
