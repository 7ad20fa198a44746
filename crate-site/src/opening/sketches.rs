//! The two pictures for a window of any size, as JSON. Pictures of different sizes mostly differ in
//! their numbers alone, so each is a list of numbers for an outline that it shares with others.

use std::error::Error;

use serde_json::{Value, json};
use stopsign_pictures::picture::{
    ClusterScene, Floor, Size, SlotsLayout, SlotsScene, draw_cluster_on, draw_slots,
};
use stopsign_pictures::shape::Shape;
use stopsign_world::world::World;

/// The cluster is drawn for these, and scaled from the nearest. The small ones are what phones leave it.
const WIDTHS: [u16; 12] = [276, 302, 340, 356, 392, 470, 580, 700, 860, 1000, 1150, 1300];
const HEIGHTS: [u16; 9] = [218, 250, 280, 310, 345, 380, 440, 520, 620];
/// The grid gets no more columns beyond these.
const GRID_WIDTHS: std::ops::Range<u16> = 220..2000;
const ROW_HEIGHTS: [f32; 2] = [18.0, 36.0];

pub fn of(world: &World) -> Result<String, Box<dyn Error>> {
    let mut outlines = Outlines::default();
    let (clusters, grids) = (clusters(world, &mut outlines), grids(world, &mut outlines)?);
    let Outlines { pieces, all } = outlines;
    Ok(json!({ "pieces": pieces, "outlines": all, "clusters": clusters, "grids": grids })
        .to_string())
}

fn clusters(world: &World, outlines: &mut Outlines) -> Vec<Value> {
    let scene = ClusterScene::of(world, None, false);
    let sizes = WIDTHS.into_iter().flat_map(|width| HEIGHTS.map(|height| (width, height)));
    let sketches = sizes.filter_map(|(width, height)| {
        let size = Size { width: width.into(), height: height.into() };
        // A larger picture is a smaller one magnified.
        let floor = Some(Floor::new(&scene, size)).filter(|floor| floor.size() == size)?;
        let (outline, numbers) = outlines.split(&draw_cluster_on(&floor, &scene, None).0);
        Some(json!({ "width": width, "height": height, "outline": outline, "numbers": listed(&numbers) }))
    });
    sketches.collect()
}

/// One for each number of columns. Its numbers grow evenly with a column's width and a row's height,
/// so each comes with its growth for two pixels more of a column, and for the highest rows.
fn grids(world: &World, outlines: &mut Outlines) -> Result<Vec<Value>, Box<dyn Error>> {
    let layout = |width: u16| SlotsLayout::new(width.into(), world.names());
    let widths = Vec::from_iter(GRID_WIDTHS);
    let mut sketches = Vec::new();
    for range in widths.chunk_by(|&one, &other| layout(one).columns == layout(other).columns) {
        let (least, columns) = (range[0], layout(range[0]).columns as u16);
        // The columns fill this width with no pixel to spare.
        let column = |width| layout(width).column_width;
        let is_full = |&width: &u16| column(width) == column(width + columns - 1);
        let width = range.iter().copied().find(is_full).ok_or("a grid has too few widths")?;
        let scene = SlotsScene::of(world, 1..=columns.into(), None);
        let [low, high] = ROW_HEIGHTS.map(|row_height| scene.height(row_height));
        let [base, wider, taller] = [(width, low), (width + 2 * columns, low), (width, high)]
            .map(|(width, height)| outlines.split(&draw_slots(&scene, layout(width), height)));
        if wider.0 != base.0 || taller.0 != base.0 {
            return Err(format!("the grid of {columns} columns changes shape as it grows").into());
        }
        let rise = (ROW_HEIGHTS[1] - ROW_HEIGHTS[0]) as i32;
        let growth =
            |other: &[i32]| Vec::from_iter(other.iter().zip(&base.1).map(|(to, from)| to - from));
        sketches.push(json!({
            "least": least, "width": width, "columns": columns, "height": low, "rows": scene.rows.len(),
            "rise": rise, "outline": base.0, "numbers": listed(&base.1),
            "wider": listed(&growth(&wider.1)), "tallest": listed(&growth(&taller.1)),
        }));
    }
    Ok(sketches)
}

/// An outline is the markup before, between and after a picture's numbers, as indexes of `pieces`.
#[derive(Default)]
struct Outlines {
    pieces: Vec<String>,
    all: Vec<String>,
}

impl Outlines {
    /// The index of the picture's outline, and its numbers. Tooltips are left out.
    fn split(&mut self, picture: &Shape) -> (usize, Vec<i32>) {
        let svg = picture.to_svg();
        let parts = svg.split("</title>").map(|part| part.split("<title>").next().unwrap_or(part));
        let characters = Vec::from_iter(parts.flat_map(str::chars));
        let (mut outline, mut numbers) = (Vec::new(), Vec::new());
        for run in characters.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit())
        {
            let run = String::from_iter(run);
            match run.parse() {
                Ok(number) => numbers.push(number),
                Err(_) => outline.push(index_in(&mut self.pieces, run)),
            }
        }
        (index_in(&mut self.all, listed(&outline)), numbers)
    }
}

fn index_in(list: &mut Vec<String>, item: String) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// As one string, so that the page parses only the lists that it uses.
fn listed(numbers: &[impl ToString]) -> String {
    Vec::from_iter(numbers.iter().map(ToString::to_string)).join(" ")
}
