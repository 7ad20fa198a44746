//! Turning a kind of fault into an action, by choosing its machines, envelopes and sizes.

use stopsign_core::NodeId;

use crate::action::{Action, CrashPlan, CrashPoint, Cut, Intervention, Reconfiguration};
use crate::cluster::Cluster;
use crate::configuration::Mode;
use crate::envelope::{Envelope, EnvelopeId, Kind, Pattern};
use crate::host::Machine;
use crate::limits::MAX_VOTERS;
use crate::random::Random;
use crate::time::Millis;

/// The kinds that a one-way cut may block. Stored runs fix this list: add no kind to it.
const BLOCKABLE_KINDS: [Kind; 13] = [
    Kind::Prepare,
    Kind::Promise,
    Kind::PromiseRange,
    Kind::Accept,
    Kind::Accepted,
    Kind::Commit,
    Kind::Learn,
    Kind::Nack,
    Kind::Heartbeat,
    Kind::Status,
    Kind::Checkpoint,
    Kind::Forward,
    Kind::Reply,
];

/// The modes that a stop sign may name. Stored runs fix this list too.
const MODES: [Mode; 2] = [Mode::Leader, Mode::Rotating];

/// A kind of trouble that one action makes, or undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Drop,
    Duplicate,
    Delay,
    OneWayCut,
    Partition,
    Heal,
    Crash,
    /// A crash within the machine's next step that writes.
    CrashInStep,
    Restart,
    Pause,
    Resume,
    Trim,
    Campaign,
    /// One machine's clock runs ahead.
    Tick,
    /// A handover by hand.
    Handover,
}

impl Fault {
    /// A guest's log is never trimmed, and it may have been promised links that keep their order.
    pub fn suits(self, cluster: &Cluster) -> bool {
        match self {
            Self::Trim => cluster.guest().is_none(),
            Self::Duplicate | Self::Delay => !cluster.guest_traffic().is_ordered,
            _ => true,
        }
    }
}

/// An action, which need not put an envelope into words for whoever carries it out at once.
pub(crate) enum Blow {
    Action(Action),
    OnEnvelope(Intervention, EnvelopeId),
}

impl Blow {
    pub(super) fn into_action(self, cluster: &Cluster) -> Option<Action> {
        match self {
            Self::Action(action) => Some(action),
            Self::OnEnvelope(how, id) => cluster.network().action_on(id, Some(how)),
        }
    }
}

/// Machines that a [`Chooser`] passes over.
#[derive(Clone, Copy)]
pub enum Avoid<'a> {
    Always(&'a [NodeId]),
    /// Seven times in eight.
    Mostly(&'a [NodeId]),
}

/// Makes the random choices in an action. Each gives `None` if nothing in the cluster fits.
pub struct Chooser<'a> {
    pub(super) cluster: &'a Cluster,
    pub(super) random: &'a mut Random,
    avoid: Avoid<'a>,
    pub(super) longest_delay: Millis,
}

impl<'a> Chooser<'a> {
    pub fn new(cluster: &'a Cluster, random: &'a mut Random, avoid: Avoid<'a>) -> Self {
        Self { cluster, random, avoid, longest_delay: 1000 }
    }

    pub fn fault(&mut self, fault: Fault) -> Option<Action> {
        self.aim(fault)?.into_action(self.cluster)
    }

