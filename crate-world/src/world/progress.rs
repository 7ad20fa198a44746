//! Whether the cluster can still take a write. This is checked apart from safety.

use std::rc::Rc;

use super::World;
use crate::action::Action;
use crate::catalog::{CallState, Request};
use crate::event::Fact;
use crate::setup::Setup;
use crate::time::Millis;

const PATIENCE_SECONDS: u32 = 30;
const SECOND: Millis = 1000;

impl World {
    /// In a copy of this world, with the faults as they stand and a fresh write at every running
    /// machine each second: whether one of those succeeds within 30 s.
    pub fn makes_progress(&self) -> bool {
        let mut copy = self.clone();
        while copy.follow_up() {}
        // A write that outlasts a short deadline has still succeeded.
        let deadline = self.setup().deadline.max(PATIENCE_SECONDS * SECOND);
        copy.env.setup = Rc::new(Setup { deadline, ..Setup::clone(self.setup()) });
        let older_calls = copy.catalog().calls().len() as u32;
        let succeeded = |world: &World| {
            world.event().facts.iter().any(|fact| match fact {
                Fact::CallEnded(id, CallState::Ok(_)) => id.0 >= older_calls,
                _ => false,
            })
        };
        for second in 0..PATIENCE_SECONDS {
            for machine in self.machines() {
                // No scenario can write a line break, so these clients are nobody's.
                let client = format!("\n{second} {}", machine.id).into();
                let (at, request) = (machine.id, Request::Add(1));
                let call = Action::Call { client, at, key: "\n".into(), request };
                let mut done = false;
                if copy.apply_watching(&call, |world| done |= succeeded(world)).is_ok() && done {
                    return true;
                }
            }
            let until = copy.now() + SECOND;
            while copy.follow_up() || copy.pass_time(until) {
                if succeeded(&copy) {
                    return true;
                }
            }
        }
        false
    }
}
