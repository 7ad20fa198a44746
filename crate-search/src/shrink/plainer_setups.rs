//! The same actions with a plainer set-up, or with the machines' ids changed.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::{Action, Cut};
use stopsign_world::condition::Condition;
use stopsign_world::envelope::Pattern;
use stopsign_world::names::Names;
use stopsign_world::setup::Setup;

use crate::schedule::Schedule;

pub(super) fn with_plainer_setups(schedule: &Schedule) -> Vec<Schedule> {
    let (own, plain) = (|| Setup::clone(&schedule.setup), Setup::default());
    let mut setups = vec![
        Setup { seed: plain.seed, ..own() },
        Setup { latency: plain.latency, ..own() },
        Setup { voters: plain.voters.clone(), ..own() },
        Setup { learners: Vec::new(), ..own() },
        Setup { proposers: Vec::new(), ..own() },
        Setup { quorums: None, ..own() },
        Setup { mode: plain.mode, ..own() },
        Setup { configuration: plain.configuration, ..own() },
        Setup { timeout: plain.timeout, ..own() },
        Setup { grace: plain.grace, ..own() },
        Setup { deadline: plain.deadline, ..own() },
    ];
    setups.extend(schedule.setup.rules.disabled().map(|rule| {
        let mut setup = own();
        setup.rules.set(rule, true);
        setup
    }));
    setups.retain(|setup| *setup != *schedule.setup);
    let with = |setup| Schedule { setup: Rc::new(setup), actions: schedule.actions.clone() };
    let mut schedules: Vec<_> = setups.into_iter().map(with).collect();
    let voters = schedule.setup.voters.len() as u16;
    if !schedule.setup.voters.iter().map(|id| id.0).eq(1..=voters) {
        schedules.insert(0, numbered_from_one(schedule));
        return schedules;
    }
    for gone in (1..=voters).rev().filter(|_| usize::from(voters) > plain.voters.len()) {
        // Higher ids move down by one, and the voter that goes becomes the first newcomer.
        let mut fewer = renumbered(schedule, |id| match id {
            _ if id == gone => voters,
            _ if id > gone && id <= voters => id - 1,
            _ => id,
        });
        Rc::make_mut(&mut fewer.setup).voters.pop();
        schedules.push(fewer);
    }
    let pairs = (1..=voters + 3).flat_map(|one| (1..one).map(move |other| (one, other)));
    // Voters trade ids with voters, and newcomers with newcomers.
    for (one, other) in pairs.filter(|&(one, other)| (one > voters) == (other > voters)) {
        let swap = |id| {
            if id == one {
                other
            } else if id == other {
                one
            } else {
                id
            }
        };
        schedules.push(renumbered(schedule, swap));
    }
    schedules
}

/// The voters come first, then the learners and proposers, then the others as they are named.
fn numbered_from_one(schedule: &Schedule) -> Schedule {
    let mut setup = Setup::clone(&schedule.setup);
    let ids = RefCell::new(Vec::new());
    let new_id = |id: u16| {
        let mut ids = ids.borrow_mut();
        if !ids.contains(&id) {
            ids.push(id);
        }
        ids.iter().take_while(|&&other| other != id).count() as u16 + 1
    };
    setup.voters.sort_unstable();
    let others = setup.learners.iter_mut().chain(&mut setup.proposers);
    setup.voters.iter_mut().chain(others).for_each(|id| id.0 = new_id(id.0));
    let renumbered = renumbered(schedule, new_id);
    setup.names = renumbered.setup.names.clone();
    Schedule { setup: Rc::new(setup), ..renumbered }
}

/// A name goes with its machine's part in the story.
fn renumbered(schedule: &Schedule, new_id: impl Fn(u16) -> u16) -> Schedule {
    let mut schedule = schedule.clone();
    for action in &mut schedule.actions {
        each_id(action, |id| id.0 = new_id(id.0));
    }
    if !schedule.setup.names.all().is_empty() {
        let mut names = Names::default();
        for (id, name) in schedule.setup.names.all() {
            names.give(NodeId(new_id(id.0)), name.clone());
        }
        Rc::make_mut(&mut schedule.setup).names = names;
    }
    schedule
}

fn each_id(action: &mut Action, renumber: impl Fn(&mut NodeId) + Copy) {
    let ends =
        |pattern: &mut Pattern| pattern.from.iter_mut().chain(&mut pattern.to).for_each(renumber);
    match action {
        Action::Campaign(at)
        | Action::CampaignInRound(at, _)
        | Action::Propose { at, .. }
        | Action::Call { at, .. }
        | Action::Cut(Cut::Isolate(at))
        | Action::Unblock(Cut::Isolate(at))
        | Action::Crash(at)
        | Action::ArmCrash(at, _)
        | Action::Restart(at)
        | Action::Pause(at)
        | Action::Resume(at)
        | Action::Wipe(at)
        | Action::Trim(at)
        | Action::Tick { at, .. } => renumber(at),
        Action::Handover { at, from } => from.iter_mut().chain([at]).for_each(renumber),
        Action::Reconfigure { at, next } => {
            let next = Rc::make_mut(next);
            next.voters.iter_mut().chain(&mut next.learners).chain([at]).for_each(renumber);
            next.voters.sort_unstable();
        }
        Action::Deliver(selector) | Action::Intervene(_, selector) => ends(&mut selector.pattern),
        Action::Cut(Cut::Block(pattern)) | Action::Unblock(Cut::Block(pattern)) => ends(pattern),
        Action::Cut(Cut::Partition(groups)) | Action::Unblock(Cut::Partition(groups)) => {
            Rc::make_mut(groups).iter_mut().flatten().for_each(renumber)
        }
        Action::Set(condition) => match Rc::make_mut(condition) {
            Condition::Latency(links, _) | Condition::Loss(links, _) => {
                links.from.iter_mut().chain(&mut links.to).for_each(renumber)
            }
            Condition::Disk(id, _) => renumber(id),
            Condition::Clients(ids, _) => ids.iter_mut().for_each(renumber),
            Condition::Timeout(_) | Condition::ClientsOff => {}
        },
        Action::Part { of, .. } => each_id(Rc::make_mut(of), renumber),
        Action::Heal | Action::Settle | Action::Run(_) | Action::Chaos(..) | Action::Step(_) => {}
    }
}
