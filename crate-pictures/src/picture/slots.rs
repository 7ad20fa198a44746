//! Drawing the slot grid.

use std::ops::RangeInclusive;

use stopsign_core::Slot;
use stopsign_world::selection::Selection;

use super::geometry::{Area, Size, Within, point};
use super::svg::{Svg, fitted, text_width};
use super::{Cell, CellLook, Row, SlotsScene, Stretch};

const HEAD: f32 = 46.0;
/// Between the truth and the beliefs.
const DIVIDE: f32 = 10.0;
const GAP: f32 = 6.0;

/// How slots divide a given width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotsLayout {
    width: f32,
    names_width: f32,
    pub column_width: f32,
    /// How many slots show at once.
    pub columns: usize,
}

impl SlotsLayout {
    pub fn new(width: f32) -> Self {
        let (names_width, least) =
            if width < 560.0 { (76.0, 62.0) } else { (122.0, (width / 15.0).max(72.0)) };
        let columns = (((width - names_width) / least) as usize).max(1);
        Self {
            width,
            names_width,
            column_width: ((width - names_width) / columns as f32).floor().max(1.0),
            columns,
        }
    }
}

struct Grid<'a> {
    scene: &'a SlotsScene,
    layout: SlotsLayout,
    row_height: f32,
}

impl SlotsScene {
    /// The height at which each row gets `row_height`.
    pub fn height(&self, row_height: f32) -> f32 {
        HEAD + DIVIDE + self.rows.len() as f32 * row_height + 2.0
    }
}

/// Rows share `height` as far as they stay legible, so that a new machine moves nothing else.
pub fn draw_slots(scene: &SlotsScene, layout: SlotsLayout, height: f32) -> String {
    let rows = scene.rows.len() as f32;
    let row_height = ((height - HEAD - DIVIDE - 2.0) / rows)
        .within(19.0, (layout.column_width * 0.55).max(34.0))
        .floor();
    let size = Size { width: layout.width, height: height.max(scene.height(row_height)) };
    let description = format!(
        "Slots {} to {}: the log, and what each machine holds.",
        scene.slots.start(),
        scene.slots.end()
    );
    let mut svg = Svg::new(size, "slots", &description);
    svg.raw(format_args!(
        r#"<pattern id="hatch" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path class="hatch" d="M3 0v7"/></pattern>"#
    ));
    let grid = Grid { scene, layout, row_height };
    grid.draw_head(&mut svg, size);
    let truths = scene.rows.iter().filter(|row| row.machine.is_none()).count();
    let divide = HEAD + truths as f32 * row_height + DIVIDE / 2.0;
    svg.line("rule", point(0.0, divide), point(layout.width, divide));
    let middle = |index: usize| {
        HEAD + (index as f32 + 0.5) * row_height + if index < truths { 0.0 } else { DIVIDE }
    };
    for (index, row) in scene.rows.iter().enumerate() {
        grid.draw_row(&mut svg, row, middle(index));
    }
    for band in scene
        .bands
        .iter()
        .filter(|band| band.is_sealed && scene.slots.contains(band.stretch.slots.end()))
    {
        let x = grid.left_of(band.stretch.slots.end() + 1) - 1.0;
        svg.line("seal", point(x, 0.0), point(x, size.height));
    }
    for (index, row) in
        scene.rows.iter().enumerate().filter(|(_, row)| scene.slots.contains(&row.checkpoint))
    {
        let centre = point(grid.left_of(row.checkpoint + 1) - 1.0, middle(index));
        let title = format!("{}’s checkpoint on disk is at slot {}", row.name, row.checkpoint);
        svg.group(
            "checkpoint",
            Some((Selection::Slot(row.checkpoint, row.machine), &title)),
            |svg| svg.diamond("", centre),
        );
    }
    svg.finish()
}

