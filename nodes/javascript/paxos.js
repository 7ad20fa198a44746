// Multi-Paxos. Every node is an acceptor and a learner, and any node may try to lead.
//
//   stopsign search --node "node paxos.js"

import { Node, serve } from "./stopsign-node.js";

/** @typedef {[round: number, node: number]} Ballot No two nodes share one. */
/** @typedef {string | null} Value Null is a no-op. */
/** @typedef {{ slot: number, ballot: Ballot, value: Value }} Vote */

const HEARTBEAT_TICKS = 2;
const ELECTION_TICKS = 8;
const CATCH_UP_SLOTS = 64;
/** After a restart the whole log is undecided, and would be in every answer. */
const SHOWN_SLOTS = 32;

/** Below 0 if `a` is the lower ballot, and 0 if they are the same. @param {Ballot} a @param {Ballot} b */
const compare = (a, b) => a[0] - b[0] || a[1] - b[1];

export default class Paxos extends Node {
  // The acceptor's word must outlive a crash.
  /** @type {Ballot} */
  promise = this.disk.promise ?? [0, 0];
  /** @type {Map<number, Vote>} */
  votes = new Map();

  // What was decided can be learned again.
  /** @type {Map<number, Value>} */
  log = new Map();
  firstGap = 1;

  // The proposer starts afresh with each ballot.
  /** @type {Ballot} */
  ballot = [0, 0];
  /** @type {Map<number, Vote[]>} Who has promised, and the votes that each reported. */
  promised = new Map();
  /** @type {Map<number, { value: Value, accepted: Set<number> }>} */
  offers = new Map();
  nextSlot = 1;

  role = "follower";
  /** @type {number | null} */
  leader = null;
  timer = 0;

  start() {
    for (const [key, vote] of Object.entries(this.disk)) {
      if (key.startsWith("vote/")) this.votes.set(vote.slot, vote);
    }
    this.follow(null);
  }

  // Time

  tick() {
    if (--this.timer > 0) return;
    if (this.role === "leader") this.beat();
    else this.campaign();
  }

  /** @param {number | null} leader */
  follow(leader) {
    this.role = "follower";
    this.leader = leader;
    // At random, so that two candidates do not outbid each other for ever.
    this.timer = ELECTION_TICKS + Math.floor(this.random() * ELECTION_TICKS);
  }

  /** Keeps the followers from campaigning, and repeats whatever may have been lost. */
  beat() {
    this.timer = HEARTBEAT_TICKS;
    for (const peer of this.peers) {
      this.send(peer, "heartbeat", { ballot: this.ballot, firstGap: this.firstGap });
      for (const [slot, { value, accepted }] of this.offers) {
        if (!accepted.has(peer)) this.send(peer, "accept", { ballot: this.ballot, slot, value });
      }
    }
  }

  // The proposer, phase 1: once for all slots

  campaign() {
    this.follow(null);
    this.role = "candidate";
    this.ballot = [this.promise[0] + 1, this.id];
    this.promised = new Map();
    this.broadcast("prepare", { ballot: this.ballot, slot: this.firstGap });
  }

  /** @param {number} from @param {{ ballot: Ballot, votes: Vote[] }} promise */
  onPromise(from, { ballot, votes }) {
    if (this.role !== "candidate" || compare(ballot, this.ballot) !== 0) return;
    this.promised.set(from, votes);
    if (this.promised.size >= this.majority) this.lead();
  }

  lead() {
    this.role = "leader";
    this.leader = this.id;
    this.offers = new Map();
    this.beat();

    // In each slot, only the vote with the highest ballot can have been chosen.
    const byBallot = [...this.promised.values()].flat().sort((a, b) => compare(a.ballot, b.ballot));
    const adopted = new Map(byBallot.map(({ slot, value }) => [slot, value]));
    this.nextSlot = byBallot.reduce((next, { slot }) => Math.max(next, slot + 1), this.firstGap);
    for (let slot = this.firstGap; slot < this.nextSlot; slot++) this.offer(slot, adopted.get(slot) ?? null);
  }