    pub(super) fn aim(&mut self, fault: Fault) -> Option<Blow> {
        let is_up = |machine: &Machine| machine.is_up;
        let has_node = |machine: &Machine| machine.node().is_some();
        Some(Blow::Action(match fault {
            Fault::Drop => return self.intervention(Intervention::Drop),
            Fault::Duplicate => return self.intervention(Intervention::Duplicate),
            Fault::Delay => {
                let time = self.random.between(1, self.longest_delay);
                return self.intervention(Intervention::Delay(time));
            }
            Fault::OneWayCut => Action::Cut(self.one_way_cut()?),
            Fault::Partition => Action::Cut(self.partition()?),
            Fault::Heal => (!self.cluster.network().cuts().is_empty()).then_some(Action::Heal)?,
            Fault::Crash => Action::Crash(self.machine(is_up)?),
            Fault::CrashInStep => {
                let point = [CrashPoint::BeforeSync, CrashPoint::BeforeSend][self.random.below(2)];
                let plan = CrashPlan { point, in_handover: self.random.one_in(3) };
                Action::ArmCrash(self.machine(is_up)?, plan)
            }
            Fault::Restart => Action::Restart(self.machine(|machine| !machine.is_up)?),
            Fault::Pause => Action::Pause(self.machine(Machine::is_running)?),
            Fault::Resume => Action::Resume(self.machine(|machine| machine.is_paused)?),
            Fault::Trim => Action::Trim(self.machine(has_node)?),
            Fault::Campaign => Action::Campaign(self.machine(Machine::can_campaign)?),
            Fault::Tick => {
                let count = [1, 3, 10, 20][self.random.below(4)];
                Action::Tick { at: self.machine(has_node)?, count }
            }
            Fault::Handover => {
                let from = self.machine(is_up).filter(|_| self.random.one_in(2));
                Action::Handover { at: self.machine(is_up)?, from }
            }
        }))
    }

    pub fn machine(&mut self, fits: impl Fn(&Machine) -> bool + Copy) -> Option<NodeId> {
        let avoided = match self.avoid {
            Avoid::Mostly(_) if self.random.one_in(8) => &[],
            Avoid::Always(ids) | Avoid::Mostly(ids) => ids,
        };
        let machines = self.cluster.machines.iter();
        let candidates = machines.filter(|machine| fits(machine) && !avoided.contains(&machine.id));
        self.random.pick(candidates).map(|machine| machine.id)
    }

    /// A stop sign's voters and up to `most_learners`, from the machines that are not always avoided
    /// and up to `newcomers` new ones. `size` draws how many voters are wanted.
    pub fn members(
        &mut self,
        newcomers: usize,
        size: impl FnOnce(&mut Random) -> usize,
        most_learners: usize,
    ) -> Reconfiguration {
        let known = self.cluster.machines.iter().map(|machine| machine.id);
        let unused = (1..).map(NodeId).filter(|&id| known.clone().all(|known| known != id));
        let is_barred = |id: &NodeId| matches!(self.avoid, Avoid::Always(ids) if ids.contains(id));
        let mut voters: Vec<_> =
            known.clone().filter(|id| !is_barred(id)).chain(unused.take(newcomers)).collect();
        self.random.shuffle(&mut voters);
        let size = size(self.random).clamp(1, MAX_VOTERS).min(voters.len());
        let mut learners = voters.split_off(size);
        learners.truncate(if most_learners > 0 { self.random.below(most_learners + 1) } else { 0 });
        voters.sort_unstable();
        Reconfiguration { voters, learners, ..Reconfiguration::default() }
    }

    pub fn mode(&mut self) -> Mode {
        MODES[self.random.below(MODES.len())]
    }

    fn intervention(&mut self, intervention: Intervention) -> Option<Blow> {
        let network = self.cluster.network();
        let envelope = network.moving().get(self.random.below(network.moving().len()))?;
        Some(Blow::OnEnvelope(intervention, envelope.id))
    }

    /// Keeps one kind of envelope, or all from one sender, from reaching a machine.
    fn one_way_cut(&mut self) -> Option<Cut> {
        let to = self.machine(|_| true)?;
        let kind = BLOCKABLE_KINDS[self.random.below(BLOCKABLE_KINDS.len())];
        // Which kinds a guest is known to send depends on other runs, so one in flight stands in.
        let kind = match self.cluster.guest() {
            Some(_) => {
                self.random.pick(self.cluster.network().envelopes()).map_or(kind, Envelope::kind)
            }
            None => kind,
        };
        let by_kind = self.random.one_in(2);
        let sender = self.machine(|machine| machine.id != to);
        let (kind, from) = if by_kind { (Some(kind), None) } else { (None, Some(sender?)) };
        Some(Cut::Block(Pattern { kind, from, to: Some(to), ..Pattern::default() }))
    }

    fn partition(&mut self) -> Option<Cut> {
        let ids = self.cluster.machines.iter().map(|machine| machine.id);
        let (one, other): (Vec<_>, _) = ids.partition(|_| self.random.one_in(3));
        (!one.is_empty() && !other.is_empty()).then(|| Cut::Partition([one, other].into()))
    }
}
