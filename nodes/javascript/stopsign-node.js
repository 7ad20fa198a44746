// Speaks Stopsign's node protocol, so that a node is only its handlers.
// Copy this file beside yours, extend `Node`, and end with `serve(YourNode, import.meta)`.

/**
 * @typedef {{ node: number, members: number[], seed: number, disk: Record<string, any> }} Start
 * @typedef {new (start: Start) => Node} NodeClass
 * @typedef {object} Answer
 * @property {Record<string, unknown>} [save]
 * @property {{ to: number, body: object }[]} [send]
 * @property {{ slot: number, value: string | null }[]} [decided]
 * @property {string} [refused]
 * @property {"ordered"} [links]
 * @property {object} [show]
 */

// A key that no field of a subclass can clash with, and that copies of this file agree on.
const ANSWER = Symbol.for("stopsign.answer");

/**
 * One life of one node. After a crash there is a new one, with nothing but `disk`.
 *
 * An envelope of type "request_vote" calls `onRequestVote(from, fields)`. Fields and saved values
 * travel as JSON, so a Set or a Map does not survive. What you `console.log` is the node's log.
 */
export class Node {
  /** Set this if envelopes between two nodes may be lost, but must not be copied or overtaken. */
  orderedLinks = false;
  /** @type {Answer} */
  [ANSWER] = {};
  #seed;

  /** @param {Start} start */
  constructor({ node, members, seed, disk }) {
    this.id = node;
    /** Every node's id, this one's included. */
    this.members = members;
    this.peers = members.filter((member) => member !== node);
    this.majority = Math.floor(members.length / 2) + 1;
    /** All that this node has saved. Change it only through `save`. */
    this.disk = disk;
    this.#seed = seed;
  }

  /** Called first, and again after each crash. */
  start() {}

  /** 50 ms have passed. */
  tick() {}

  /** The user wants this node to try to lead now. */
  campaign() {}

  /**
   * Get `value` into the log, or `refuse`.
   * @param {string} value
   */
  propose(value) {
    this.refuse(`no handler to propose ${value}`);
  }

  /**
   * What to draw: `role`, `leader`, `ballot`, `votes`, and anything else for the inspector.
   * @returns {object}
   */
  show() {
    return {};
  }

