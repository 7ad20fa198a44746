// What needs the wasm: running a scenario for its figure, and the reader taking over.
import { h } from "./tree.js";

/** @import { Figure, Press, Settings, Source } from "./figure.d.ts" */
/** @import { Tree } from "./tree.js" */
/** @typedef {Pick<typeof import("./stopsign-lean.js"), "FigureMaker">} Build */

/** How long a long run may keep the thread at a time. */
const SLICE_MILLIS = 40;

/**
 * The wasm throws what is wrong with a scenario as JSON.
 * @template T
 * @param {() => T} call
 */
function checked(call) {
  try {
    return call();
  } catch (thrown) {
    throw typeof thrown === "string" ? JSON.parse(thrown) : new Error("Stopsign has stopped: it is out of memory, or has met a bug of its own.", { cause: thrown });
  }
}

const parsed = (/** @type {() => string | undefined} */ call) => JSON.parse(checked(call) ?? "");

/**
 * Runs a scenario, and keeps the run until `signal` aborts.
 * @param {Build} build
 * @param {Source} source
 * @param {AbortSignal} signal
 * @param {(progress: Tree) => Element | undefined} tell Shows it, and returns the element round it.
 * @returns {Promise<(settings: Settings) => Figure | undefined>} No figure can show some links, such as a comparison.
 */
export async function run({ FigureMaker }, source, signal, tell) {
  signal.throwIfAborted();
  const maker = checked(() => ("link" in source ? FigureMaker.ofLink(source.link) : FigureMaker.ofFile(source.bytes, source.isLesson)));
  if (!maker) return () => undefined;
  signal.addEventListener("abort", () => maker.free());
  let isCancelled = false;
  const cancel = () => (isCancelled = true);
  for (let began = performance.now(); !checked(() => maker.work()); ) {
    if (performance.now() - began < SLICE_MILLIS) continue;
    const bar = h("label", {}, "Running… ", h("progress", { max: 1, value: maker.progress() }));
    const shown = tell(h("p", { class: "running" }, bar, h("button", { type: "button" }, "Cancel")));
    shown?.querySelector(".running button")?.addEventListener("click", cancel);
    await new Promise((resume) => setTimeout(resume));
    signal.throwIfAborted();
    if (isCancelled) throw new Error("Cancelled.");
    began = performance.now();
  }
  return (settings) => ({
    ...parsed(() => maker.outline(Object.keys(settings), Object.values(settings).map(String))),
    isBaked: false,
    words: ({ stop, step }) => parsed(() => maker.words(stop, step)),
    pictures({ stop, step, picked, scrolled }, sizes, moves) {
      const frames = Int32Array.from(sizes.flatMap((size, view) => [...size, scrolled[view] ?? -1]));
      return parsed(() => maker.pictures(stop, step, picked, frames, moves));
    },
  });
}

/**
 * Starts the full player. What its figure has told the page already is not told again.
 * @param {typeof import("./stopsign-full.js")} build
 * @param {Element} root
 * @param {Source} source
 * @param {{ step: number, beat?: number, picked?: string, press?: Press } | undefined} resume
 * @param {(name: string) => string | undefined} attribute
 * @param {(kind: string, detail: Record<string, unknown>) => void} report
 */
export function takeOver(build, root, source, resume, attribute, report) {
  let [told, isFirst] = [resume?.step ?? -1, true];
  const mounted = build.mountPlayer(root, {
    attribute,
    ready: (/** @type {number} */ step, /** @type {number} */ steps) => report("ready", { step, steps }),
    stepped(/** @type {number} */ step, /** @type {number} */ steps, /** @type {number} */ time, /** @type {string} */ sentence) {
      if (!isFirst) told = -1;
      isFirst = false;
      if (step !== told) report("step", { step, steps, time, sentence });
    },
    violated: (/** @type {number} */ step, /** @type {string} */ check, /** @type {string} */ message) => step > told && report("violation", { step, check, message }),
    failed: (/** @type {string} */ message, /** @type {number=} */ line, /** @type {number=} */ column) => resume || report("error", { message, line, column }),
  });
  const presses = resume && [resume.beat !== undefined && `beat ${resume.beat}`, `seek ${resume.step}`, resume.picked && `pick ${resume.picked}`, resume.press];
  const replay = (presses ?? []).filter((press) => typeof press === "string");
  if ("link" in source) mounted.openLink(source.link, replay);
  else mounted.open(source.bytes, source.isLesson, replay);
  return mounted;
}
