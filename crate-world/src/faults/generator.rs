//! The mix of faults, calls and stop signs that `chaos` makes.

use std::rc::Rc;

use stopsign_core::{NodeId, Quorums};

use super::chooser::{Avoid, Blow, Chooser, Fault};
use super::weights::Weights;
use crate::action::{Action, ChaosKind, ChaosMix};
use crate::catalog::{Client, Request};
use crate::cluster::Cluster;
use crate::host::{Machine, Standing};
use crate::limits::MAX_MACHINES;
use crate::random::Random;
use crate::time::Millis;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strike {
    Fault(Fault),
    Call,
    Reconfigure,
}

impl Strike {
    /// `None` for one that always stands ready to undo others.
    fn kind(self) -> Option<ChaosKind> {
        Some(match self {
            Self::Fault(Fault::Drop) => ChaosKind::Drop,
            Self::Fault(Fault::Duplicate) => ChaosKind::Duplicate,
            Self::Fault(Fault::Delay) => ChaosKind::Delay,
            Self::Fault(Fault::OneWayCut) => ChaosKind::Block,
            Self::Fault(Fault::Partition) => ChaosKind::Partition,
            Self::Fault(Fault::Crash | Fault::CrashInStep) => ChaosKind::Crash,
            Self::Fault(Fault::Pause | Fault::Resume) => ChaosKind::Pause,
            Self::Fault(Fault::Trim) => ChaosKind::Trim,
            Self::Fault(Fault::Campaign) => ChaosKind::Campaign,
            Self::Fault(_) => return None,
            Self::Call => ChaosKind::Call,
            Self::Reconfigure => ChaosKind::Reconfigure,
        })
    }
}

/// Whether a seed may leave a kind of strike out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comes {
    Always,
    InThreeRunsOfFour,
    Never,
}

impl Comes {
    /// How `kind` comes in `mix`, if this is how it comes in a plain `chaos`.
    fn in_mix(self, kind: ChaosKind, mix: ChaosMix) -> Self {
        match kind {
            _ if mix.without.contains(kind) => Self::Never,
            _ if mix.with.contains(kind) => Self::Always,
            _ if mix.with.is_empty() || kind == ChaosKind::Call => self,
            _ => Self::Never,
        }
    }
}

/// Each kind with its greatest weight. Stored runs fix these rows and their order. A row that is
/// left out without a draw, as a barred one is, changes none of them.
const STRIKES: [(Strike, u32, Comes); 15] = [
    (Strike::Fault(Fault::Drop), 40, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Duplicate), 20, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Delay), 40, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::OneWayCut), 6, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Partition), 3, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Heal), 6, Comes::Always),
    (Strike::Fault(Fault::Crash), 3, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::CrashInStep), 6, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Restart), 12, Comes::Always),
    (Strike::Fault(Fault::Trim), 6, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Campaign), 3, Comes::InThreeRunsOfFour),
    (Strike::Call, 80, Comes::Always),
    (Strike::Reconfigure, 5, Comes::InThreeRunsOfFour),
    (Strike::Fault(Fault::Pause), 6, Comes::Never),
    (Strike::Fault(Fault::Resume), 8, Comes::Never),
];

/// Draws the actions of one `chaos`, from the run's seed and the time at which it begins.
#[derive(Clone, Debug)]
pub struct FaultGenerator {
    random: Random,
    weights: Weights<{ STRIKES.len() }>,
    longest_pause: Millis,
    longest_delay: Millis,
    /// Each with its handle, once the catalog is known to have it.
    clients: Vec<(Rc<str>, Option<Client>)>,
    keys: [Rc<str>; 3],
    /// Machines that were down, paused or about to crash at the start. It neither restarts nor names them.
    spared: Vec<NodeId>,
    most_machines: usize,
    /// Whether stop signs may change the mode, the quorums and the learners.
    varies_protocol: bool,
}

impl FaultGenerator {
    /// That of a plain `chaos`.
    pub fn new(cluster: &Cluster) -> Self {
        Self::of_mix(cluster, ChaosMix::default())
    }

