// The JavaScript API. stopsign.d.ts documents it.
import { fullBuild } from "./builds.js";

/** @typedef {import("./stopsign.d.ts").Simulation} Api */
/** @typedef {import("./stopsign-full.js").Run} Run */
/** @typedef {{ message: string, help: string, line: number, column: number, kind: "unusable" | "failed" }} Problem */

/** How long a long run may keep the thread at a time. */
const SLICE_MILLIS = 40;
const PICTURE_OPTIONS = ["theme", "width", "caption", "heartbeats"];

export class ScenarioError extends Error {
  name = "ScenarioError";

  /**
   * @param {Problem} problem
   * @param {Api} [simulation]
   */
  constructor({ message, help, line, column, kind }, simulation) {
    super(`line ${line}, column ${column}: ${message}; ${help}`);
    this.line = line;
    this.column = column;
    this.kind = kind;
    this.help = help;
    this.simulation = simulation;
  }
}

/**
 * The wasm throws a problem as plain data.
 * @template T
 * @param {() => T} call
 */
function checked(call) {
  try {
    return call();
  } catch (thrown) {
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
 * @param {unknown} views
 * @param {object} options
 */
function pictureOptions(views, options) {
  const names = [views ?? []].flat();
  if (names.some((name) => typeof name !== "string")) throw new TypeError('the views come first, as in svg("slots", { theme: "dark" })');
  const stray = Object.keys(options).find((name) => !PICTURE_OPTIONS.includes(name));
  if (stray) throw new TypeError(`there is no option \`${stray}\`: there are ${PICTURE_OPTIONS.join(", ")}`);
  return { ...options, views: names.join(" ").match(/[^\s,]+/g) };
}

/** @type {typeof import("./stopsign.d.ts").simulate} */
export async function simulate(text, { signal, onProgress } = {}) {
  const bytes = bytesOf(text);
  const { Recording } = await fullBuild();
  signal?.throwIfAborted();
  const recording = checked(() => new Recording(bytes));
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
    recording.free();
    throw error;
  }
  const run = recording.finish();
  const [simulation, failure] = [new Simulation(run), run.failure()];
  if (failure) throw new ScenarioError(failure, simulation);
  return simulation;
}

/** @implements {Api} */
class Simulation {
  /** @type {Run | undefined} */
  #held;

  /** @param {Run} run */
  constructor(run) {
    this.#held = run;
  }

  get #run() {
    if (!this.#held) throw new Error("this simulation has been freed");
    return this.#held;
  }

  get steps() {
    return this.#run.steps();
  }

  get step() {
    return this.#run.step();
  }

  /** @type {Api["seek"]} */
  seek(step) {
    const wanted = step === "last" ? this.steps : step;
    if (typeof wanted !== "number") throw new TypeError('a step is a number or "last"');
    if (!Number.isInteger(wanted) || wanted < 0 || wanted > this.steps) {
      throw new RangeError(`there is no step ${step}: the run has steps 0 to ${this.steps}`);
    }
    this.#run.seek(wanted);
  }

  /** @type {Api["apply"]} */
  apply(statements) {
    checked(() => this.#run.apply(bytesOf(statements)));
  }

  /** @type {Api["state"]} */
  state({ latest = Infinity } = {}) {
    return this.#run.state(latest);
  }

  digest() {
    return this.#run.digest();
  }

  scenario() {
    return this.#run.scenario();
  }

  /** @type {Api["svg"]} */
  svg(views, options = {}) {
    return this.#run.svg(pictureOptions(views, options));
  }

  /** @type {Api["frames"]} */
  frames(views, options = {}) {
    return this.#run.frames(pictureOptions(views, options));
  }

  /** @type {Api["mermaid"]} */
  mermaid(options = {}) {
    return this.#run.mermaid(pictureOptions(undefined, options));
  }

  free() {
    this.#held?.free();
    this.#held = undefined;
  }
}
