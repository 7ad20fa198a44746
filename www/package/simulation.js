// The JavaScript API. stopsign.d.ts documents it.
import { fullBuild } from "./builds.js";
import { HeldRun } from "./held-run.js";
import { PICTURE_OPTIONS, checkOptions } from "./options.js";
import { ScenarioError } from "./scenario-error.js";

/** @typedef {import("./stopsign.d.ts").Simulation} Api */
/** @typedef {import("./stopsign-full.js").Run} Run */
/** @typedef {import("./stopsign-full.js").Pool} Pool */
/** @typedef {import("./stopsign-full.js").Events} Events */
/** @typedef {import("./scenario-error.js").Problem} Problem */

/** How long a long run may keep the thread at a time. */
const SLICE_MILLIS = 40;
const TRAPPED = "Stopsign has stopped: it is out of memory, or has met a bug of its own. Run fewer long scenarios at once, and `free` each when done";

/**
 * The wasm throws a problem as plain data, and a trap as a bare `unreachable`.
 * @template T
 * @param {() => T} call
 */
function checked(call) {
  try {
    return call();
  } catch (thrown) {
    if (thrown instanceof WebAssembly.RuntimeError) throw new Error(TRAPPED, { cause: thrown });
    throw thrown instanceof Error ? thrown : new ScenarioError(/** @type {Problem} */ (thrown));
  }
}

/** @param {unknown} text */
function bytesOf(text) {
  if (text instanceof Uint8Array) return text;
  if (typeof text === "string") return new TextEncoder().encode(text);
  throw new TypeError("a scenario is a string, or the bytes of a file");
}

/**
 * @param {string} call
 * @param {unknown} views
 * @param {object | undefined} options
 * @param {Parameters<typeof checkOptions>[2] & {}} allowed
 * @returns {string[][]} each name with its value as text
 */
function pictureOptions(call, views, options, allowed) {
  const names = [views ?? []].flat();
  if (names.some((name) => typeof name !== "string")) throw new TypeError(`the views come first, as in ${call}("slots", { theme: "dark" })`);
  checkOptions(call, options, allowed);
  const given = Object.entries({ ...options, views: /[^\s,]/.test(names.join()) ? names : undefined });
  return given.filter(([, value]) => value !== undefined).map(([name, value]) => [name, String(value)]);
}

/**
 * @template T
 * @param {Events} events
 * @param {(line: string) => T} read
 */
function* eachLine(events, read) {
  for (let lines; (lines = checked(() => events.lines())); ) {
    for (const line of lines.slice(0, -1).split("\n")) yield read(line);
  }
  events.free();
}

/**
 * A node class as the wasm asks it. What it logs goes to the console, as with any code.
 * @param {() => import("./stopsign-node.js").Instances} newInstances
 */
function programOf(newInstances) {
  let instances = newInstances();
  return {
    answer: (/** @type {string} */ request) => instances.answer(request),
    takeLog: () => "",
    restart: () => (instances = newInstances()),
  };
}

/** @type {typeof import("./stopsign.d.ts").simulate} */
export async function simulate(text, options) {
  const bytes = bytesOf(text);
  checkOptions("simulate", options, ["seed", "node", "signal", "onProgress"]);
  const { seed, node, signal, onProgress } = options ?? {};
  const { Pool, Recording, Run } = await fullBuild();
  // Pages that only have players need not download it.
  const helper = node && (await import("./stopsign-node.js"));
  const program = () => helper && programOf(() => new helper.Instances(node));
  signal?.throwIfAborted();
  const recording = checked(() => new Recording(bytes, seed === undefined ? undefined : BigInt(seed), program()));
  try {
    let began = performance.now();
    while (!checked(() => recording.work())) {
      if (performance.now() - began < SLICE_MILLIS) continue;
      onProgress?.(recording.progress());
      await new Promise((resume) => setTimeout(resume));
      signal?.throwIfAborted();
      began = performance.now();
    }
  } catch (error) {
    // A call that the wasm broke off leaves the recording borrowed, and `free` would throw.
    if (!(Object(error).cause instanceof WebAssembly.RuntimeError)) recording.free();
    throw error;
  }
  const [run, failure] = checked(() => recording.finish());
  const simulation = new Simulation(new HeldRun(run, (parked) => Run.resume(parked, program())), () => new Pool());
  if (failure) throw new ScenarioError(failure, simulation);
  return simulation;
}

