//! Drawing the slot grid.

use std::ops::RangeInclusive;

use stopsign_core::Slot;
use stopsign_world::selection::Selection;

use super::{Band, Cell, CellLook, Install, Row, RowOf, SlotsScene};
use crate::geometry::{Area, Size, Within, point};
use crate::lettering::{fitted, text_width};
use crate::shape::{Canvas, Form, Key, Shape};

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
pub fn draw_slots(scene: &SlotsScene, layout: SlotsLayout, height: f32) -> Shape {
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
    let mut canvas = Canvas::default();
    canvas.nest("", Form::Hatch, |canvas| canvas.path("hatch", format_args!("M3 0v7")));
    let grid = Grid { scene, layout, row_height };
    grid.draw_head(&mut canvas, size);
    let truths = scene.rows.iter().filter(|row| row.machine().is_none()).count();
    let divide = HEAD + truths as f32 * row_height + DIVIDE / 2.0;
    canvas.line("rule", point(0.0, divide), point(layout.width, divide));
    let middle = |index: usize| {
        HEAD + (index as f32 + 0.5) * row_height + if index < truths { 0.0 } else { DIVIDE }
    };
    for (index, row) in scene.rows.iter().enumerate() {
        grid.draw_row(&mut canvas, row, middle(index));
    }
    for band in
        scene.bands.iter().filter(|band| band.is_sealed && scene.slots.contains(band.slots.end()))
    {
        let x = grid.left_of(band.slots.end() + 1) - 1.0;
        canvas.keyed(column_key("seal", *band.slots.end())).line(
            "seal",
            point(x, 0.0),
            point(x, size.height),
        );
    }
    for (index, row) in
        scene.rows.iter().enumerate().filter(|(_, row)| scene.slots.contains(&row.checkpoint))
    {
        let centre = point(grid.left_of(row.checkpoint + 1) - 1.0, middle(index));
        let title = format!("{}’s checkpoint on disk is at slot {}", name(row), row.checkpoint);
        canvas.keyed(row_key("checkpoint", row)).group(
            "checkpoint",
            Some((Selection::Slot(row.checkpoint, row.machine()), &title)),
            |canvas| canvas.diamond("", centre),
        );
    }
    canvas.finish(size, "slots", description)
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

    fn draw_head(&self, canvas: &mut Canvas, size: Size) {
        for Band { slots, parts, hue, .. } in &self.scene.bands {
            let area = self.area(slots, 11.0, 22.0);
            canvas.keyed(column_key("band", *slots.start())).group(
                &format!("band {}", hue.class()),
                None,
                |canvas| {
                    canvas.rect("tint", area, 6.0);
                    canvas.text(
                        "",
                        area.centre - point(area.size.width / 2.0 - 9.0, 0.0),
                        &whole_parts(parts, area.size.width - 12.0),
                    );
                },
            );
        }
        for (slot, owner) in self.scene.slots.clone().zip(&self.scene.owners) {
            if matches!(self.scene.selection, Some(Selection::Slot(picked, _)) if picked == slot) {
                let column =
                    self.area(&(slot..=slot), size.height / 2.0 + 12.0, size.height - 24.0);
                canvas.part("lit column").rect(
                    "lit",
                    Area::new(column.centre, self.layout.column_width, column.size.height),
                    6.0,
                );
            }
            let label = owner.map_or(slot.to_string(), |owner| format!("{slot} · {owner}"));
            canvas.keyed(column_key("column", slot)).text(
                "note middle",
                self.area(&(slot..=slot), 35.0, 0.0).centre,
                &label,
            );
        }
    }

    fn draw_row(&self, canvas: &mut Canvas, row: &Row, y: f32) {
        let height = self.row_height - (self.row_height / 7.0).floor();
        if row.machine().is_some_and(|id| self.scene.selection == Some(Selection::Node(id))) {
            canvas.part("lit row").rect(
                "lit",
                Area::new(point(self.layout.width / 2.0, y), self.layout.width, self.row_height),
                6.0,
            );
        }
        let name = name(row);
        canvas.keyed(row_key("name", row)).group(
            "name",
            row.machine().map(|id| (Selection::Node(id), row.note)),
            |canvas| {
                canvas.text("heading", point(2.0, y), &name);
                if self.layout.names_width > 100.0 {
                    canvas.text("note", point(10.0 + 8.0 * name.len().max(3) as f32, y), row.note);
                }
            },
        );
        canvas.keyed(row_key("row", row)).group(
            if row.is_faded { "row faded" } else { "row" },
            None,
            |canvas| {
                for install in &row.installs {
                    self.draw_install(canvas, row, install, self.area(&install.slots, y, height));
                }
                for (slot, cell) in self.scene.slots.clone().zip(&row.cells) {
                    if !row.installs.iter().any(|install| install.slots.contains(&slot)) {
                        self.draw_cell(
                            canvas,
                            row,
                            slot,
                            cell.as_ref(),
                            self.area(&(slot..=slot), y, height),
                        );
                    }
                }
            },
        );
    }

    fn draw_install(&self, canvas: &mut Canvas, row: &Row, install: &Install, area: Area) {
        let Install { slots, from, hue } = install;
        let pick = Selection::Slot(*slots.end().min(self.scene.slots.end()), row.machine());
        let [long, short] = match from {
            Some(from) => [format!("checkpoint from {from}"), format!("from {from}")],
            None => ["state image", "state image"].map(String::from),
        };
        let words = if text_width(&long, 11.0) <= area.size.width { &long } else { &short };
        canvas.keyed(Key::of("install", Selection::Slot(*slots.start(), row.machine())));
        canvas.group(&format!("band {}", hue.class()), Some((pick, &long)), |canvas| {
            canvas.rect("tint", area, 6.0);
            canvas.text("middle", area.centre, &fitted(words, 11.0, area.size.width));
        });
    }

    fn draw_cell(
        &self,
        canvas: &mut Canvas,
        row: &Row,
        slot: Slot,
        cell: Option<&Cell>,
        area: Area,
    ) {
        let pick = Selection::Slot(slot, row.machine());
        let selected = if self.scene.selection == Some(pick) { " selected" } else { "" };
        canvas.keyed(Key::of("cell", pick));
        let Some(cell) = cell else {
            let title = format!("{}, slot {slot}: nothing", name(row));
            return canvas.group(
                &format!("cell vacant{selected}"),
                Some((pick, &title)),
                |canvas| canvas.rect("box", area, 6.0),
            );
        };
        let (sign, wrong) = (
            if cell.is_stop_sign { " sign" } else { "" },
            if cell.is_wrong { " wrong" } else { "" },
        );
        let class = format!("cell {} {}{sign}{wrong}{selected}", cell.look, cell.hue.class());
        let title = format!("{}, slot {slot}: {}, {}", name(row), cell.full_label, cell.look);
        canvas.group(&class, Some((pick, &title)), |canvas| {
            canvas.rect("box", area, 6.0);
            let radius = (area.size.height * 0.36).min(11.0);
            let inset = if cell.is_stop_sign { radius + 2.0 } else { 0.0 };
            if cell.is_stop_sign {
                let decided = matches!(cell.look, CellLook::Chosen | CellLook::Applied);
                let centre = area.centre - point(area.size.width / 2.0 - radius - 7.0, 0.0);
                canvas.part("stop sign").octagon(
                    if decided { "stop decided" } else { "stop pending" },
                    centre,
                    radius,
                );
            }
            let badge = if cell.quorums.is_empty() { 0.0 } else { 9.0 };
            let label = fitted(&cell.label, 12.0, area.size.width - 2.0 * (inset + badge) - 3.0);
            canvas.text("mono middle", area.centre + point(inset - badge, 0.0), &label);
            if !cell.quorums.is_empty() {
                let corner =
                    area.centre + point(area.size.width / 2.0 - 9.0, 7.0 - area.size.height / 2.0);
                canvas.rect("alarm-fill", Area::new(corner, 20.0, 14.0), 7.0);
                canvas.text("badge middle", corner, cell.quorums);
            }
        });
    }
}

fn name(row: &Row) -> String {
    match row.of {
        RowOf::Log => "The log".into(),
        RowOf::Conflict => "Conflict".into(),
        RowOf::Abandoned => "Abandoned".into(),
        RowOf::Machine(id) => id.to_string(),
    }
}

fn row_key(role: &'static str, row: &Row) -> Key {
    match row.of {
        RowOf::Log => Key::part(role),
        RowOf::Conflict => Key::part(role).numbered(1),
        RowOf::Abandoned => Key::part(role).numbered(2),
        RowOf::Machine(id) => Key::of(role, Selection::Node(id)),
    }
}

fn column_key(role: &'static str, slot: Slot) -> Key {
    Key::of(role, Selection::Slot(slot, None))
}

/// As many of the parts of a band's label as fit whole.
fn whole_parts(parts: &[String], width: f32) -> String {
    let mut cuts = (1..=parts.len()).rev().map(|count| parts[..count].join(" · "));
    let whole = cuts.find(|cut| text_width(cut, 10.5) <= width);
    whole.unwrap_or_else(|| fitted(&parts.join(" · "), 10.5, width))
}
