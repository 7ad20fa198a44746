//! The colour of a configuration.

use stopsign_world::catalog::ConfigurationKey;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::world::World;

/// Colour means configuration: the first to start has the first hue, and so on round the palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hue(pub Option<usize>);

impl Hue {
    const CLASSES: [&str; 6] = ["hue0", "hue1", "hue2", "hue3", "hue4", "hue5"];

    pub fn of(configuration: ConfigurationKey, world: &World) -> Self {
        Self(world.observer().log.epoch_index(configuration))
    }

    pub fn of_id(id: u32, world: &World) -> Self {
        let epochs = world.observer().log.epochs();
        Self(
            (0..epochs.len())
                .rev()
                .take_while(|_| id != 0)
                .find(|&index| epochs[index].configuration.id == id),
        )
    }

    /// The CSS class that sets `color`.
    pub fn class(self) -> &'static str {
        self.0.map_or("no-hue", |index| Self::CLASSES[index % Self::CLASSES.len()])
    }
}

/// The configuration that gives a machine its colour. A removed one keeps that which it last served.
pub(super) fn served_by(machine: &Machine, world: &World) -> Option<ConfigurationKey> {
    let state = machine.state()?;
    let is_outside = matches!(machine.standing(), Standing::Joining | Standing::Removed);
    let mut past = state.handovers.iter().take_while(|_| is_outside).map(|past| past.from);
    let served = past.find(|&key| world.catalog().configuration(key).names(machine.id));
    served.or(Some(state.configuration))
}
