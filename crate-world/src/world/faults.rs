//! Seeded trouble. Each seed picks its own mix, and leaves some kinds of trouble out altogether, so
//! that the others get the long undisturbed stretches that rare situations need.

use std::rc::Rc;

use stopsign_core::{NodeId, Quorums};
use strum::{EnumCount, VariantArray};

use super::World;
use crate::action::{Action, CrashPlan, CrashPoint, Cut, Intervention, Reconfiguration};
use crate::catalog::Request;
use crate::configuration::Mode;
use crate::envelope::{Kind, Pattern};
use crate::host::{Machine, Standing};
use crate::limits::{MAX_MACHINES, MAX_VOTERS};
use crate::random::Random;
use crate::time::Millis;

#[derive(Clone, Copy, Debug, EnumCount, VariantArray)]
enum Trouble {
    Drop,
    Duplicate,
    Delay,
    OneWayCut,
    Partition,
    Heal,
    Crash,
    CrashInStep,
    Restart,
    Trim,
    Campaign,
    Call,
    Reconfigure,
}

impl Trouble {
    /// How often it comes at most, beside the others, and whether a seed may leave it out.
    fn profile(self) -> (u32, bool) {
        match self {
            Self::Drop | Self::Delay => (40, true),
            Self::Duplicate => (20, true),
            Self::OneWayCut | Self::Trim | Self::CrashInStep => (6, true),
            Self::Partition | Self::Crash | Self::Campaign => (3, true),
            Self::Reconfigure => (5, true),
            Self::Heal => (6, false),
            Self::Restart => (12, false),
            Self::Call => (80, false),
        }
    }
}

/// Thinks up actions.
#[derive(Clone, Debug)]
pub struct FaultGenerator {
    random: Random,
    /// Running totals of the weights of [`Trouble`].
    thresholds: [u32; Trouble::COUNT],
    longest_pause: Millis,
    longest_delay: Millis,
    clients: Rc<[Rc<str>]>,
    keys: [Rc<str>; 3],
    /// Machines that were down or doomed before it came; it neither restarts nor names them.
    spared: Vec<NodeId>,
    most_machines: usize,
    varies_protocol: bool,
}

impl FaultGenerator {
    pub fn new(world: &World) -> Self {
        let mut random = Random::new(world.setup().seed, ("chaos", world.now()));
        // Nobody would finish the handover, or the new voters might be cut off for good.
        let may_reconfigure = !world.setup().manual_handover && world.network().cuts().is_empty();
        let mut total = 0;
        let thresholds = std::array::from_fn(|index| {
            let trouble = Trouble::VARIANTS[index];
            let (most, optional) = trouble.profile();
            let barred = matches!(trouble, Trouble::Reconfigure) && !may_reconfigure;
            if !(barred || (optional && random.one_in(4))) {
                total += random.between(most.div_ceil(4), most);
            }
            total
        });
        let spared = world.machines().filter(|it| !it.is_up || it.crash_plan.is_some());
        Self {
            thresholds,
            longest_pause: 8 << random.below(4),
            longest_delay: 30 << random.below(7),
            clients: (1..=2 << random.below(4))
                .map(|number| format!("bot{number}").into())
                .collect(),
            keys: ["α", "β", "γ"].map(Rc::from),
            spared: spared.map(|machine| machine.id).collect(),
            most_machines: MAX_MACHINES.min(world.machines.len() + random.between(1, 4) as usize),
            varies_protocol: random.one_in(2),
            random,
        }
    }

    /// How long to let time pass before the next strike.
    pub fn pause(&mut self) -> Millis {
        self.random.between(1, self.longest_pause)
    }

