//! How far a player has got with its scenario.

use stopsign_app::model::Message;
use stopsign_player::Trouble;

pub enum Phase {
    /// With what leads to where its figure was. With nothing, the attributes say where to start.
    Loading(Vec<Message>),
    Showing,
    Failed(Trouble),
}
