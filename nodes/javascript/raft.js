// Raft, as in figure 2 of Ongaro and Ousterhout's paper. It has no membership change of its own:
// Stopsign puts a stop sign in its log, like any other value.
//
//   stopsign search --node "node raft.js"

import { Node, serve } from "./stopsign-node.js";

/** @typedef {{ term: number, value: string | null }} Entry */
/** @typedef {{ term: number, after: number, afterTerm: number, entries: Entry[], commit: number }} Append */

const HEARTBEAT_TICKS = 2;
const ELECTION_TICKS = 8;
const ENTRIES_AT_ONCE = 64;
/** After a restart the whole log is uncommitted, and would be in every answer. */
const SHOWN_ENTRIES = 32;

export default class Raft extends Node {
  // These three must outlive a crash.
  /** @type {number} */
  term = this.disk.term ?? 0;
  /** @type {number | null} */
  votedFor = this.disk.votedFor ?? null;
  /** @type {Entry[]} Slot 1 is `log[0]`. */
  log = [];

  role = "follower";
  /** @type {number | null} */
  leader = null;
  commit = 0;
  timer = 0;
  /** @type {Set<number>} Who has voted for this candidate. */
  voters = new Set();
  /** @type {Record<number, number>} The last slot that this leader has sent to each peer. */
  sent = {};
  /** @type {Record<number, number>} The last slot in which each peer is known to agree with it. */
  matched = {};

  start() {
    for (let slot = 1; `entry/${slot}` in this.disk; slot++) this.log.push(this.disk[`entry/${slot}`]);
    this.wait();
  }

  // Time and terms

  tick() {
    if (--this.timer > 0) return;
    if (this.role === "leader") this.beat();
    else this.campaign();
  }

  /** At random, so that two candidates do not split the vote for ever. */
  wait() {
    this.timer = ELECTION_TICKS + Math.floor(this.random() * ELECTION_TICKS);
  }

  /** Whoever hears of a later term follows in it. @param {number} term */
  notice(term) {
    if (term <= this.term) return;
    if (this.role === "leader") this.wait();
    this.term = term;
    this.save("term", term);
    this.voteFor(null);
    this.role = "follower";
    this.leader = null;
  }

  // Elections

  campaign() {
    this.notice(this.term + 1);
    this.role = "candidate";
    this.voters = new Set();
    this.wait();
    const last = this.log.length;
    this.broadcast("request_vote", { term: this.term, last, lastTerm: this.termAt(last) });
  }

  /** @param {number} from @param {{ term: number, last: number, lastTerm: number }} request */
  onRequestVote(from, { term, last, lastTerm }) {
    this.notice(term);
    // A leader must hold every committed entry, so its log may not be behind a majority's.
    const ownTerm = this.termAt(this.log.length);
    const upToDate = lastTerm > ownTerm || (lastTerm === ownTerm && last >= this.log.length);
    const free = this.votedFor === null || this.votedFor === from;
    const granted = term === this.term && free && upToDate;
    if (granted) {
      this.voteFor(from);
      this.wait();
    }
    this.send(from, "vote", { term: this.term, granted });
  }

  /** @param {number | null} candidate */
  voteFor(candidate) {
    this.votedFor = candidate;
    this.save("votedFor", candidate);
  }

  /** @param {number} from @param {{ term: number, granted: boolean }} vote */
  onVote(from, { term, granted }) {
    this.notice(term);
    if (this.role !== "candidate" || term !== this.term || !granted) return;
    this.voters.add(from);
    if (this.voters.size >= this.majority) this.lead();
  }

  // The leader

  lead() {
    this.role = "leader";
    this.leader = this.id;
    for (const peer of this.peers) {
      this.sent[peer] = this.log.length;
      this.matched[peer] = 0;
    }
    // Entries of earlier terms are committed only by one of this term, so make one.
    this.propose(null);
  }

  /** @param {string | null} value */
  propose(value) {
    if (this.role !== "leader") return this.refuse("not the leader");
    this.append({ term: this.term, value });
    this.countCopies();
    this.beat();
  }

  beat() {
    this.timer = HEARTBEAT_TICKS;
    for (const peer of this.peers) this.replicate(peer);
  }

  /** @param {number} peer */
  replicate(peer) {
    const after = this.sent[peer];
    const entries = this.log.slice(after, after + ENTRIES_AT_ONCE);
    this.sent[peer] += entries.length;
    const append = { term: this.term, after, afterTerm: this.termAt(after), entries, commit: this.commit };
    if (entries.length === 0) this.send(peer, "heartbeat", append);
    else this.send(peer, "append", { ...append, slot: after + 1, value: entries[0].value });
  }

  /** @param {number} from @param {{ term: number, slot: number }} reply */
  onAppended(from, { term, slot }) {
    this.notice(term);
    if (this.role !== "leader" || term !== this.term) return;
    this.matched[from] = Math.max(this.matched[from], slot);
    this.countCopies();
    if (this.sent[from] < this.log.length) this.replicate(from);
  }

  /** @param {number} from @param {{ term: number, retryAfter: number }} reply */
  onRejected(from, { term, retryAfter }) {
    this.notice(term);
    if (this.role !== "leader" || term !== this.term) return;
    this.sent[from] = Math.min(this.sent[from], retryAfter);
    this.replicate(from);
  }

  countCopies() {
    const lengths = [this.log.length, ...this.peers.map((peer) => this.matched[peer])];
    const slot = lengths.sort((a, b) => b - a)[this.majority - 1];
    // An entry of an earlier term can be on a majority and still be overwritten: figure 8.
    if (this.termAt(slot) === this.term) this.commitUpTo(slot);
  }

  // The follower

  /** @param {number} from @param {Append} append */
  onAppend(from, { term, after, afterTerm, entries, commit }) {
    this.notice(term);
    if (term < this.term) return this.send(from, "rejected", { term: this.term, retryAfter: after });
    this.role = "follower";
    this.leader = from;
    this.wait();
    if (after > this.log.length || this.termAt(after) !== afterTerm) {
      return this.send(from, "rejected", { term: this.term, retryAfter: Math.min(after - 1, this.log.length) });
    }

    let slot = after;
    for (const entry of entries) {
      slot++;
      // Only a conflict may shorten the log. This envelope may be older than the entries after it.
      if (this.termAt(slot) !== entry.term) this.truncate(slot - 1);
      if (slot > this.log.length) this.append(entry);
    }
    this.commitUpTo(Math.min(commit, slot));
    this.send(from, "appended", { term: this.term, slot });
  }

  /** @param {number} from @param {Append} append */
  onHeartbeat(from, append) {
    this.onAppend(from, append);
  }

  // The log

  /** @param {number} slot */
  termAt(slot) {
    return this.log[slot - 1]?.term ?? 0;
  }

  /** @param {Entry} entry */
  append(entry) {
    this.log.push(entry);
    this.save(`entry/${this.log.length}`, entry);
  }

  /** @param {number} length */
  truncate(length) {
    while (this.log.length > length) {
      this.save(`entry/${this.log.length}`, null);
      this.log.pop();
    }
  }

  /** @param {number} slot */
  commitUpTo(slot) {
    for (; this.commit < slot; this.commit++) this.decide(this.commit + 1, this.log[this.commit].value);
  }

  show() {
    const votes = this.log
      .slice(this.commit, this.commit + SHOWN_ENTRIES)
      .map(({ value }, index) => ({ slot: this.commit + index + 1, value }));
    return { role: this.role, leader: this.leader, ballot: `${this.term}`, votes, "voted for": this.votedFor };
  }
}

serve(Raft, import.meta);