    pub(crate) fn of_mix(cluster: &Cluster, mix: ChaosMix) -> Self {
        let mut random = Random::new(cluster.setup().seed, ("chaos", cluster.now()));
        // Nobody would finish the handover, or the new voters might be cut off for good.
        let may_reconfigure =
            !cluster.setup().manual_handover && cluster.network().cuts().is_empty();
        let weights = Weights::draw(&STRIKES, &mut random, |&(strike, most, comes), random| {
            let comes = strike.kind().map_or(comes, |kind| comes.in_mix(kind, mix));
            let is_barred = comes == Comes::Never
                || strike == Strike::Reconfigure && !may_reconfigure
                || matches!(strike, Strike::Fault(fault) if !fault.suits(cluster));
            (!is_barred && (comes == Comes::Always || !random.one_in(4))).then_some(most)
        });
        let machines = cluster.machines.iter();
        let spared =
            machines.filter(|machine| !machine.is_running() || machine.crash_plan.is_some());
        Self {
            weights,
            longest_pause: 8 << random.below(4),
            longest_delay: 30 << random.below(7),
            clients: (1..=2 << random.below(4))
                .map(|number| (format!("bot{number}").into(), None))
                .collect(),
            keys: ["α", "β", "γ"].map(Rc::from),
            spared: spared.map(|machine| machine.id).collect(),
            most_machines: MAX_MACHINES.min(cluster.machines.len() + random.between(1, 4) as usize),
            varies_protocol: random.one_in(2) && cluster.guest().is_none(),
            random,
        }
    }

    /// How long to let time pass before the next strike.
    pub fn pause(&mut self) -> Millis {
        self.random.between(1, self.longest_pause)
    }

    /// An action of one event, or `None` if the kind that was drawn cannot be done now.
    pub fn strike(&mut self, cluster: &Cluster) -> Option<Action> {
        self.aim(cluster)?.into_action(cluster)
    }

    pub(crate) fn aim(&mut self, cluster: &Cluster) -> Option<Blow> {
        let &(strike, ..) = self.weights.pick(&STRIKES, &mut self.random);
        let mut choose = Chooser::new(cluster, &mut self.random, Avoid::Always(&self.spared));
        choose.longest_delay = self.longest_delay;
        match strike {
            Strike::Fault(fault) => choose.aim(fault),
            Strike::Call => call(&mut choose, &mut self.clients, &self.keys).map(Blow::Action),
            Strike::Reconfigure => {
                stop_sign(&mut choose, self.most_machines, self.varies_protocol).map(Blow::Action)
            }
        }
    }

    pub(crate) fn spares(&self, id: NodeId) -> bool {
        self.spared.contains(&id)
    }
}

fn call(
    choose: &mut Chooser<'_>,
    clients: &mut [(Rc<str>, Option<Client>)],
    keys: &[Rc<str>],
) -> Option<Action> {
    let random = &mut *choose.random;
    let (client, handle) = &mut clients[random.below(clients.len())];
    let catalog = choose.cluster.catalog();
    *handle = handle.or_else(|| catalog.find_client(client));
    if handle.is_some_and(|handle| catalog.is_waiting(handle)) {
        return None;
    }
    let request = match random.below(4) {
        0 => Request::Get,
        1 => Request::Put((random.below(100) * 10).to_string().into()),
        _ => Request::Add(random.between(1, 9).into()),
    };
    // A call at a joiner mostly just waits for its deadline.
    let anywhere = random.one_in(8);
    let at = choose.machine(|machine| anywhere || machine.state().is_some())?;
    Some(Action::Call {
        client: client.clone(),
        at,
        key: keys[choose.random.below(keys.len())].clone(),
        request,
    })
}

/// For one voter fewer, as many or one more. A guest is known to take only as many.
fn stop_sign(
    choose: &mut Chooser<'_>,
    most_machines: usize,
    varies_protocol: bool,
) -> Option<Action> {
    let is_voter =
        |machine: &Machine| matches!(machine.standing(), Standing::Leader | Standing::Voter);
    let leader = choose.machine(|machine| machine.standing() == Standing::Leader);
    let at = leader.or_else(|| choose.machine(is_voter))?;
    let (machines, catalog) = (&choose.cluster.machines, choose.cluster.catalog());
    let proposer = machines.iter().find(|machine| machine.id == at)?;
    let voters = catalog.configuration(proposer.state()?.configuration).voters().len();
    let has_guest = choose.cluster.guest().is_some();
    let mut next = choose.members(
        most_machines.saturating_sub(machines.len()),
        |random| if has_guest { voters } else { (voters + random.below(3)).saturating_sub(1) },
        if varies_protocol { 2 } else { 0 },
    );
    if has_guest && next.voters.len() != voters {
        return None;
    }
    if varies_protocol {
        next.mode = Some(choose.mode()).filter(|_| choose.random.one_in(2));
        let voters = next.voters.len() as u16;
        let write = choose.random.between(1, voters.into()) as u16;
        next.quorums =
            choose.random.one_in(3).then_some(Quorums { read: voters + 1 - write, write });
    }
    Some(Action::Reconfigure { at, next: Rc::new(next) })
}