/** @type {typeof import("./stopsign.d.ts").pooledStats} */
export async function pooledStats(simulations) {
  const { Pool } = await fullBuild();
  const pool = new Pool();
  for await (const simulation of simulations) Simulation.addTo(pool, simulation);
  return statsIn(pool);
}

/**
 * Uses the pool up.
 * @param {Pool} pool
 */
function statsIn(pool) {
  const json = checked(() => pool.json());
  pool.free();
  return JSON.parse(json);
}

/** @implements {Api} */
class Simulation {
  #held;
  #newPool;

  /**
   * @param {HeldRun} held
   * @param {() => Pool} newPool
   */
  constructor(held, newPool) {
    this.#held = held;
    this.#newPool = newPool;
  }

  /**
   * @param {Pool} pool
   * @param {unknown} simulation
   */
  static addTo(pool, simulation) {
    if (!(simulation instanceof Simulation)) throw new TypeError("`pooledStats` takes a list of simulations, as `simulate` gives them");
    simulation.#use((run) => pool.add(run));
  }

  /**
   * @template T
   * @param {(run: Run) => T} call
   */
  #use(call) {
    return checked(() => this.#held.use(call));
  }

  get steps() {
    return this.#use((run) => run.steps());
  }

  get step() {
    return this.#use((run) => run.step());
  }

  /**
   * @param {number | "last"} step
   * @param {never} [options]
   */
  seek(step, options) {
    checkOptions("seek", options);
    const wanted = step === "last" ? this.steps : step;
    if (typeof wanted !== "number") throw new TypeError('a step is a number or "last"');
    if (!Number.isInteger(wanted) || wanted < 0 || wanted > this.steps) {
      throw new RangeError(`there is no step ${step}: the run has steps 0 to ${this.steps}`);
    }
    this.#use((run) => run.seek(wanted));
  }

  /**
   * @param {string} statements
   * @param {never} [options]
   */
  apply(statements, options) {
    checkOptions("apply", options);
    this.#use((run) => run.apply(bytesOf(statements)));
  }

  /** @type {Api["state"]} */
  state(options) {
    checkOptions("state", options, ["latest"]);
    return this.#use((run) => run.state(options?.latest ?? Infinity));
  }

  /** @param {never} [options] */
  stats(options) {
    checkOptions("stats", options);
    const pool = this.#newPool();
    Simulation.addTo(pool, this);
    return statsIn(pool);
  }

  /** @param {never} [options] */
  events(options) {
    checkOptions("events", options);
    return eachLine(this.#use((run) => run.events()), JSON.parse);
  }

  /** @param {never} [options] */
  eventLines(options) {
    checkOptions("eventLines", options);
    return eachLine(this.#use((run) => run.events()), (line) => `${line}\n`);
  }

  /** @param {never} [options] */
  digest(options) {
    checkOptions("digest", options);
    return this.#use((run) => run.digest());
  }

  /** @param {never} [options] */
  scenario(options) {
    checkOptions("scenario", options);
    return this.#use((run) => run.scenario());
  }

  /** @type {Api["svg"]} */
  svg(views, options) {
    return this.#use((run) => run.svg(pictureOptions("svg", views, options, [...PICTURE_OPTIONS, "step"])));
  }

  /** @type {Api["animation"]} */
  animation(views, options) {
    return this.#use((run) => run.animation(pictureOptions("animation", views, options, [...PICTURE_OPTIONS, "step", "loop", "speed"])));
  }

  /** @type {Api["frames"]} */
  frames(views, options) {
    return this.#use((run) => run.frames(pictureOptions("frames", views, options, [...PICTURE_OPTIONS])));
  }

  /** @type {Api["mermaid"]} */
  mermaid(options) {
    return this.#use((run) => run.mermaid(pictureOptions("mermaid", [], options, ["heartbeats", "hide", "from", "to"])));
  }

  free() {
    this.#held.free();
  }
}
