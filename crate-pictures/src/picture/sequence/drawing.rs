//! Drawing the sequence view. Each row has at most one caption, so captions cannot collide.

use stopsign_world::selection::Selection;

use super::caption::Caption;
use super::row::{Label, LaneLook, LaneState, RowSymbol, SequenceRow};
use super::scene::{Arrow, SequenceScene};
use super::symbol::draw_symbol;
use crate::geometry::{Area, Point, Size, point};
use crate::lettering::Font;
use crate::shape::{Canvas, Key, Shape};

pub const SEQUENCE_ROW_HEIGHT: f32 = 28.0;
pub const SEQUENCE_HEAD_HEIGHT: f32 = 44.0;

const ROW: f32 = SEQUENCE_ROW_HEIGHT;
/// Between a symbol's centre and its caption.
const CLEARANCE: f32 = 13.0;
const FIGURES: Font = Font::mono(11.0);
const NOTE: Font = Font::plain(11.0);
const NAME: Font = Font::strong(13.0);

struct Diagram<'a> {
    scene: &'a SequenceScene,
    size: Size,
    /// The step stands above its time, not beside it.
    is_narrow: bool,
    step_width: f32,
    gutter: f32,
    first_lane: f32,
    lane_gap: f32,
}

pub fn draw_sequence(scene: &SequenceScene, size: Size) -> Shape {
    let description = match (scene.rows.first(), scene.rows.last()) {
        (Some(first), Some(last)) => {
            format!("Steps {} to {}: what each machine sent and did.", first.step, last.step)
        }
        _ => "No steps to show.".into(),
    };
    let mut canvas = Canvas::default();
    let diagram = Diagram::new(scene, size);
    for (index, row) in scene.rows.iter().enumerate() {
        let (area, key) = (diagram.row_area(index), Key::of("tint", Selection::Step(row.step)));
        if row.is_lit {
            canvas.keyed(key).rect("lit", area, 6.0);
        } else if row.is_current {
            canvas.keyed(key).rect("present", area, 6.0);
        }
    }
    for underway in scene.in_flight.iter().filter(|underway| underway.is_lit) {
        let key = Key::of("tint", Selection::Envelope(underway.arrow.envelope));
        canvas.keyed(key).rect("lit", diagram.row_area(underway.arrow.to_row), 6.0);
    }
    (0..scene.lanes.len()).for_each(|lane| diagram.draw_lane(&mut canvas, lane));
    for arrow in &scene.arrows {
        let row = scene.rows.get(arrow.to_row);
        let stands_out = row.is_some_and(|row| row.is_current || row.is_lit);
        diagram.draw_arrow(&mut canvas, arrow, if stands_out { "strong" } else { "" });
    }
    scene
        .in_flight
        .iter()
        .for_each(|underway| diagram.draw_arrow(&mut canvas, &underway.arrow, "underway"));
    scene
        .rows
        .iter()
        .enumerate()
        .for_each(|(index, row)| diagram.draw_row(&mut canvas, index, row));
    diagram.draw_in_flight(&mut canvas);
    diagram.draw_head(&mut canvas);
    canvas.finish(size, "sequence", description)
}

/// The start and bend of the part of a falling curve that is in the picture. LibreOffice would draw
/// the rest over whatever stands above.
fn below_the_top(from: Point, bend: Point, end: Point) -> (Point, Point) {
    if from.y >= 0.0 {
        return (from, bend);
    }
    let share = -from.y / (bend.y - from.y + (bend.y * bend.y - from.y * end.y).sqrt());
    let later_bend = bend.towards(end, share);
    (from.towards(bend, share).towards(later_bend, share), later_bend)
}

fn seconds(row: &SequenceRow) -> String {
    row.time.map(stopsign_world::time::clock).unwrap_or_default()
}

impl<'a> Diagram<'a> {
    fn new(scene: &'a SequenceScene, size: Size) -> Self {
        let is_narrow = size.width < 560.0;
        let last = scene.rows.last().cloned().unwrap_or_default();
        let step_width = FIGURES.width(&last.step.to_string()).max(27.0) + 8.0;
        let time_width = FIGURES.width(&seconds(&last));
        let gutter = if is_narrow {
            step_width.max(time_width + 4.0)
        } else {
            step_width + time_width + 16.0
        };
        let (room, lanes) = (size.width - gutter, scene.lanes.len().max(1) as f32);
        // The outer lanes keep room for captions, as far as the others can spare it.
        let spare = (room - 56.0 * (lanes - 1.0)) / 2.0;
        let margin = (room / lanes / 2.0).max(spare.min(room / 4.5).min(290.0)).max(11.0);
        let lane_gap = (room - 2.0 * margin) / (lanes - 1.0).max(1.0);
        Self { scene, size, is_narrow, step_width, gutter, first_lane: gutter + margin, lane_gap }
    }

    fn at(&self, lane: f32, row: f32) -> Point {
        point(self.first_lane + lane * self.lane_gap, SEQUENCE_HEAD_HEIGHT + (row + 0.5) * ROW)
    }

