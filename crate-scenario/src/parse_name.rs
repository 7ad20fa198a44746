//! Reading `name N TEXT`.

use stopsign_world::limits::{MAX_NAME_CHARACTERS, MAX_NAMES};
use stopsign_world::names::Names;
use stopsign_world::notation::{QUOTES, is_blank};
use stopsign_world::text::harmless;

use crate::cursor::{Cursor, Parsed};

/// The node need not be one of the run's, which may have been cut short before it joins.
pub(crate) fn read_name(cursor: &mut Cursor, names: &mut Names) -> Parsed<()> {
    let id = cursor.id()?;
    if let Some(name) = names.given_to(id) {
        return cursor.blame(format!("{id} is already called `{name}`"), "keep one of the names");
    }
    if names.all().len() == MAX_NAMES {
        return cursor.blame("too many nodes have names", format!("the limit is {MAX_NAMES}"));
    }
    let name = text(cursor)?;
    let length = name.chars().count();
    if length == 0 {
        return cursor.blame("this name is empty", "write one, or remove the line");
    }
    if length > MAX_NAME_CHARACTERS {
        let message = format!("a name of {length} characters is too long");
        return cursor.blame(message, format!("the limit is {MAX_NAME_CHARACTERS}"));
    }
    if let Some(other) = Names::id_in(&name) {
        let help = "leave it out of the name; the cluster shows a node's id beside its name";
        return cursor.blame(format!("`{other}` in a name would pass for a node's id"), help);
    }
    if let Some((other, _)) = names.all().iter().find(|(_, taken)| *taken == name) {
        let help = "a reader could not tell them apart; add a number or a letter to each";
        return cursor.blame(format!("{other} is called `{name}` too"), help);
    }
    names.give(id, name);
    Ok(())
}

/// Text in quotes, or else the words up to a `#` that stands alone.
fn text(cursor: &mut Cursor) -> Parsed<String> {
    let is_comment = |rest: &str| rest.split(is_blank).next() == Some("#");
    let mut after = cursor.clone();
    if cursor.rest.starts_with(QUOTES.map(|(opening, _)| opening))
        && let Ok(quoted) = after.text("a name")
        && after.is_done()
    {
        *cursor = after;
        return Ok(harmless(quoted.trim_matches(is_blank)));
    }
    let (start, mut name) = (cursor.offset(), String::new());
    while !cursor.rest.is_empty() && !is_comment(cursor.rest) {
        name += if name.is_empty() { "" } else { " " };
        name += cursor.take(cursor.rest.find(is_blank).unwrap_or(cursor.rest.len()));
        cursor.last.start = start;
    }
    if name.is_empty() {
        return cursor.expected("a name", "write what to call the node");
    }
    Ok(harmless(&name))
}
