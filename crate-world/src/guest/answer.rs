//! What a guest answers, and how it is read and written.

use std::fmt;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;
use stopsign_core::{NodeId, Slot};

use super::json::{self, Fields, joined, quoted};
use crate::kind::Kind;
use crate::limits::MAX_GUEST_SLOT;

/// Slots count from 1 in each configuration, and a value of `None` is a no-op.
pub type SlotValues = Vec<(Slot, Option<Box<str>>)>;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Each key with its value as JSON, or with `None` if it is removed.
    pub save: Vec<(Box<str>, Option<Box<str>>)>,
    pub send: Vec<(NodeId, Rc<Body>)>,
    pub decided: SlotValues,
    pub refused: Option<Box<str>>,
    pub has_ordered_links: bool,
    /// `None` where it leaves the last one as it is.
    pub show: Option<Rc<Show>>,
    pub error: Option<Box<str>>,
}

/// What is in an envelope between guests, and the fields that label it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Body {
    pub json: Box<str>,
    pub kind: Kind,
    /// As the guest counts them.
    pub slot: Option<Slot>,
    pub value: Option<Box<str>>,
    pub ballot: Option<Box<str>>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Show {
    json: Box<str>,
    pub role: Option<Box<str>>,
    pub leader: Option<NodeId>,
    pub ballot: Option<Box<str>>,
    pub votes: SlotValues,
}

#[derive(Deserialize)]
struct WireAnswer<'a> {
    #[serde(borrow)]
    save: Option<Fields<'a>>,
    send: Option<Vec<WireSend<'a>>>,
    decided: Option<Vec<WireSlot>>,
    refused: Option<Box<str>>,
    links: Option<Box<str>>,
    show: Option<&'a RawValue>,
    error: Option<Box<str>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `to` and `body`")]
struct WireSend<'a> {
    to: u16,
    #[serde(borrow)]
    body: Fields<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `slot` and `value`")]
struct WireSlot {
    slot: Slot,
    value: Option<Box<str>>,
}

#[derive(Deserialize)]
struct WireShow<'a> {
    role: Option<Box<str>>,
    leader: Option<u16>,
    #[serde(borrow)]
    ballot: Option<&'a RawValue>,
    votes: Option<Vec<WireSlot>>,
}

impl Answer {
    /// `shown` is what the instance has shown so far. The error says what is wrong with the line.
    pub(super) fn read(line: &str, shown: &Show) -> Result<Self, String> {
        if !line.trim_start().starts_with('{') {
            return Err("it is not a JSON object".into());
        }
        let wire: WireAnswer<'_> = serde_json::from_str(line).map_err(|error| error.to_string())?;
        let save = wire.save.into_iter().flatten().map(|(key, value)| {
            let kept = (value.get() != "null").then(|| json::tidy(value)).transpose()?;
            Ok((key.into(), kept.map(Box::from)))
        });
        let send = wire.send.into_iter().flatten();
        let send = send.map(|sent| Ok((NodeId(sent.to), Rc::new(Body::read(&sent.body)?))));
        let show = wire.show.filter(|show| *show.get() != *shown.json).map(Show::read);
        let show = show.transpose().map_err(|why| format!("in `show`, {why}"))?;
        Ok(Self {
            save: save.collect::<Result<_, String>>()?,
            send: send.collect::<Result<_, String>>()?,
            decided: slot_values(wire.decided)?,
            refused: wire.refused,
            has_ordered_links: wire.links.as_deref() == Some("ordered"),
            show: show.map(Rc::new),
            error: wire.error,
        })
    }

    /// Whether it does nothing but draw.
    pub fn is_idle(&self) -> bool {
        self.save.is_empty()
            && self.send.is_empty()
            && self.decided.is_empty()
            && self.error.is_none()
    }
}

