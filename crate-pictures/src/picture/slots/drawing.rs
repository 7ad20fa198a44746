//! Drawing the slot grid.

use std::ops::RangeInclusive;

use stopsign_core::Slot;
use stopsign_world::selection::Selection;

use super::cell::draw_contents;
use super::layout::{DIVIDE, HEAD, LEAST_SLOT_ROW_HEIGHT, ROW_NAME, SlotsLayout};
use super::scene::{Band, Cell, Install, Row, RowOf, SlotsScene};
use crate::geometry::{Area, Size, Within, point};
use crate::lettering::Font;
use crate::shape::{Canvas, Form, Key, Shape};

const GAP: f32 = 6.0;
const MOST_ROW_HEIGHT: f32 = 36.0;
const BAND_HEIGHT: f32 = 19.0;
const NOTE: Font = Font::plain(11.0);
const BAND: Font = Font::strong(11.0);

struct Grid<'a> {
    scene: &'a SlotsScene,
    layout: SlotsLayout,
    row_height: f32,
}

/// Rows share `height` as far as they stay legible, so that a new machine moves nothing else.
pub fn draw_slots(scene: &SlotsScene, layout: SlotsLayout, height: f32) -> Shape {
    let rows = scene.rows.len() as f32;
    let row_height = ((height - HEAD - DIVIDE - 2.0) / rows)
        .within(LEAST_SLOT_ROW_HEIGHT, MOST_ROW_HEIGHT)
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
        // After the last column, the picture's edge would cut it in half.
        let centre =
            point((grid.left_of(row.checkpoint + 1) - 1.0).min(size.width - 7.0), middle(index));
        let title = format!("{}’s checkpoint on disk is at slot {}", name(row), row.checkpoint);
        canvas.keyed(row_key("checkpoint", row)).group(
            "checkpoint",
            Some((Selection::Slot(row.checkpoint, row.machine()), &title)),
            |canvas| canvas.diamond("", centre),
        );
    }
    canvas.finish(size, "slots", description).named(&scene.names)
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
            let area = self.area(slots, BAND_HEIGHT / 2.0, BAND_HEIGHT);
            canvas.keyed(column_key("band", *slots.start())).group(
                &format!("band {}", hue.class()),
                None,
                |canvas| {
                    canvas.rect("tint", area, 5.0);
                    let start = area.centre - point(area.size.width / 2.0 - 7.0, 0.0);
                    canvas.write(
                        BAND,
                        "tinted",
                        start,
                        &whole_parts(parts, area.size.width - 11.0),
                    );
                },
            );
        }
        canvas.part("title").write(Font::strong(13.0), "", point(1.0, BAND_HEIGHT / 2.0), "Slots");
        let numbers_y = BAND_HEIGHT.midpoint(HEAD) + 1.0;
        if let hidden @ 1.. = self.scene.hidden_rows {
            canvas.part("hidden").write(
                NOTE,
                "dim",
                point(1.0, numbers_y),
                &format!("{hidden} more ↕"),
            );
        }
        for (slot, owner) in self.scene.slots.clone().zip(&self.scene.owners) {
            if matches!(self.scene.selection, Some(Selection::Slot(picked, _)) if picked == slot) {
                let column = self.area(
                    &(slot..=slot),
                    size.height.midpoint(BAND_HEIGHT + 2.0),
                    size.height - BAND_HEIGHT - 2.0,
                );
                canvas.part("lit column").rect(
                    "lit",
                    Area::new(column.centre, self.layout.column_width, column.size.height),
                    6.0,
                );
            }
            let area = self.area(&(slot..=slot), numbers_y, 0.0);
            let owned = owner.map(|owner| format!("{slot} · {}", self.scene.names.of(owner)));
            let owned = owned.filter(|label| NOTE.width(label) <= area.size.width);
            let label = owned.unwrap_or_else(|| NOTE.fit(&slot.to_string(), area.size.width));
            canvas.keyed(column_key("column", slot)).write(NOTE, "dim middle", area.centre, &label);
        }
    }

    fn draw_row(&self, canvas: &mut Canvas, row: &Row, y: f32) {
        let height = self.row_height - (self.row_height / 7.0).floor().max(3.0);
        if row.machine().is_some_and(|id| self.scene.selection == Some(Selection::Node(id))) {
            canvas.part("lit row").rect(
                "lit",
                Area::new(point(self.layout.width / 2.0, y), self.layout.width, self.row_height),
                6.0,
            );
        }
        let name = self.scene.names.put_in(name(row));
        canvas.keyed(row_key("name", row)).group(
            "name",
            row.machine().map(|id| (Selection::Node(id), &*row.note)),
            |canvas| {
                let (room, is_aside) = (
                    self.layout.names_width - 3.0,
                    matches!(row.of, RowOf::Conflict | RowOf::Abandoned),
                );
                let font = if is_aside { NOTE } else { ROW_NAME };
                // A long name takes smaller type before it is cut.
                let font = if font.width(&name) > room { NOTE } else { font };
                let name = font.fit(&name, self.layout.names_width - 2.0);
                canvas.write(font, "", point(1.0, y), &name);
                let x = font.width(&name).max(24.0) + 7.0;
                if !row.note.is_empty() && room > 90.0 && room - x > 30.0 {
                    canvas.write(NOTE, "dim", point(x, y), &NOTE.fit(&row.note, room - x));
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
        let wordings = match from.map(|id| self.scene.names.of(id)) {
            Some(from) => [format!("checkpoint from {from}"), format!("from {from}")],
            None => ["state image", "image"].map(String::from),
        };
        canvas.keyed(Key::of("install", Selection::Slot(*slots.start(), row.machine())));
        canvas.group(&format!("band {}", hue.class()), Some((pick, &wordings[0])), |canvas| {
            canvas.rect("tint", area, 5.0);
            canvas.write(
                BAND,
                "tinted middle",
                area.centre,
                &BAND.first_to_fit(&wordings, area.size.width - 10.0),
            );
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
        let selected = match self.scene.selection {
            Some(selection) if selection == pick => " on-lit selected",
            Some(Selection::Slot(lit, _)) if lit == slot => " on-lit",
            Some(Selection::Node(lit)) if Some(lit) == row.machine() => " on-lit",
            _ => "",
        };
        canvas.keyed(Key::of("cell", pick));
        let Some(cell) = cell else {
            let title = format!("{}, slot {slot}: nothing", name(row));
            return canvas.group(
                &format!("cell vacant{selected}"),
                Some((pick, &title)),
                |canvas| canvas.rect("box", area, 5.0),
            );
        };
        let (sign, wrong) = (
            if cell.is_stop_sign { " sign" } else { "" },
            if cell.is_wrong { " wrong" } else { "" },
        );
        let class = format!("cell {} {}{sign}{wrong}{selected}", cell.look, cell.hue.class());
        let ballot = cell.ballot.map(|ballot| format!(" in ballot {ballot}")).unwrap_or_default();
        let title =
            format!("{}, slot {slot}: {}{ballot}, {}", name(row), cell.full_label, cell.look);
        canvas.group(&class, Some((pick, &title)), |canvas| {
            canvas.rect("box", area, 5.0);
            draw_contents(canvas, cell, area);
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
    let whole = cuts.find(|cut| BAND.width(cut) <= width);
    whole.unwrap_or_else(|| BAND.fit(&parts.join(" · "), width))
}
