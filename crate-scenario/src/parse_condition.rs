//! Reading the statements that set a condition.

use stopsign_world::condition::{Condition, Links, Share};
use stopsign_world::limits::TICK;
use stopsign_world::time::{Millis, Span};

use crate::cursor::{Cursor, Parsed};

/// Reads what follows `keyword`.
pub(crate) fn condition(keyword: &str, cursor: &mut Cursor) -> Parsed<Condition> {
    Ok(match keyword {
        "latency" => {
            let range = cursor.time_range()?;
            Condition::Latency(links(cursor)?, range)
        }
        "loss" => {
            let share = share(cursor)?;
            Condition::Loss(links(cursor)?, share)
        }
        "disk" => Condition::Disk(cursor.id()?, cursor.time()?),
        "timeout" => Condition::Timeout(timeout(cursor)?),
        "clients" if cursor.keyword("`at` or `off`", &["at", "off"])? == "off" => {
            Condition::ClientsOff
        }
        "clients" => {
            let gateways = cursor.ids()?;
            cursor.require("every")?;
            match cursor.time()? {
                0 => return cursor.blame("the calls would never end", "write `1ms` or more"),
                every => Condition::Clients(gateways, every),
            }
        }
        _ => unreachable!("each condition has an arm"),
    })
}

pub(crate) fn timeout(cursor: &mut Cursor) -> Parsed<(Millis, Millis)> {
    let start = cursor.offset();
    let range = cursor.time_range()?;
    if range.0 < TICK {
        cursor.last.start = start;
        let help = format!("timers count ticks, so write `{}` or more", Span(TICK));
        return cursor.blame("this timeout is too short", help);
    }
    Ok(range)
}

fn links(cursor: &mut Cursor) -> Parsed<Links> {
    let mut links = Links::default();
    while let Some(end) = ["from", "to"].into_iter().find(|end| cursor.accept(end)) {
        let ids = if end == "from" { &mut links.from } else { &mut links.to };
        if !ids.is_empty() {
            return cursor.blame(format!("`{end}` is given twice"), "list all its nodes after one");
        }
        *ids = cursor.ids()?;
    }
    if let ([from], [to]) = (&links.from[..], &links.to[..])
        && from == to
    {
        return cursor.blame(format!("{from} has no link to itself"), "name two machines");
    }
    Ok(links)
}

fn share(cursor: &mut Cursor) -> Parsed<Share> {
    if cursor.accept("off") {
        return Ok(Share::NONE);
    }
    let number = cursor.peek_until(|next| !next.is_ascii_digit() && next != '.');
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = fraction.trim_end_matches('0');
    let hundredths = format!("{whole}{fraction:0<2}").parse().ok().map(Share);
    let is_well_formed =
        number.contains(|digit: char| digit.is_ascii_digit()) && fraction.len() <= 2;
    let mut after = cursor.clone();
    after.take(number.len());
    let has_unit = after.accept_symbol("%") || after.accept_symbol("％") || after.accept("percent");
    match hundredths.filter(|&share| is_well_formed && has_unit && share <= Share::ALL) {
        Some(share) => {
            *cursor = after;
            Ok(share)
        }
        None => {
            cursor.expected("a percentage", "write one from `0%` to `100%`, in steps of `0.01%`")
        }
    }
}