/// As one line of JSON that reads back the same.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_null = |json: Option<String>| json.unwrap_or_else(|| "null".into());
        let save = self.save.iter().map(|(key, value)| {
            format!("{}:{}", quoted(key), or_null(value.as_deref().map(String::from)))
        });
        let send =
            self.send.iter().map(|(to, body)| format!(r#"{{"to":{},"body":{}}}"#, to.0, body.json));
        let decided = self.decided.iter().map(|(slot, value)| {
            format!(r#"{{"slot":{slot},"value":{}}}"#, or_null(value.as_deref().map(quoted)))
        });
        let fields = [
            ("save", (!self.save.is_empty()).then(|| format!("{{{}}}", joined(save)))),
            ("send", (!self.send.is_empty()).then(|| format!("[{}]", joined(send)))),
            ("decided", (!self.decided.is_empty()).then(|| format!("[{}]", joined(decided)))),
            ("refused", self.refused.as_deref().map(quoted)),
            ("links", self.has_ordered_links.then(|| quoted("ordered"))),
            ("show", self.show.as_ref().map(|show| show.json.to_string())),
            ("error", self.error.as_deref().map(quoted)),
        ];
        let given = fields.into_iter().filter_map(|(name, json)| Some(quoted(name) + ":" + &json?));
        write!(f, "{{{}}}", joined(given))
    }
}

fn slot_values(wire: Option<Vec<WireSlot>>) -> Result<SlotValues, String> {
    let checked = |WireSlot { slot, value }| match slot {
        1..=MAX_GUEST_SLOT => Ok((slot, value)),
        _ => Err(format!("it has slot {slot}, and slots count from 1 to {MAX_GUEST_SLOT}")),
    };
    wire.into_iter().flatten().map(checked).collect()
}

/// `[3, 1]` is shown as `3.1`, like the core's ballots.
fn ballot_text(value: &RawValue) -> Result<Box<str>, String> {
    Ok(json::shown(value)?.trim_matches(['[', ']']).replace(',', ".").into())
}

/// Each field of an object, with its value as a reader is to see it.
fn listed_fields(json: &str) -> Vec<(String, String)> {
    let fields: Fields<'_> = serde_json::from_str(json).unwrap_or_default();
    let shown = |(name, value)| (name, json::shown(value).unwrap_or_default());
    fields.into_iter().map(shown).collect()
}

impl Body {
    /// The body is the guest's own business, so a label of another type is only left out.
    fn read(fields: &Fields<'_>) -> Result<Self, String> {
        let field = |name| fields.get(name).copied().filter(|value| value.get() != "null");
        let text = |name| serde_json::from_str::<Box<str>>(field(name)?.get()).ok();
        let slot = field("slot").and_then(|slot| slot.get().parse().ok());
        Ok(Self {
            json: json::tidy_fields(fields)?.into(),
            kind: Kind::named(text("type").as_deref().unwrap_or("message"))?,
            slot: slot.filter(|slot| (1..=MAX_GUEST_SLOT).contains(slot)),
            value: text("value"),
            ballot: field("ballot").map(ballot_text).transpose()?,
        })
    }

    pub fn fields(&self) -> Vec<(String, String)> {
        listed_fields(&self.json)
    }
}

impl Show {
    fn read(value: &RawValue) -> Result<Self, String> {
        if !value.get().starts_with('{') {
            return Err("an object is expected".into());
        }
        let wire: WireShow<'_> =
            serde_json::from_str(value.get()).map_err(|error| error.to_string())?;
        Ok(Self {
            json: value.get().into(),
            role: wire.role,
            leader: wire.leader.map(NodeId),
            ballot: wire.ballot.map(ballot_text).transpose()?,
            votes: slot_values(wire.votes)?,
        })
    }

    /// Those that only the inspector shows.
    pub fn other_fields(&self) -> Vec<(String, String)> {
        let mut fields = listed_fields(&self.json);
        fields.retain(|(name, _)| !["role", "leader", "ballot", "votes"].contains(&name.as_str()));
        fields
    }

    /// Whether a picture of the one would differ from the other's.
    pub(crate) fn is_drawn_unlike(&self, other: &Self) -> bool {
        (&self.role, self.leader, &self.ballot, &self.votes)
            != (&other.role, other.leader, &other.ballot, &other.votes)
    }
}