  /** @param {number} from @param {{ ballot: Ballot }} nack */
  onNack(from, { ballot }) {
    if (compare(ballot, this.promise) <= 0) return;
    this.makePromise(ballot);
    this.follow(null);
  }

  // The proposer, phase 2: once for each slot

  /** @param {string} value */
  propose(value) {
    if (this.role !== "leader") return this.refuse("not the leader");
    this.offer(this.nextSlot++, value);
  }

  /** @param {number} slot @param {Value} value */
  offer(slot, value) {
    this.offers.set(slot, { value, accepted: new Set() });
    this.broadcast("accept", { ballot: this.ballot, slot, value });
  }

  /** @param {number} from @param {{ ballot: Ballot, slot: number }} accepted */
  onAccepted(from, { ballot, slot }) {
    const offer = this.offers.get(slot);
    if (this.role !== "leader" || compare(ballot, this.ballot) !== 0 || !offer) return;
    offer.accepted.add(from);
    if (offer.accepted.size < this.majority) return;
    this.offers.delete(slot);
    this.broadcast("commit", { slot, value: offer.value });
  }

  // The acceptor

  /**
   * Promises `ballot` and follows `leader`, unless a higher ballot has been promised.
   * @param {number} from @param {Ballot} ballot @param {number | null} leader
   */
  admit(from, ballot, leader) {
    if (compare(ballot, this.promise) < 0) {
      this.send(from, "nack", { ballot: this.promise });
      return false;
    }
    if (compare(ballot, this.promise) > 0) this.makePromise(ballot);
    if (from !== this.id) this.follow(leader);
    return true;
  }

  /** @param {Ballot} ballot */
  makePromise(ballot) {
    this.promise = ballot;
    this.save("promise", ballot);
  }

  /** @param {number} from @param {{ ballot: Ballot, slot: number }} prepare */
  onPrepare(from, { ballot, slot }) {
    if (!this.admit(from, ballot, null)) return;
    const votes = [...this.votes.values()].filter((vote) => vote.slot >= slot);
    this.send(from, "promise", { ballot, votes });
  }

  /** @param {number} from @param {Vote} accept */
  onAccept(from, { ballot, slot, value }) {
    if (!this.admit(from, ballot, from)) return;
    const vote = { slot, ballot, value };
    this.votes.set(slot, vote);
    this.save(`vote/${slot}`, vote);
    this.send(from, "accepted", { ballot, slot });
  }

  // The learner

  /** @param {number} from @param {{ slot: number, value: Value }} commit */
  onCommit(from, { slot, value }) {
    this.log.set(slot, value);
    this.decide(slot, value);
    while (this.log.has(this.firstGap)) this.firstGap++;
  }

  /** @param {number} from @param {{ ballot: Ballot, firstGap: number }} heartbeat */
  onHeartbeat(from, { ballot, firstGap }) {
    if (this.admit(from, ballot, from) && this.firstGap < firstGap) this.send(from, "learn", { slot: this.firstGap });
  }

  /** @param {number} from @param {{ slot: number }} learn */
  onLearn(from, { slot }) {
    const length = Math.min(this.firstGap - slot, CATCH_UP_SLOTS);
    const values = Array.from({ length }, (_, offset) => this.log.get(slot + offset));
    this.send(from, "catch_up", { slot, values });
  }

  /** @param {number} from @param {{ slot: number, values: Value[] }} catchUp */
  onCatchUp(from, { slot, values }) {
    values.forEach((value, offset) => this.onCommit(from, { slot: slot + offset, value }));
  }

  show() {
    const slots = Array.from({ length: SHOWN_SLOTS }, (_, index) => this.firstGap + index);
    const undecided = slots.filter((slot) => !this.log.has(slot)).flatMap((slot) => this.votes.get(slot) ?? []);
    const votes = undecided.map(({ slot, value }) => ({ slot, value }));
    return { role: this.role, leader: this.leader, ballot: this.promise.join("."), votes };
  }
}

serve(Paxos, import.meta);
