//! A run that happened elsewhere, as the events and node views that a simulated one would have.
//!
//! A recording has no clock, and no network: an envelope is in flight only in the step that sends
//! it. It does not say which writes reached a disk, so no check runs on it, and a slot counts as
//! chosen only once a node says so.

use std::rc::Rc;

use stopsign_core::Slot;

use crate::catalog::{Catalog, ConfigurationKey};
use crate::event::{Event, Fact};
use crate::node::NodeReport;
use crate::setup::Setup;

#[derive(Debug)]
pub struct Recording {
    pub setup: Rc<Setup>,
    /// Has all that the steps refer to.
    pub catalog: Catalog,
    /// The only one.
    pub configuration: ConfigurationKey,
    /// Before the first step.
    pub nodes: Vec<NodeReport>,
    pub steps: Vec<RecordedStep>,
}

#[derive(Debug)]
pub struct RecordedStep {
    pub event: Event,
    /// The event's node afterwards. Unless it restarted, only the slots that changed are listed.
    pub node: NodeReport,
}

impl Recording {
    /// Slot 0 and every slot that is written or applied, in order.
    pub(crate) fn slots(&self) -> Rc<[Slot]> {
        let facts = self.steps.iter().flat_map(|step| &step.event.facts);
        let slots = facts.filter_map(|fact| match fact {
            Fact::Wrote(_, record) => record.slot(),
            Fact::Applied { slot, .. } => Some(*slot),
            _ => None,
        });
        let mut slots: Vec<_> = slots.chain([0]).collect();
        slots.sort_unstable();
        slots.dedup();
        slots.into()
    }
}
