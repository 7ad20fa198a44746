"""Multi-Paxos. Every node is an acceptor and a learner, and any node may try to lead.

stopsign search --node "python3 paxos.py"
"""

from __future__ import annotations

from typing import Optional

from stopsign_node import Json, Node, serve

Ballot = list[int]  # [round, node]. Lists compare from the left, and no two nodes share a ballot.
Value = Optional[str]  # None is a no-op.
Vote = tuple[int, Ballot, Value]  # slot, ballot, value

HEARTBEAT_TICKS = 2
ELECTION_TICKS = 8
CATCH_UP_SLOTS = 64
# After a restart the whole log is undecided, and would be in every answer.
SHOWN_SLOTS = 32


class Paxos(Node):
    def start(self) -> None:
        # The acceptor's word must outlive a crash.
        self.promise: Ballot = self.disk.get("promise", [0, 0])
        self.votes: dict[int, Vote] = {
            vote[0]: vote for key, vote in self.disk.items() if key.startswith("vote/")
        }

        # What was decided can be learned again.
        self.log: dict[int, Value] = {}
        self.first_gap = 1

        # The proposer starts afresh with each ballot.
        self.ballot: Ballot = [0, 0]
        self.promised: set[int] = set()
        self.reported: list[Vote] = []
        self.offers: dict[int, Value] = {}
        self.accepted: dict[int, set[int]] = {}
        self.next_slot = 1

        self.follow(None)

    # Time

    def tick(self) -> None:
        self.timer -= 1
        if self.timer > 0:
            return
        if self.role == "leader":
            self.beat()
        else:
            self.campaign()

    def follow(self, leader: int | None) -> None:
        self.role = "follower"
        self.leader = leader
        # At random, so that two candidates do not outbid each other for ever.
        self.timer: int = ELECTION_TICKS + int(self.random.random() * ELECTION_TICKS)

    def beat(self) -> None:
        """Keep the followers from campaigning, and repeat whatever may have been lost."""
        self.timer = HEARTBEAT_TICKS
        for peer in self.peers:
            self.send(peer, "heartbeat", ballot=self.ballot, first_gap=self.first_gap)
            for slot, value in self.offers.items():
                if peer not in self.accepted[slot]:
                    self.send(peer, "accept", ballot=self.ballot, slot=slot, value=value)

    # The proposer, phase 1: once for all slots

    def campaign(self) -> None:
        self.follow(None)
        self.role = "candidate"
        self.ballot = [self.promise[0] + 1, self.id]
        self.promised = set()
        self.reported = []
        self.broadcast("prepare", ballot=self.ballot, slot=self.first_gap)

    def on_promise(self, sender: int, ballot: Ballot, votes: list[Vote]) -> None:
        if self.role != "candidate" or ballot != self.ballot:
            return
        self.promised.add(sender)
        self.reported += votes
        if len(self.promised) >= self.majority:
            self.lead()

    def lead(self) -> None:
        self.role = "leader"
        self.leader = self.id
        self.offers = {}
        self.accepted = {}
        self.beat()

        # In each slot, only the vote with the highest ballot can have been chosen.
        by_ballot = sorted(self.reported, key=lambda vote: vote[1])
        adopted = {slot: value for slot, _, value in by_ballot}
        self.next_slot = max(self.first_gap, max(adopted, default=0) + 1)
        for slot in range(self.first_gap, self.next_slot):
            self.offer(slot, adopted.get(slot))

    def on_nack(self, sender: int, ballot: Ballot) -> None:
        if ballot > self.promise:
            self.make_promise(ballot)
            self.follow(None)

    # The proposer, phase 2: once for each slot

    def propose(self, value: str) -> None:
        if self.role != "leader":
            self.refuse("not the leader")
            return
        self.offer(self.next_slot, value)
        self.next_slot += 1

    def offer(self, slot: int, value: Value) -> None:
        self.offers[slot] = value
        self.accepted[slot] = set()
        self.broadcast("accept", ballot=self.ballot, slot=slot, value=value)

    def on_accepted(self, sender: int, ballot: Ballot, slot: int) -> None:
        if self.role != "leader" or ballot != self.ballot or slot not in self.offers:
            return
        self.accepted[slot].add(sender)
        if len(self.accepted[slot]) >= self.majority:
            del self.accepted[slot]
            self.broadcast("commit", slot=slot, value=self.offers.pop(slot))

    # The acceptor

    def admit(self, sender: int, ballot: Ballot, leader: int | None) -> bool:
        """Promise `ballot` and follow `leader`, unless a higher ballot has been promised."""
        if ballot < self.promise:
            self.send(sender, "nack", ballot=self.promise)
            return False
        if ballot > self.promise:
            self.make_promise(ballot)
        if sender != self.id:
            self.follow(leader)
        return True

    def make_promise(self, ballot: Ballot) -> None:
        self.promise = ballot
        self.save("promise", ballot)

    def on_prepare(self, sender: int, ballot: Ballot, slot: int) -> None:
        if self.admit(sender, ballot, leader=None):
            votes = [vote for vote in self.votes.values() if vote[0] >= slot]
            self.send(sender, "promise", ballot=ballot, votes=votes)

    def on_accept(self, sender: int, ballot: Ballot, slot: int, value: Value) -> None:
        if self.admit(sender, ballot, leader=sender):
            self.votes[slot] = (slot, ballot, value)
            self.save(f"vote/{slot}", self.votes[slot])
            self.send(sender, "accepted", ballot=ballot, slot=slot)

    # The learner

    def on_commit(self, sender: int, slot: int, value: Value) -> None:
        self.log[slot] = value
        self.decide(slot, value)
        while self.first_gap in self.log:
            self.first_gap += 1

    def on_heartbeat(self, sender: int, ballot: Ballot, first_gap: int) -> None:
        if self.admit(sender, ballot, leader=sender) and self.first_gap < first_gap:
            self.send(sender, "learn", slot=self.first_gap)

    def on_learn(self, sender: int, slot: int) -> None:
        end = min(self.first_gap, slot + CATCH_UP_SLOTS)
        self.send(sender, "catch_up", slot=slot, values=[self.log[known] for known in range(slot, end)])

    def on_catch_up(self, sender: int, slot: int, values: list[Value]) -> None:
        for offset, value in enumerate(values):
            self.on_commit(sender, slot + offset, value)

    def show(self) -> dict[str, Json]:
        return {
            "role": self.role,
            "leader": self.leader,
            "ballot": f"{self.promise[0]}.{self.promise[1]}",
            "votes": [
                {"slot": slot, "value": self.votes[slot][2]}
                for slot in range(self.first_gap, self.first_gap + SHOWN_SLOTS)
                if slot in self.votes and slot not in self.log
            ],
        }


if __name__ == "__main__":
    serve(Paxos)
