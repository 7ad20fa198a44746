//! A machine: a host, its disk and, while it is a member, one node.
//!
//! A [`Machine`] is made of parts that own their state: the `disk`, the `replica` of the log and the
//! store, the `gateway` for calls and the `contacts` with other hosts. A `turn` is its part in one
//! event, which goes through the `driver` to the node (or on to `guests`), or to its `campaigns` or `lifecycle`.

mod campaigns;
mod contacts;
mod disk;
mod driver;
mod elections;
mod environment;
mod forwards;
mod gateway;
mod guest_disk;
mod guest_traffic;
mod guests;
mod lifecycle;
mod machine;
mod replica;
mod routes;
mod syncs;
mod timer;
mod turn;

pub use contacts::STATUS_INTERVAL;
pub use disk::Disk;
pub use elections::Outlook;
pub(crate) use environment::{Environment, FollowUp, Outcome};
pub use gateway::{OpenCall, RETRY_AFTER, ROUTE_PATIENCE};
pub use guest_disk::GuestDisk;
pub use guest_traffic::GuestTraffic;
pub use machine::{Machine, Standing};
pub use replica::STUCK_LEADER_PATIENCE;
pub(crate) use timer::Timer;
pub(crate) use turn::Turn;