    fn row_area(&self, index: usize) -> Area {
        let centre = point(self.size.width / 2.0, self.at(0.0, index as f32).y);
        Area::new(centre, self.size.width, ROW - 2.0)
    }

    fn draw_head(&self, canvas: &mut Canvas) {
        let Size { width, .. } = self.size;
        let height = SEQUENCE_HEAD_HEIGHT;
        canvas.rect("backing", Area::new(point(width / 2.0, height / 2.0), width, height), 0.0);
        canvas.line("edge", point(0.0, height - 1.0), point(width, height - 1.0));
        if !self.is_narrow {
            canvas.write(NOTE, "dim end", point(self.step_width, 32.0), "step");
            if self.scene.rows.iter().any(|row| row.time.is_some()) {
                canvas.write(NOTE, "dim end", point(self.gutter - 6.0, 32.0), "time");
            }
        }
        let room = if self.scene.lanes.len() > 1 { self.lane_gap } else { width };
        // A pill is centred on its lane, between the neighbours' and within the picture.
        let room_at = |x: f32, lanes: f32| (lanes * room).min(2.0 * (width - x).min(x));
        let widest = self.scene.lanes.iter().map(|lane| NAME.width(&lane.name));
        // Where a name has to be cut even in a wide lane, its neighbours keep their pills.
        let is_crowded = widest.fold(0.0, f32::max).min(96.0) + 12.0 > room;
        for (index, lane) in self.scene.lanes.iter().enumerate() {
            let last = self.scene.rows.last().and_then(|row| row.states.get(index));
            let LaneState { look, hue } = *last.unwrap_or(&lane.state);
            let (x, name) = (self.at(index as f32, 0.0).x, &lane.name);
            let pick = (Selection::Node(lane.machine), &*format!("{name} {}", lane.note));
            canvas.keyed(Key::of("head", pick.0)).group(
                &format!("head {look} {}", hue.class()),
                Some(pick),
                |canvas| {
                    if is_crowded {
                        let at = point(x, if index % 2 == 0 { 14.0 } else { 30.0 });
                        let room = room_at(x, 2.0) - 2.0;
                        let font = Font::strong(10.0);
                        return canvas.write(font, "id middle", at, &font.fit(name, room));
                    }
                    let (room, name) = (room_at(x, 1.0), NAME.fit(name, room_at(x, 1.0) - 12.0));
                    let pill =
                        Area::new(point(x, 13.0), (NAME.width(&name) + 20.0).min(room - 4.0), 22.0);
                    canvas.rect("", pill, 11.0);
                    canvas.write(NAME, "id on-pill middle", pill.centre, &name);
                    if NOTE.width(&lane.note) + 4.0 < room {
                        canvas.write(NOTE, "dim middle", point(x, 33.0), &lane.note);
                    }
                },
            );
        }
    }

    /// One band for each stretch in which nothing about the machine changes.
    fn draw_lane(&self, canvas: &mut Canvas, lane: usize) {
        let (key, mut bands) =
            (Key::of("lane", Selection::Node(self.scene.lanes[lane].machine)), 0);
        let mut band = |state: LaneState, top: f32, bottom: f32| {
            let (top, bottom) = (self.at(lane as f32, top), self.at(lane as f32, bottom));
            let class = format!("lane {} {}", state.look, state.hue.class());
            if state.look != LaneLook::Absent {
                bands += 1;
                canvas.keyed(key.numbered(bands)).group(&class, None, |canvas| {
                    let width = if self.scene.lanes.len() > 1 { self.lane_gap * 0.6 } else { 14.0 };
                    let area =
                        Area::new(top.towards(bottom, 0.5), width.min(14.0), bottom.y - top.y);
                    canvas.rect("", area, 0.0);
                    canvas.line("", top, bottom);
                });
            }
        };
        let (mut state, mut since) = (self.scene.lanes[lane].state, -0.5);
        for (index, row) in self.scene.rows.iter().enumerate() {
            if let Some(&next) = row.states.get(lane).filter(|&&next| next != state) {
                band(state, since, index as f32);
                (state, since) = (next, index as f32);
            }
        }
        band(state, since, (self.size.height - SEQUENCE_HEAD_HEIGHT) / ROW - 0.5);
    }

    fn draw_arrow(&self, canvas: &mut Canvas, arrow: &Arrow, look: &str) {
        let from = self.at(arrow.from_lane as f32, arrow.from_row);
        let to = self.at(arrow.to_lane, arrow.to_row as f32);
        // Straight, an arrow that passes a lane can hit a symbol there and look like two.
        let passes_a_lane = (arrow.to_lane - arrow.from_lane as f32).abs() > 1.0;
        let sag = if passes_a_lane { ((to.y - from.y) * 0.42).min(ROW) } else { 0.0 };
        let bend = from.towards(to, 0.5) + point(0.0, sag);
        let direction = (to - bend).unit();
        let end = to - direction * if arrow.is_lost { 8.0 } else { 15.0 };
        let (from, bend) = below_the_top(from, bend, end);
        let lost = if arrow.is_lost { " lost" } else { "" };
        canvas.keyed(Key::of("arrow", Selection::Envelope(arrow.envelope)));
        canvas.group(&format!("arrow {look}{lost} {}", arrow.hue.class()), None, |canvas| {
            canvas.path("shaft", format_args!("M{from}Q{bend} {end}"));
            if arrow.is_lost {
                canvas.cross("cross", to, 4.0);
            } else {
                canvas.arrowhead("tip", to - direction * 8.0, direction);
            }
        });
    }

