// A replicated log to fill in. As it stands, a node decides alone, which is wrong.
//
//   stopsign search --node "node skeleton.js"

import { Node, serve } from "./stopsign-node.js";

export default class MyNode extends Node {
  // You have this.id, this.members, this.peers, this.majority and this.random().
  // After a crash, this.disk holds what you gave to this.save(key, value), and all else is gone.
  nextSlot = 1;

  tick() {
    // 50 ms have passed. Count ticks to time out, and to repeat what may have been lost.
  }

  campaign() {
    // Try to lead: this.broadcast("prepare", { ballot }) calls onPrepare on every node.
  }

  /** @param {string} value */
  propose(value) {
    // Another node may have other plans for this slot. Ask a majority first.
    this.broadcast("commit", { slot: this.nextSlot, value });
  }

  /** @param {number} from @param {{ slot: number, value: string }} commit */
  onCommit(from, { slot, value }) {
    this.decide(slot, value);
    this.nextSlot = Math.max(this.nextSlot, slot + 1);
  }

  show() {
    // Calls go to `leader`. Without one, they are proposed wherever they arrive.
    return { role: "follower", leader: null, "next slot": this.nextSlot };
  }
}

serve(MyNode, import.meta);
