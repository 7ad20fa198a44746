//! Sentences for what a machine does when it is asked to, or when its clock ticks.

use stopsign_core::Reaction;
use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::Entry;
use stopsign_world::envelope::{Envelope, Message, Payload};
use stopsign_world::event::{Cause, Fact, Refusal};
use stopsign_world::host::{STUCK_LEADER_PATIENCE, Standing};
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Span;

use super::teller::Teller;
use super::{alarm, strong};

impl Teller<'_> {
    pub fn refusal(&self, cause: &Cause, refusal: Refusal) -> String {
        let what = match *cause {
            Cause::Propose(entry) => self.name(entry),
            Cause::Reconfigure(_) => "the stop sign".into(),
            Cause::Campaign => "to campaign".into(),
            Cause::Handover { .. } => "to hand over".into(),
            Cause::Restart => "to start".into(),
            Cause::Trim => "to trim".into(),
            _ => "to go on".into(),
        };
        format!("{} refuses {what} with {}.", self.who, alarm(refusal.name()))
    }

    pub fn own_move(&self, cause: &Cause) -> String {
        let who = self.who;
        let proposed = self.find(|fact| {
            if let Fact::Proposed { slot, entry } = *fact { Some((slot, entry)) } else { None }
        });
        match (cause, proposed) {
            (&Cause::Call(id, moment), _) => {
                self.call_moment(id, moment, proposed.map(|(slot, _)| slot))
            }
            (_, Some((slot, Entry::Stop(next)))) => format!(
                "{who} proposes a {} in slot {slot}, naming {} for configuration {}. {who} is sealed now, and takes no more proposals.",
                strong("stop sign"),
                listed(self.world.catalog().configuration(next).voters()),
                next.id
            ),
            (_, Some((slot, entry))) if self.machine.applied() >= slot => {
                format!(
                    "{who} proposes {} in slot {slot}; its own vote is a quorum, so it applies it at once.",
                    self.name(entry)
                )
            }
            (_, Some((slot, entry))) => {
                format!(
                    "{who} proposes {} in slot {slot}: it votes for it and asks the others for their votes.",
                    self.name(entry)
                )
            }
            (Cause::Campaign, _) => format!("{who} {}", self.campaigning()),
            (Cause::StuckLeader, _) => {
                format!(
                    "{who}’s log has stood still for {}, so it {}",
                    Span(STUCK_LEADER_PATIENCE),
                    self.campaigning()
                )
            }
            (Cause::StatusTimer, _) if self.event.sent().next().is_none() => {
                format!("{who} has nobody to send its status to.")
            }
            (Cause::StatusTimer, _) => {
                format!("{who} sends its {} to {}.", strong("status"), self.receivers())
            }
            (Cause::Crash, _) => {
                format!("{who} {} and loses all that is not on its disk.", strong("crashes"))
            }
            (Cause::ArmCrash(plan), _) => format!(
                "{who} will crash in its next {}, {}.",
                if plan.in_handover { "handover" } else { "step that writes" },
                if plan.point == CrashPoint::BeforeSync {
                    "before the write is on disk"
                } else {
                    "before anything leaves"
                }
            ),
            (Cause::Wipe, _) => {
                format!("{who}’s disk is {}, and with it every promise and vote.", strong("wiped"))
            }
            (Cause::Restart, _) => match self.machine.state() {
                None => {
                    format!("{who} {} with an empty disk, and waits to join.", strong("restarts"))
                }
                Some(state) => format!(
                    "{who} {} from its disk, in configuration {}, with the log applied through slot {}.",
                    strong("restarts"),
                    state.configuration.id,
                    state.applied
                ),
            },
            (Cause::Trim, _) => {
                let slot = self.machine.node().map_or(0, |node| node.anchor().slot);
                format!(
                    "{who} saves a checkpoint and {} its journal through slot {slot}.",
                    strong("trims")
                )
            }
            _ => self.tick(),
        }
    }

    fn receivers(&self) -> String {
        let mut receivers: Vec<_> = self.event.sent().map(|envelope| envelope.to).collect();
        receivers.sort_unstable();
        receivers.dedup();
        listed(receivers)
    }

    fn campaigning(&self) -> String {
        let ballot = self.machine.node().map(|node| node.ballot()).unwrap_or_default();
        let next = match self.machine.standing() {
            Standing::Leader => "; its own promise is a quorum, so it leads",
            _ => ", asking the others to promise",
        };
        format!("{} with ballot {ballot}{next}.", strong("campaigns"))
    }

    fn tick(&self) -> String {
        let who = self.who;
        let slots = || listed(self.votes().iter().map(|(slot, _)| slot));
        match self.event.reaction {
            Reaction::Campaigned => format!("{who}’s timer runs out, so it {}", self.campaigning()),
            Reaction::BeganRevoking => {
                let chunk = self.find(|fact| match *fact {
                    Fact::Looped(Message::Prepare { first, last, .. }) => Some((first, last)),
                    _ => None,
                });
                let (first, last) = chunk.unwrap_or_default();
                let slots =
                    if first == last { "it".into() } else { format!("slots {first} to {last}") };
                format!(
                    "{who} has waited too long for slot {first}, and starts phase one to {} {slots}.",
                    strong("revoke")
                )
            }
            Reaction::Revoked => format!(
                "{who} {} the slots that it was waiting for{}.",
                strong("revokes"),
                self.recovery()
            ),
            Reaction::Elected => {
                format!("{who} finishes phase one and {}{}.", strong("leads"), self.recovery())
            }
            Reaction::Skipped => {
                let noun = if self.votes().len() == 1 { "slot" } else { "slots" };
                format!(
                    "{who} has nothing to propose, so it {} its {noun} {} with a no-op.",
                    strong("skips"),
                    slots()
                )
            }
            Reaction::Resubmitted => {
                format!("{who} {} what lost its slot, in slot {}.", strong("resubmits"), slots())
            }
            Reaction::Resent => {
                let is_repeat = |it: &&Envelope| {
                    matches!(
                        it.payload,
                        Payload::Core(Message::Accept { .. } | Message::Commit { .. })
                    )
                };
                let count = counted(self.event.sent().filter(is_repeat).count(), "message");
                format!("{who} {} {count} that its peers have not confirmed.", strong("resends"))
            }
            Reaction::Asked => format!(
                "{who} asks for the decisions from slot {} on.",
                self.machine.node().map_or(0, |it| it.prefix()) + 1
            ),
            Reaction::SentHeartbeats => {
                format!("{who} sends {} to keep the others from campaigning.", strong("heartbeats"))
            }
            _ if !self.votes().is_empty() => format!("{who} saves its vote in slot {}.", slots()),
            _ if !self.event.facts.is_empty() => {
                format!("{who}’s clock ticks, and it finishes what was waiting.")
            }
            _ => format!("{who}’s clock ticks."),
        }
    }
}