    fn draw_row(&self, canvas: &mut Canvas, index: usize, row: &SequenceRow) {
        let current = if row.is_current { " current" } else { "" };
        let lit = if row.is_lit { " cited" } else { "" };
        let class = format!("event{current}{lit} {}", row.hue.class());
        let pick = Selection::Step(row.step);
        canvas.keyed(Key::of("row", pick)).group(&class, Some((pick, &row.title)), |canvas| {
            let area = self.row_area(index);
            let y = area.centre.y;
            canvas.rect("hit", area, 6.0);
            let (step, time) = match self.is_narrow {
                true => (point(self.gutter - 2.0, y - 6.0), point(self.gutter - 2.0, y + 6.0)),
                false => (point(self.step_width, y), point(self.gutter - 6.0, y)),
            };
            let is_new_time = index == 0 || self.scene.rows[index - 1].time != row.time;
            canvas.write(FIGURES, "step end", step, &row.step.to_string());
            canvas.write(
                FIGURES,
                if is_new_time { "time end" } else { "time same end" },
                time,
                &seconds(row),
            );
            let Some(lane) = row.lane else {
                return self.draw_banner(canvas, y, &row.label.to_string());
            };
            let at = self.at(lane, index as f32);
            let arrow = self.scene.arrows.iter().find(|arrow| arrow.to_row == index);
            let state =
                row.states.get(lane as usize).filter(|_| row.symbol != RowSymbol::Intervened);
            let hue = state.map_or(row.hue, |state| state.hue);
            canvas.group(hue.class(), None, |canvas| draw_symbol(canvas, row.symbol, at));
            self.draw_caption(canvas, at, arrow, &row.label, [&row.note, &row.alarm]);
        });
    }

    fn draw_banner(&self, canvas: &mut Canvas, y: f32, text: &str) {
        let (left, right) = (self.gutter + 4.0, self.size.width - 4.0);
        let text = NOTE.fit(text, right - left - 16.0);
        let centre = point(left.midpoint(right), y);
        canvas.line("across", point(left, y), point(right, y));
        canvas.rect("plate", Area::new(centre, NOTE.width(&text) + 12.0, 18.0), 9.0);
        canvas.write(NOTE, "dim middle", centre, &text);
    }

    fn draw_in_flight(&self, canvas: &mut Canvas) {
        for underway in &self.scene.in_flight {
            let arrow = &underway.arrow;
            let at = self.at(arrow.to_lane, arrow.to_row as f32);
            if at.y + ROW / 2.0 > self.size.height {
                break;
            }
            let note = if underway.is_held { "held" } else { "in flight" };
            let pick =
                (Selection::Envelope(arrow.envelope), &*format!("{}, {note}", underway.label));
            let lit = if underway.is_lit { " cited" } else { "" };
            canvas.keyed(Key::of("underway", pick.0));
            canvas.group(
                &format!("event underway{lit} {}", arrow.hue.class()),
                Some(pick),
                |canvas| {
                    canvas.rect("hit", self.row_area(arrow.to_row), 6.0);
                    canvas.circle("ring", at, 4.0);
                    self.draw_caption(canvas, at, Some(arrow), &underway.label, [note, ""]);
                },
            );
        }
    }

    /// Beyond the tip of the arrow, or with none towards the nearer edge, where fewest lines run. If
    /// it does not fit there, wherever there is more room.
    fn draw_caption(
        &self,
        canvas: &mut Canvas,
        at: Point,
        arrow: Option<&Arrow>,
        label: &Label,
        [note, alarm]: [&str; 2],
    ) {
        let (left_edge, right_edge) = (self.gutter + 2.0, self.size.width - 2.0);
        let room = |right| if right { right_edge - at.x } else { at.x - left_edge } - CLEARANCE;
        let is_right_half = at.x > left_edge.midpoint(right_edge);
        let onward = arrow.map_or(is_right_half, |arrow| arrow.to_lane > arrow.from_lane as f32);
        let whole = Caption::whole(label, note, alarm).width();
        let on_right = if whole <= room(onward) { onward } else { room(true) > room(false) };
        // On the sender's side it must leave the arrowhead clear.
        let shift = if arrow.is_some() && on_right != onward { 6.0 } else { 0.0 };
        let caption =
            Caption::within(label, note, alarm, room(on_right) - shift, right_edge - left_edge);
        let (width, away) = (caption.width(), CLEARANCE + shift);
        let left = if on_right { at.x + away } else { at.x - away - width };
        let start = point(left.min(right_edge - width).max(left_edge), at.y);
        caption.draw(canvas, start);
    }
}
