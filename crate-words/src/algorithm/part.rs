//! The parts of the pseudocode, and when each comes into play.

use stopsign_world::configuration::Mode;
use stopsign_world::world::World;
use strum::VariantArray;

use super::line::Line;

/// In reading order. Those that show only while they are lit come last, so that they move no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, VariantArray)]
pub enum Part {
    #[strum(to_string = "The host of your node")]
    Guest,
    Proposer,
    Acceptor,
    Learner,
    Seal,
    Handover,
    #[strum(to_string = "Configuration check")]
    ConfigurationCheck,
    Owners,
    Elections,
    Routes,
    #[strum(to_string = "Catching up")]
    CatchingUp,
    Disk,
    #[strum(to_string = "The world may")]
    Surroundings,
}

impl Part {
    pub fn title(self) -> &'static str {
        self.into()
    }

    pub(super) fn lines(self) -> &'static [Line] {
        let next = Self::VARIANTS.get(self as usize + 1);
        let end = next.map_or(Line::VARIANTS.len(), |next| next.first_line() as usize);
        &Line::VARIANTS[self.first_line() as usize..end]
    }

    fn first_line(self) -> Line {
        match self {
            Self::Guest => Line::AskGuest,
            Self::Proposer => Line::Campaign,
            Self::Acceptor => Line::OnPrepare,
            Self::Learner => Line::OnCommit,
            Self::Seal => Line::ProposeStopSign,
            Self::Handover => Line::HandOver,
            Self::ConfigurationCheck => Line::OnEnvelope,
            Self::Owners => Line::OwnSlots,
            Self::Elections => Line::SendHeartbeats,
            Self::Routes => Line::OnCall,
            Self::CatchingUp => Line::Resend,
            Self::Disk => Line::AwaitSync,
            Self::Surroundings => Line::Start,
        }
    }

    /// A guest has an algorithm of its own, so a run over one has only the host's parts.
    pub(super) fn applies_to(self, world: &World) -> bool {
        match self {
            Self::Guest => world.guest().is_some(),
            Self::Proposer | Self::Acceptor | Self::Learner | Self::Owners | Self::Elections => {
                world.guest().is_none()
            }
            _ => true,
        }
    }

    /// Whether the run so far has given it a lasting place in the listing.
    pub(super) fn is_in_play(self, world: &World) -> bool {
        let (catalog, log) = (world.catalog(), &world.observer().log);
        match self {
            Self::Guest | Self::Proposer | Self::Acceptor | Self::Learner => true,
            Self::Seal => catalog.configurations().nth(1).is_some(),
            Self::Handover => log.epochs().len() > 1 || log.latest_epoch().stop.is_some(),
            Self::ConfigurationCheck => log.epochs().len() > 1,
            Self::Owners => {
                catalog.configuration(log.latest_epoch().configuration).mode == Mode::Rotating
            }
            Self::Elections => world.now() >= world.setup().timeout.0,
            Self::Routes => catalog.calls().len() > 0,
            Self::CatchingUp | Self::Disk | Self::Surroundings => false,
        }
    }
}
