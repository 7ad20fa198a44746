//! The sizes of the simulated cluster, and how much input it takes. `docs/limits.md` states them for
//! users.

use crate::time::Millis;

pub const MAX_VOTERS: usize = 9;
pub const MAX_MACHINES: usize = 16;
pub const MAX_SCENARIO_BYTES: usize = 4 << 20;
pub const MAX_VALUE_BYTES: usize = 256;
pub const MAX_NAMES: usize = 64;
pub const MAX_NAME_CHARACTERS: usize = 24;
pub const MAX_TIME: Millis = 6 * 60 * 60 * 1000;
pub const MAX_STEPS: u32 = 50_000_000;
/// In a history, which then stays under 1 GB.
pub const MAX_RECORDED_STEPS: u32 = 6_000_000;
pub(crate) const MAX_IN_FLIGHT: usize = 10_000;
pub const MAX_CUTS: usize = 256;
pub(crate) const MAX_CONDITIONS: usize = 512;
pub(crate) const MAX_CALLS_AT_A_GATEWAY: usize = 256;
/// `clients` leaves the rest of a gateway's room to other calls.
pub const MAX_LOAD_AT_A_GATEWAY: usize = 192;
pub(crate) const MAX_LOAD_CALLS: u32 = 1_000_000;
/// Envelopes that wait for a paused machine, or for one sync. Later ones are lost.
pub const MAX_WAITING: usize = 2_000;
/// As many as the clock gives a machine in `MAX_TIME`.
pub const MAX_TICKS_BY_HAND: u32 = MAX_TIME / TICK;
pub const MAX_PROGRESS_CHECKS: u32 = 64;
/// How many envelopes and keys a scenario's run may look through in all.
pub const MAX_SCANNED: u64 = 100_000_000;

/// In one configuration.
pub const MAX_GUEST_SLOT: u64 = 1_000_000;
/// In one life, all of which is kept so that it can be repeated.
pub const MAX_GUEST_REQUESTS: u32 = 1_000_000;
/// Events in one trial of progress.
pub const MAX_GUEST_TRIAL_STEPS: u32 = 250_000;
pub const MAX_GUEST_KINDS: usize = 1024;
pub const MAX_GUEST_KIND_BYTES: usize = 64;
/// More is a finding against a guest.
pub const MAX_DELIVERIES_AT_AN_INSTANT: u32 = 10_000;

pub const WINDOW: usize = 64;
pub const CHUNK: usize = 16;
pub const CHECKPOINT_EVERY_SLOTS: u64 = 8;
pub const TICK: Millis = 50;
pub(crate) const HEARTBEAT_INTERVAL: Millis = 3 * TICK;

// Larger, and owners can refuse each other's revocations for good. A smaller chunk, and the queue
// behind a dead owner can outlast every deadline.
const _: () = assert!(CHUNK <= WINDOW / 2 && CHECKPOINT_EVERY_SLOTS as usize <= WINDOW / 2);
const _: () = assert!(CHUNK >= 8 && CHUNK >= WINDOW / 8);