impl Grid<'_> {
    fn left_of(&self, slot: Slot) -> f32 {
        self.layout.names_width
            + (slot - self.scene.slots.start()) as f32 * self.layout.column_width
    }

    /// The visible part of `slots`.
    fn area(&self, slots: &RangeInclusive<Slot>, y: f32, height: f32) -> Area {
        let shown = &self.scene.slots;
        let left = self.left_of(*slots.start().max(shown.start()));
        let right = self.left_of((slots.end().min(shown.end()) + 1).max(*shown.start()));
        Area::new(point(left.midpoint(right) - 1.0, y), right - left - GAP, height)
    }

    fn draw_head(&self, svg: &mut Svg, size: Size) {
        for Stretch { slots, label, hue } in self.scene.bands.iter().map(|band| &band.stretch) {
            let area = self.area(slots, 11.0, 22.0);
            svg.group(&format!("band {}", hue.class()), None, |svg| {
                svg.rect("tint", area, 6.0);
                svg.text(
                    "",
                    area.centre - point(area.size.width / 2.0 - 9.0, 0.0),
                    &whole_parts(label, area.size.width - 12.0),
                );
            });
        }
        for (slot, owner) in self.scene.slots.clone().zip(&self.scene.owners) {
            if matches!(self.scene.selection, Some(Selection::Slot(picked, _)) if picked == slot) {
                let column =
                    self.area(&(slot..=slot), size.height / 2.0 + 12.0, size.height - 24.0);
                svg.rect(
                    "lit",
                    Area::new(column.centre, self.layout.column_width, column.size.height),
                    6.0,
                );
            }
            let label = owner.map_or(slot.to_string(), |owner| format!("{slot} · {owner}"));
            svg.text("note middle", self.area(&(slot..=slot), 35.0, 0.0).centre, &label);
        }
    }

    fn draw_row(&self, svg: &mut Svg, row: &Row, y: f32) {
        let height = self.row_height - (self.row_height / 7.0).floor();
        if row.machine.is_some_and(|id| self.scene.selection == Some(Selection::Node(id))) {
            svg.rect(
                "lit",
                Area::new(point(self.layout.width / 2.0, y), self.layout.width, self.row_height),
                6.0,
            );
        }
        svg.group("name", row.machine.map(|id| (Selection::Node(id), row.note)), |svg| {
            svg.text("heading", point(2.0, y), &row.name);
            if self.layout.names_width > 100.0 {
                svg.text("note", point(10.0 + 8.0 * row.name.len().max(3) as f32, y), row.note);
            }
        });
        svg.group(if row.is_faded { "row faded" } else { "row" }, None, |svg| {
            for Stretch { slots, label, hue } in &row.installs {
                let area = self.area(slots, y, height);
                let pick = Selection::Slot(*slots.end().min(self.scene.slots.end()), row.machine);
                svg.group(&format!("band {}", hue.class()), Some((pick, label)), |svg| {
                    svg.rect("tint", area, 6.0);
                    let fits = text_width(label, 11.0) <= area.size.width;
                    let words = if fits { label } else { label.trim_start_matches("checkpoint ") };
                    svg.text("middle", area.centre, &fitted(words, 11.0, area.size.width));
                });
            }
            for (slot, cell) in self.scene.slots.clone().zip(&row.cells) {
                if !row.installs.iter().any(|install| install.slots.contains(&slot)) {
                    self.draw_cell(
                        svg,
                        row,
                        slot,
                        cell.as_ref(),
                        self.area(&(slot..=slot), y, height),
                    );
                }
            }
        });
    }

    fn draw_cell(&self, svg: &mut Svg, row: &Row, slot: Slot, cell: Option<&Cell>, area: Area) {
        let pick = Selection::Slot(slot, row.machine);
        let selected = if self.scene.selection == Some(pick) { " selected" } else { "" };
        let Some(cell) = cell else {
            let title = format!("{}, slot {slot}: nothing", row.name);
            return svg.group(&format!("cell vacant{selected}"), Some((pick, &title)), |svg| {
                svg.rect("box", area, 6.0)
            });
        };
        let (sign, wrong) = (
            if cell.is_stop_sign { " sign" } else { "" },
            if cell.is_wrong { " wrong" } else { "" },
        );
        let class = format!("cell {} {}{sign}{wrong}{selected}", cell.look, cell.hue.class());
        let title = format!("{}, slot {slot}: {}, {}", row.name, cell.full_label, cell.look);
        svg.group(&class, Some((pick, &title)), |svg| {
            svg.rect("box", area, 6.0);
            let radius = (area.size.height * 0.36).min(11.0);
            let inset = if cell.is_stop_sign { radius + 2.0 } else { 0.0 };
            if cell.is_stop_sign {
                let decided = matches!(cell.look, CellLook::Chosen | CellLook::Applied);
                let centre = area.centre - point(area.size.width / 2.0 - radius - 7.0, 0.0);
                svg.octagon(if decided { "stop decided" } else { "stop pending" }, centre, radius);
            }
            let badge = if cell.quorums.is_empty() { 0.0 } else { 9.0 };
            let label = fitted(&cell.label, 12.0, area.size.width - 2.0 * (inset + badge) - 3.0);
            svg.text("mono middle", area.centre + point(inset - badge, 0.0), &label);
            if !cell.quorums.is_empty() {
                let corner =
                    area.centre + point(area.size.width / 2.0 - 9.0, 7.0 - area.size.height / 2.0);
                svg.rect("alarm-fill", Area::new(corner, 20.0, 14.0), 7.0);
                svg.text("badge middle", corner, cell.quorums);
            }
        });
    }
}

/// As many of the parts of a band's label as fit whole.
fn whole_parts(label: &str, width: f32) -> String {
    let cuts = label.rmatch_indices(" · ").map(|(end, _)| &label[..end]);
    let whole = [label].into_iter().chain(cuts).find(|cut| text_width(cut, 10.5) <= width);
    whole.map_or_else(|| fitted(label, 10.5, width), Into::into)
}