  /** From 0 up to 1. The only randomness that a node may use, because it is the same on replay. */
  random() {
    this.#seed = (this.#seed + 0x9e3779b9) >>> 0;
    let bits = Math.imul(this.#seed ^ (this.#seed >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /**
   * Sets `key` on the disk, or removes it with null. It lasts before anything is sent.
   * @param {string} key
   * @param {unknown} value
   */
  save(key, value) {
    (this[ANSWER].save ??= {})[key] = value ?? null;
    if (value === null || value === undefined) delete this.disk[key];
    else this.disk[key] = value;
  }

  /**
   * Sends an envelope. Fields named `slot` and `value` label it in the pictures.
   * @param {number} to
   * @param {string} type
   * @param {object} [fields]
   */
  send(to, type, fields) {
    if (!this.members.includes(to)) throw new RangeError(`cannot send to ${JSON.stringify(to)}, which is no member`);
    if (typeof type !== "string") throw new TypeError("an envelope's type must be a string");
    (this[ANSWER].send ??= []).push({ to, body: { ...fields, type } });
  }

  /**
   * Sends to every member. This node's own copy arrives at once, and is never lost.
   * @param {string} type
   * @param {object} [fields]
   */
  broadcast(type, fields) {
    for (const member of this.members) this.send(member, type, fields);
  }

  /**
   * Reports that `slot`, counted from 1, holds `value` for ever. Null is a no-op.
   * @param {number} slot
   * @param {string | null} value
   */
  decide(slot, value) {
    if (!Number.isInteger(slot) || slot < 1) throw new RangeError(`slots count from 1, so ${slot} cannot be decided`);
    if (value !== null && typeof value !== "string") throw new TypeError(`decide a string or null, not ${value}`);
    (this[ANSWER].decided ??= []).push({ slot, value });
  }

  /**
   * Turns down a `propose` or a `campaign`; or in `start`, these members.
   * @param {string} reason
   */
  refuse(reason) {
    this[ANSWER].refused = reason;
  }
}

/** The nodes that one program holds. It knows the protocol, but not how lines come and go. */
export class Instances {
  /** @type {Map<number, { node: Node, shown: string }>} */
  #lives = new Map();
  #nodeClass;

  /** @param {NodeClass} nodeClass */
  constructor(nodeClass) {
    this.#nodeClass = nodeClass;
  }

  /**
   * The line that answers a line.
   * @param {string} line
   */
  answer(line) {
    const request = JSON.parse(line);
    try {
      return JSON.stringify(this.#handle(request));
    } catch (error) {
      return JSON.stringify({ error: describe(error) });
    }
  }

  /** @param {any} request */
  #handle(request) {
    const { instance, type } = request;
    if (type === "stop") this.#lives.delete(instance);
    if (type === "start") this.#lives.set(instance, { node: new this.#nodeClass(request), shown: "{}" });
    const life = this.#lives.get(instance);
    if (!life) return {};

    const { node } = life;
    if (type === "message") deliver(node, request.from, request.body);
    else if (type === "tick") node.tick();
    else if (type === "propose") node.propose(request.value);
    else if (type === "campaign") node.campaign();
    else if (type === "start") node.start();
    else return {};

    const answer = node[ANSWER];
    node[ANSWER] = {};
    if (type === "start" && answer.refused !== undefined) return answer;
    if (type === "start" && node.orderedLinks) answer.links = "ordered";
    const show = node.show();
    const shown = JSON.stringify(show);
    if (shown !== life.shown) answer.show = show;
    life.shown = shown;
    return answer;
  }
}

/**
 * @param {any} node
 * @param {number} from
 * @param {{ type: string }} body
 */
function deliver(node, from, body) {
  const handler = `on_${body.type}`.replace(/[_ -]+(.)/g, (_, letter) => letter.toUpperCase());
  if (typeof node[handler] !== "function") throw new TypeError(`"${body.type}" arrived, but there is no ${handler}(from, fields)`);
  node[handler](from, body);
}

/**
 * The files and lines of an error's stack, innermost first.
 * @param {Error} error
 */
function places(error) {
  const frames = (error.stack ?? "").matchAll(/^(?:\s+at (?:.*? \()?|.*?@)(.+?):(\d+):\d+\)?$/gm);
  return [...frames].map(([, file, line]) => ({ file, line }));
}

/**
 * The error, after the innermost place in the author's own code: `raft.js:12: TypeError: …`.
 * @param {unknown} error
 */
export function describe(error) {
  if (!(error instanceof Error)) return String(error);
  // The files on the way here are this one and whoever asked it. Neither is the author's.
  const others = new Set(places(new Error()).map(({ file }) => file));
  const place = places(error).find(({ file }) => !others.has(file) && !file.startsWith("node:"));
  return place ? `${place.file.replace(/.*[/\\]/, "")}:${place.line}: ${error}` : String(error);
}

/** @param {{ url: string }} module */
function isProgram(module) {
  const program = globalThis.process?.argv?.[1];
  if (!program) return false;
  const { createRequire } = process.getBuiltinModule("node:module");
  const { fileURLToPath } = process.getBuiltinModule("node:url");
  try {
    return createRequire(module.url).resolve(program) === fileURLToPath(module.url);
  } catch {
    // After `node -e` or `node -`, the first argument is no file.
    return false;
  }
}

/**
 * Answers requests until standard input ends, if the module was started as a program.
 * If it was imported, or runs in a browser, this does nothing.
 * @param {NodeClass} nodeClass
 * @param {{ url: string }} module Its `import.meta`.
 */
export function serve(nodeClass, module) {
  if (!isProgram(module)) return;

  globalThis.console = new console.Console(process.stderr);
  const instances = new Instances(nodeClass);
  let unfinished = "";
  // The search sends many requests at once, and one write for all their answers is much cheaper.
  process.stdin.setEncoding("utf8").on("data", (chunk) => {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop() ?? "";
    const requests = lines.filter((line) => line.trim());
    process.stdout.write(requests.map((line) => `${instances.answer(line)}\n`).join(""));
  });
}
