//! A cluster that follows a [`Recording`], in place of applying actions.

use std::rc::Rc;

use crate::cluster::Cluster;
use crate::digest::Digestible;
use crate::event::{Cause, Fact, Source};
use crate::host::Machine;
use crate::observer::{Observer, Witness};
use crate::recording::{RecordedStep, Recording};

pub(super) fn start_of(recording: &Recording) -> Cluster {
    let Recording { setup, catalog, configuration, nodes, .. } = recording;
    let observer = Observer::without_checks(*configuration, recording.slots());
    let machine = |node| Rc::new(Machine::recorded(node, *configuration));
    let mut cluster = Cluster::empty(setup.clone(), catalog.clone(), observer);
    cluster.machines.extend(nodes.iter().map(machine));
    cluster
}

pub(super) fn play(cluster: &mut Cluster, RecordedStep { event, node }: &RecordedStep) {
    let index = cluster.index_of(node.status.id).expect("a step is on one of the nodes");
    let (machine, env) = (Rc::make_mut(&mut cluster.machines[index]), &mut cluster.env);
    env.event.clone_from(event);
    match (&event.cause, event.refusal, machine.state()) {
        (Cause::Restart, None, Some(state)) => {
            *machine = Machine::recorded(node, state.configuration);
            let loaded = machine.fresh_checkpoint().map(Rc::new);
            env.event.facts.extend(loaded.map(|state| Fact::Loaded(state, Source::Disk)));
        }
        _ => machine.update_recorded(node),
    }
    env.network.show_only(event.sent().filter(|sent| sent.crosses_network()));
    event.add_to(&mut env.digest);
    for envelope in event.sent().chain(event.envelope()) {
        envelope.payload.add_to(&mut env.digest);
    }
    let witness = Witness { step: event.step, machine: machine.id, index: index as u8 };
    cluster.observer.note_recorded(&env.event, witness);
    cluster.steps += 1;
}