    /// An action of one event, or `None` if what it thought of cannot be done now.
    pub fn strike(&mut self, world: &World) -> Option<Action> {
        let trouble = Trouble::VARIANTS[self.random.weighted(&self.thresholds)];
        let is_voter = |it: &Machine| matches!(it.standing(), Standing::Leader | Standing::Voter);
        Some(match trouble {
            Trouble::Drop => self.intervene(world, Intervention::Drop)?,
            Trouble::Duplicate => self.intervene(world, Intervention::Duplicate)?,
            Trouble::Delay => {
                let time = self.random.between(1, self.longest_delay);
                self.intervene(world, Intervention::Delay(time))?
            }
            Trouble::OneWayCut => {
                let to = self.pick(world, |_| true)?;
                let kind = self
                    .random
                    .pick(Kind::VARIANTS.iter().copied())
                    .filter(|_| self.random.one_in(2));
                let from = self.pick(world, |it| it.id != to).filter(|_| kind.is_none());
                kind.map(drop).or(from.map(drop))?;
                Action::Cut(Cut::Block(Pattern { kind, from, to: Some(to), ..Pattern::default() }))
            }
            Trouble::Partition => {
                let ids = world.machines().map(|machine| machine.id);
                let (one, other): (Vec<_>, _) = ids.partition(|_| self.random.one_in(3));
                (!one.is_empty() && !other.is_empty())
                    .then(|| Action::Cut(Cut::Partition([one, other].into())))?
            }
            Trouble::Heal => (!world.network().cuts().is_empty()).then_some(Action::Heal)?,
            Trouble::Crash => Action::Crash(self.pick(world, |it| it.is_up)?),
            Trouble::CrashInStep => {
                let point = if self.random.one_in(2) {
                    CrashPoint::BeforeSync
                } else {
                    CrashPoint::BeforeSend
                };
                let plan = CrashPlan { point, in_handover: self.random.one_in(3) };
                Action::ArmCrash(self.pick(world, |it| it.is_up)?, plan)
            }
            Trouble::Restart => Action::Restart(self.pick(world, |it| !it.is_up)?),
            Trouble::Trim => Action::Trim(self.pick(world, |it| it.node().is_some())?),
            Trouble::Campaign => Action::Campaign(self.pick(world, Machine::can_campaign)?),
            Trouble::Call => self.call(world)?,
            Trouble::Reconfigure => {
                let leader = self.pick(world, |it| it.standing() == Standing::Leader);
                let at = leader.or_else(|| self.pick(world, is_voter))?;
                Action::Reconfigure { at, next: Rc::new(self.next_configuration(world, at)?) }
            }
        })
    }

    pub(super) fn spares(&self, id: NodeId) -> bool {
        self.spared.contains(&id)
    }

    /// The next machine that it has left down.
    pub(super) fn next_casualty(&self, world: &World, after: Option<NodeId>) -> Option<NodeId> {
        let down = world.machines().filter(|it| !it.is_up && !self.spared.contains(&it.id));
        down.map(|machine| machine.id).filter(|&id| Some(id) > after).min()
    }

    fn pick(&mut self, world: &World, fits: impl Fn(&Machine) -> bool + Copy) -> Option<NodeId> {
        let candidates = world.machines().filter(|it| fits(it) && !self.spared.contains(&it.id));
        self.random.pick(candidates).map(|machine| machine.id)
    }

    fn intervene(&mut self, world: &World, intervention: Intervention) -> Option<Action> {
        let moving = world.network().moving();
        let envelope = moving.get(self.random.below(moving.len()))?;
        Some(Action::Intervene(intervention, world.network().selector_for(envelope)))
    }

    fn call(&mut self, world: &World) -> Option<Action> {
        let client = self.clients[self.random.below(self.clients.len())].clone();
        if world.catalog().has_open_call(&client) {
            return None;
        }
        let request = match self.random.below(4) {
            0 => Request::Get,
            1 => Request::Put((self.random.below(100) * 10).to_string().into()),
            _ => Request::Add(self.random.between(1, 9).into()),
        };
        // A call at a joiner mostly just waits for its deadline.
        let anywhere = self.random.one_in(8);
        let at = self.pick(world, |it| anywhere || it.state().is_some())?;
        Some(Action::Call { client, at, key: self.keys[self.random.below(3)].clone(), request })
    }

    fn next_configuration(&mut self, world: &World, at: NodeId) -> Option<Reconfiguration> {
        let current = world.catalog().configuration(world.machine(at)?.state()?.configuration);
        let known =
            world.machines().map(|machine| machine.id).filter(|id| !self.spared.contains(id));
        let unused = (1..).map(NodeId).filter(|&id| world.index_of(id).is_none());
        let room = self.most_machines.saturating_sub(world.machines.len());
        let mut pool: Vec<_> = known.chain(unused.take(room)).collect();
        self.random.shuffle(&mut pool);
        let size = (current.voters().len() + self.random.below(3)).saturating_sub(1);
        let mut others = pool.split_off(size.clamp(1, MAX_VOTERS.min(pool.len())));
        let mut next = Reconfiguration { voters: pool, ..Reconfiguration::default() };
        next.voters.sort_unstable();
        if self.varies_protocol {
            others.truncate(self.random.below(3));
            next.learners = others;
            next.mode =
                self.random.pick(Mode::VARIANTS.iter().copied()).filter(|_| self.random.one_in(2));
            let voters = next.voters.len() as u16;
            let write = self.random.between(1, voters.into()) as u16;
            next.quorums =
                self.random.one_in(3).then_some(Quorums { read: voters + 1 - write, write });
        }
        Some(next)
    }
}
