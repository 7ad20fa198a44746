//! One sentence for each step.

use stopsign_core::{NodeId, Reaction, Seal, Slot};

use super::{
    Sentence, alarm, call_label, call_result, code, describe_violation, entry_label,
    envelope_label, strong,
};
use crate::action::{CrashPoint, Cut, Meddling};
use crate::catalog::{CallId, CallState, Entry};
use crate::envelope::{Envelope, Message, Payload};
use crate::event::{CallMoment, Cause, Event, Fact, Loss, Record, Refusal, Source};
use crate::host::{Effect, Machine, Standing};
use crate::setup::Mode;
use crate::text::{counted, listed};
use crate::time::Span;
use crate::world::World;

/// What the world's latest event did.
pub fn describe_event(world: &World) -> Sentence {
    let event = world.event();
    if let Some(violation) = world.observer().violations().iter().find(|it| it.step == event.step) {
        let story = describe_violation(violation, world).0;
        return Sentence(format!("{} is violated. {story}", alarm(violation.check())));
    }
    let machine = event.machine.and_then(|id| world.machine(id));
    Sentence(match machine {
        Some(machine) => Teller { world, event, machine, who: machine.id }.tell(),
        None => tell_surroundings(world),
    })
}

/// `the accept 5 · x from n1 to n2`.
fn the_envelope(envelope: &Envelope, world: &World) -> String {
    let label = strong(envelope_label(&envelope.payload, world.catalog()));
    format!("The {label} from {} to {}", envelope.from, envelope.to)
}

fn tell_surroundings(world: &World) -> String {
    let event = world.event();
    match &event.cause {
        Cause::Lost(envelope, Loss::Cut) => {
            format!("{} is lost: the link is cut.", the_envelope(envelope, world))
        }
        Cause::Lost(envelope, Loss::ReceiverDown) => {
            format!("{} is lost: {} is down.", the_envelope(envelope, world), envelope.to)
        }
        Cause::Meddled(meddling) => {
            let (subject, verb) = match (event.touched().next(), event.touched().count()) {
                (Some(envelope), 1) => (the_envelope(envelope, world), "is"),
                (None, _) => ("No envelope".into(), "is"),
                (_, count) => (format!("{count} envelopes"), "are"),
            };
            let fate = match meddling {
                Meddling::Drop => "dropped".into(),
                Meddling::Duplicate => "duplicated".into(),
                Meddling::Delay(time) => format!("delayed by {}", Span(*time)),
                Meddling::Hold { until_handover: true, .. } => {
                    "held until after the handover".into()
                }
                Meddling::Hold { .. } => "held back".into(),
                Meddling::Release => "released".into(),
            };
            format!("{subject} {verb} {fate}.")
        }
        Cause::Cut(Cut::Isolate(id)) => format!("{id} is cut off from all the others."),
        Cause::Cut(Cut::Partition(groups)) => {
            let groups: Vec<_> = groups.iter().map(listed).collect();
            format!(
                "The network splits: {} apart from {}.",
                groups[0],
                groups[1..].join(", and from ")
            )
        }
        Cause::Cut(Cut::Block(pattern)) => {
            let what = pattern.kind.map_or("envelope".into(), strong);
            let end =
                |word, id: Option<NodeId>| id.map(|id| format!(" {word} {id}")).unwrap_or_default();
            let slot = pattern.slot.map(|slot| format!(" for slot {slot}")).unwrap_or_default();
            let stamp = pattern.configuration.map(|id| format!(" of C{id}")).unwrap_or_default();
            let name = pattern
                .name
                .as_ref()
                .map(|name| format!(" named {}", code(name)))
                .unwrap_or_default();
            let ends = end("from", pattern.from) + &end("to", pattern.to);
            format!("From now on, every {what}{name}{stamp}{slot}{ends} is lost.")
        }
        Cause::Healed => "The network heals.".into(),
        Cause::Start => {
            let first =
                world.catalog().configuration(world.observer().log.epochs()[0].configuration);
            let verb = if first.voters().len() == 1 { "starts" } else { "start" };
            let how = match first.mode {
                Mode::Leader => "an empty log and no leader",
                Mode::Rotating => "an empty log, whose slots they own in turn",
            };
            format!("{} {verb} in configuration {} with {how}.", listed(first.voters()), first.id)
        }
        _ => "Time passes, and the timers count on.".into(),
    }
}

