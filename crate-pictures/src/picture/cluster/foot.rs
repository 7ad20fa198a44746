//! The strip below the machines, with the quorums' tallies and whatever found no room above.

use super::lines::Line;
use super::scene::quorums::Quorum;
use crate::geometry::{Area, Size, point};
use crate::lettering::Font;
use crate::shape::{Canvas, Key};

const GAP: f32 = 6.0;

/// It has two lines where there is height to spare, but no width.
pub(super) fn foot_of(size: Size) -> Area {
    let height = if size.width < 700.0 && size.height >= 320.0 { 40.0 } else { 28.0 };
    Area::new(point(size.width / 2.0, size.height - height / 2.0), size.width, height)
}

/// How a tally is set.
#[derive(Clone, Copy)]
struct Setting {
    font_size: f32,
    /// Which wording of the claim.
    wording: usize,
    has_details: bool,
    is_stacked: bool,
}

impl Setting {
    fn inset(self) -> f32 {
        if self.font_size > 11.0 { 11.0 } else { 6.0 }
    }

    fn mark_width(self, quorum: &Quorum) -> f32 {
        quorum.mark.map_or(0.0, |_| self.font_size + 4.0)
    }

    fn claim_width(self, quorum: &Quorum) -> f32 {
        self.mark_width(quorum) + Font::strong(self.font_size).width(&quorum.claim[self.wording])
    }

    fn details_font(self) -> Font {
        Font::plain(self.font_size.min(12.0))
    }

    fn width(self, quorum: &Quorum) -> f32 {
        let (claim, details) =
            (self.claim_width(quorum), self.details_font().width(&quorum.details.join(" · ")));
        2.0 * self.inset()
            + match (self.has_details, self.is_stacked) {
                (false, _) => claim,
                (true, true) => claim.max(details),
                (true, false) => claim + 7.0 + details,
            }
    }
}

/// `unplaced` counts the envelopes that are not drawn.
pub(super) fn draw_foot(canvas: &mut Canvas, quorums: &[Quorum], foot: Area, unplaced: usize) {
    let (font, is_stacked) = (Font::plain(11.0), foot.size.height > 30.0);
    let mut width = foot.size.width - 4.0;
    if unplaced > 0 {
        let words = format!("+{unplaced} in flight");
        canvas.part("unplaced").write(
            font,
            "dim end",
            foot.centre + point(width / 2.0, 0.0),
            &words,
        );
        width -= font.width(&words) + GAP;
    }
    let total = |setting: Setting, quorums: &[Quorum]| {
        quorums.iter().map(|quorum| setting.width(quorum) + GAP).sum::<f32>() - GAP
    };
    let settings =
        [(13.0, 0, true), (11.0, 0, true), (11.0, 1, true), (11.0, 0, false), (11.0, 1, false)]
            .map(|(font_size, wording, has_details)| Setting {
                font_size,
                wording,
                has_details,
                is_stacked,
            });
    // The older quorum gives way only when nothing else helps.
    let mut choices = (0..quorums.len())
        .flat_map(|skipped| settings.map(|setting| (setting, &quorums[skipped..])));
    let Some((setting, quorums)) =
        choices.find(|&(setting, quorums)| total(setting, quorums) <= width)
    else {
        return;
    };
    let needed = total(setting, quorums);
    let mut left = ((foot.size.width - needed) / 2.0).min(2.0 + width - needed);
    for (index, quorum) in quorums.iter().enumerate() {
        let width = setting.width(quorum);
        let area =
            Area::new(point(left + width / 2.0, foot.centre.y), width, foot.size.height - 4.0);
        let class =
            format!("tally {}{}", quorum.colour, if quorum.is_complete { "" } else { " partial" });
        canvas
            .keyed(Key::part("tally").numbered(index as u16))
            .group(&class, None, |canvas| draw_tally(canvas, quorum, area, setting));
        left += width + GAP;
    }
}

fn draw_tally(canvas: &mut Canvas, quorum: &Quorum, area: Area, setting: Setting) {
    let lines = 1 + usize::from(setting.is_stacked && setting.has_details);
    let line = |index| Line::of(area, setting.inset(), 15.0, index, lines);
    canvas.rect("tint", area, if lines == 1 { 12.0 } else { 8.0 });
    let size = setting.font_size;
    quorum.mark.iter().for_each(|mark| {
        mark.draw(canvas.part("mark"), line(0).left + point(size / 2.0, 0.0), size * 0.48)
    });
    let start = line(0).left + point(setting.mark_width(quorum), 0.0);
    canvas.write(Font::strong(size), "", start, &quorum.claim[setting.wording]);
    if setting.has_details {
        let (class, at) = if lines == 1 { ("end", line(0).right()) } else { ("", line(1).left) };
        canvas.write(setting.details_font(), class, at, &quorum.details.join(" · "));
    }
}
