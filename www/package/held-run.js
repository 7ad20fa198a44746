// The garbage collector does not see the wasm's memory, and frees none of it during a loop of calls.
// So only the runs used last stay there. The others are parked as text, and run again when needed.

/** @typedef {import("./stopsign-full.js").Run} Run */

const MOST_RUNS = 256;
const MOST_BYTES = 1.5e9;

/** The size of each run in the wasm's memory, the one used last at the end. @type {Map<WeakRef<HeldRun>, number>} */
const residents = new Map();
let residentBytes = 0;

/** @param {WeakRef<HeldRun>} resident */
function forget(resident) {
  residentBytes -= residents.get(resident) ?? 0;
  residents.delete(resident);
}

export class HeldRun {
  #self = new WeakRef(this);
  /** @type {Run | undefined} */
  #run;
  /** @type {unknown} */
  #parked;
  /** @type {(parked: unknown) => Run} */
  #resume;

  /**
   * @param {Run} run
   * @param {(parked: unknown) => Run} resume
   */
  constructor(run, resume) {
    [this.#run, this.#resume] = [run, resume];
    this.#noteUse(run);
  }

  /**
   * @template T
   * @param {(run: Run) => T} call
   */
  use(call) {
    if (this.#parked) [this.#run, this.#parked] = [this.#resume(this.#parked), undefined];
    const run = this.#run;
    if (!run) throw new Error("this simulation has been freed");
    this.#noteUse(run);
    return call(run);
  }

  free() {
    forget(this.#self);
    this.#run?.free();
    [this.#run, this.#parked] = [undefined, undefined];
  }

  /** @param {Run} run */
  #noteUse(run) {
    forget(this.#self);
    const bytes = run.bytes();
    for (const oldest of residents.keys()) {
      if (residents.size < MOST_RUNS && residentBytes + bytes <= MOST_BYTES) break;
      const held = oldest.deref();
      if (held) held.#park();
      else forget(oldest);
    }
    residents.set(this.#self, bytes);
    residentBytes += bytes;
  }

  #park() {
    const parked = this.#run?.park();
    this.free();
    this.#parked = parked;
  }
}