/// Tells an event on one machine.
pub(super) struct Teller<'a> {
    pub world: &'a World,
    pub event: &'a Event,
    pub machine: &'a Machine,
    pub who: NodeId,
}

impl Teller<'_> {
    fn tell(&self) -> String {
        let who = self.who;
        if let Some(point) =
            self.find(|fact| if let Fact::Crashed(point) = fact { *point } else { None })
        {
            return match point {
                CrashPoint::BeforeSync => format!(
                    "{who} crashes {}: what it was writing is lost, and nothing leaves.",
                    strong("before sync")
                ),
                CrashPoint::BeforeSend => format!(
                    "{who} crashes {}: its write is on disk, but nobody hears of it.",
                    strong("before send")
                ),
            };
        }
        let main = match (&self.event.cause, self.event.refusal) {
            (Cause::Arrived(envelope), _) => self.arrival(envelope),
            (Cause::Handover { .. }, _) if self.event.loaded().is_some() => self.entering(),
            (cause, Some(refusal)) => self.refusal(cause, refusal),
            (cause, None) => self.own_move(cause),
        };
        main + &self.call_news().map(|news| format!(" {news}")).unwrap_or_default()
    }

    pub fn find<T>(&self, pick: impl FnMut(&Fact) -> Option<T>) -> Option<T> {
        self.event.facts.iter().find_map(pick)
    }

    /// `x`, `a no-op`, `the stop sign`.
    pub fn name(&self, entry: Entry) -> String {
        match entry {
            Entry::Noop => "a no-op".into(),
            Entry::Stop(_) => format!("the {}", strong("stop sign")),
            _ => code(entry_label(entry, self.world.catalog())),
        }
    }

    pub fn call(&self, id: CallId) -> String {
        code(call_label(id, self.world.catalog()))
    }

    /// The votes that this step cast, saved or not.
    pub fn votes(&self) -> Vec<(Slot, Entry)> {
        let vote = |fact: &Fact| match *fact {
            Fact::Wrote(_, Record::Vote { slot, value, .. })
            | Fact::Buffered(Record::Vote { slot, value, .. }) => Some((slot, value)),
            _ => None,
        };
        self.event.facts.iter().filter_map(vote).collect()
    }

    /// ` and applies it`, or whatever else came of deciding `slot`.
    pub fn applying(&self, slot: Slot) -> String {
        let applied = self.event.facts.iter().filter_map(|fact| match *fact {
            Fact::Applied { slot, effect, .. } => Some((slot, effect)),
            _ => None,
        });
        match *applied.collect::<Vec<_>>() {
            [] if self.machine.memory.applied_stop.is_some_and(|(stop, _)| slot > stop) => {
                format!("; it lies above the seal, so it is {}", strong("abandoned"))
            }
            [] if slot > self.machine.applied() => {
                format!("; it cannot apply it before slot {}", self.machine.applied() + 1)
            }
            [] => String::new(),
            [(_, Effect::Repeated(_) | Effect::Outdated)] => ", and skips it as a duplicate".into(),
            [(only, _)] if only == slot => " and applies it".into(),
            [(only, _)] => format!(" and applies slot {only}"),
            [(first, _), .., (last, _)] => format!(" and applies slots {first} to {last}"),
        }
    }

    /// What a won phase one proposes again.
    pub fn recovery(&self) -> String {
        match *self.votes() {
            [] => String::new(),
            [(slot, Entry::Noop)] => format!(", filling slot {slot} with a no-op"),
            [(slot, entry)] => {
                format!(", and must propose {} again in slot {slot}", self.name(entry))
            }
            [(first, _), .., (last, _)] => {
                format!(", and proposes what it found for slots {first} to {last}")
            }
        }
    }

    pub fn entering(&self) -> String {
        let who = self.who;
        let Some((state, source)) = self.event.loaded() else { return String::new() };
        let (id, slot) = (state.configuration.id, state.applied);
        let role = if self.machine.standing() == Standing::Learner { " as a learner" } else { "" };
        match (source, self.machine.node()) {
            (Source::CaughtUp { from }, _) => {
                format!("{who} catches up to slot {slot} from {from}’s {}.", strong("checkpoint"))
            }
            (Source::Entered { from, .. }, None) => {
                format!(
                    "{who} learns from {from}’s checkpoint that C{id} goes on without it, and is {}.",
                    strong("removed")
                )
            }
            (Source::Entered { from, .. }, _) => format!(
                "{who} installs {from}’s {} at slot {slot} and enters configuration {id}{role}.",
                strong("checkpoint")
            ),
            (_, None) => format!(
                "{who} saves the handover to configuration {id}, which does not name it: it is {}.",
                strong("removed")
            ),
            _ => format!(
                "{who} {}: it saves a checkpoint at slot {slot} and starts configuration {id}{role} with an empty ledger.",
                strong("hands over")
            ),
        }
    }

    fn refusal(&self, cause: &Cause, refusal: Refusal) -> String {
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

    fn own_move(&self, cause: &Cause) -> String {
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
                format!("{who}’s log has stood still for 2 s, so it {}", self.campaigning())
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

    pub fn receivers(&self) -> String {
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

    fn call_moment(&self, id: CallId, moment: CallMoment, slot: Option<Slot>) -> String {
        let (who, call) = (self.who, self.call(id));
        let route =
            self.find(|fact| if let Fact::Offered(_, route) = *fact { Some(route) } else { None });
        let refusal = super::call_refusal(self.world.event());
        let deed = match (slot, refusal, route) {
            (Some(slot), ..) => format!("proposes it in slot {slot}"),
            (_, Some(refusal), _) => {
                format!("is refused by its own core with {}", alarm(refusal.name()))
            }
            (_, _, Some(route)) => format!("forwards it to {}", route.to),
            _ if !self.machine.is_up => "is down".into(),
            _ if self.world.catalog().call(id).state != CallState::Pending => {
                "answers from its own store".into()
            }
            _ => "waits for a route".into(),
        };
        match moment {
            CallMoment::Opened => format!("The call {call} opens at {who}, which {deed}."),
            CallMoment::RouteFound => format!("{who} now has a route for {call}, and {deed}."),
            CallMoment::Retry => format!("{who} tries {call} again, and {deed}."),
            CallMoment::Silence => {
                format!("{who} has heard nothing of {call} for 500 ms, and {deed}.")
            }
            CallMoment::GraceEnded => {
                format!(
                    "The grace is over: {who} {} of {call} and, under the same id, {deed}.",
                    strong("retires the route")
                )
            }
            CallMoment::Deadline => format!("The deadline passes at {who}."),
        }
    }

    fn call_news(&self) -> Option<String> {
        let catalog = self.world.catalog();
        let ended = self.find(|fact| match *fact {
            Fact::CallEnded(id, state @ CallState::Ok(_)) => {
                Some(format!("{} returns {}.", self.call(id), code(call_result(state, catalog))))
            }
            Fact::CallEnded(id, state) => {
                Some(format!("{} ends with {}.", self.call(id), alarm(call_result(state, catalog))))
            }
            _ => None,
        });
        let grace = || {
            self.find(|fact| match *fact {
                Fact::GraceStarted(id, route) => Some(format!(
                    "{} gets a {} of {} before it goes to {}.",
                    self.call(id),
                    strong("grace"),
                    Span(self.world.setup().grace),
                    route.to
                )),
                Fact::GraceCancelled(id) => {
                    Some(format!("The grace of {} is cancelled.", self.call(id)))
                }
                Fact::SealChanged(Seal::Open) => Some("Its pending seal clears.".into()),
                _ => None,
            })
        };
        ended.or_else(grace)
    }
}
