//! What the consensus cases ask of our core and of the peer alike.

pub(super) trait Cluster {
    fn with_leader(nodes: u16) -> Self;
    fn propose(&mut self, command: u64);
    /// Delivers until nothing is in flight.
    fn settle(&mut self);
    /// Drops what has been decided from storage.
    fn trim(&mut self);
    /// Decides a stop sign, and returns whether every node knows. Without this the compiler could
    /// leave the stop-sign layer out.
    fn seal(&mut self) -> bool;
    /// Of the commands that each node has been given, as of the last trim.
    fn sums(&self) -> Vec<u64>;
}
