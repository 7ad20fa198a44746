//! What a viewer has picked out. It lights up in every view.

use std::fmt;
use std::str::FromStr;

use stopsign_core::{NodeId, Slot};

use crate::catalog::CallId;
use crate::envelope::EnvelopeId;
use crate::time::Step;
use crate::world::World;

/// Its text form, such as `slot-3-2`, goes into pictures and links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Node(NodeId),
    /// A cell of the true log, or of one machine's row.
    Slot(Slot, Option<NodeId>),
    Envelope(EnvelopeId),
    /// Both directions between two machines. [`Self::link`] puts the lower id first.
    Link(NodeId, NodeId),
    Call(CallId),
    Step(Step),
}

impl Selection {
    pub fn link(one: NodeId, other: NodeId) -> Self {
        Self::Link(one.min(other), one.max(other))
    }

    /// Whether the thing is there at the world's step.
    pub fn exists_in(self, world: &World) -> bool {
        match self {
            Self::Node(id) | Self::Slot(_, Some(id)) => world.machine(id).is_some(),
            Self::Slot(..) => true,
            Self::Envelope(id) => world.network().find(id).is_some(),
            Self::Link(one, other) => world.machine(one).and(world.machine(other)).is_some(),
            Self::Call(id) => (id.0 as usize) < world.catalog().calls().len(),
            Self::Step(step) => step <= world.steps(),
        }
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(id) => write!(f, "node-{}", id.0),
            Self::Slot(slot, None) => write!(f, "slot-{slot}"),
            Self::Slot(slot, Some(id)) => write!(f, "slot-{slot}-{}", id.0),
            Self::Envelope(id) => write!(f, "envelope-{}", id.0),
            Self::Link(one, other) => write!(f, "link-{}-{}", one.0, other.0),
            Self::Call(id) => write!(f, "call-{}", id.0),
            Self::Step(step) => write!(f, "step-{step}"),
        }
    }
}

impl FromStr for Selection {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        fn number<T: FromStr>(text: &str) -> Result<T, ()> {
            text.parse().map_err(drop)
        }
        let slot = |text| {
            number(text).and_then(|slot: u32| if slot > 0 { Ok(slot.into()) } else { Err(()) })
        };
        Ok(match *text.split('-').collect::<Vec<_>>() {
            ["node", id] => Self::Node(NodeId(number(id)?)),
            ["slot", which] => Self::Slot(slot(which)?, None),
            ["slot", which, id] => Self::Slot(slot(which)?, Some(NodeId(number(id)?))),
            ["envelope", id] => Self::Envelope(EnvelopeId(number(id)?)),
            ["link", one, other] => match (number(one)?, number(other)?) {
                (one, other) if one == other => return Err(()),
                (one, other) => Self::link(NodeId(one), NodeId(other)),
            },
            ["call", id] => Self::Call(CallId(number(id)?)),
            ["step", step] => Self::Step(number(step)?),
            _ => return Err(()),
        })
    }
}
