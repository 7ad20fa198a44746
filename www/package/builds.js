// The two builds of the wasm. Each is downloaded at most once, when it is first wanted.
import { carried, request } from "./download.js";

/** @typedef {typeof import("./stopsign-full.js")} Full */
/** @typedef {typeof import("./stopsign-lean.js")} Lean */

/** A failed download is forgotten, so that it can be tried again. @type {{ full?: Promise<Full>, lean?: Promise<Lean> }} */
const builds = {};

export function fullBuild() {
  return (builds.full ??= start("full", import("./stopsign-full.js")));
}

/** The full build does all that the lean one does, so a page that has it needs no other. */
export function playbackBuild() {
  return builds.full ?? (builds.lean ??= start("lean", import("./stopsign-lean.js")));
}

/**
 * @template {Full | Lean} Build
 * @param {"full" | "lean"} name
 * @param {Promise<Build>} loading
 */
async function start(name, loading) {
  try {
    const [build, module_or_path] = await Promise.all([loading, (carried.wasm ?? wasmBeside)(name)]);
    await build.default({ module_or_path });
    return build;
  } catch (error) {
    delete builds[name];
    throw error;
  }
}

/** @param {"full" | "lean"} name */
async function wasmBeside(name) {
  const file = `stopsign-${name}_bg.wasm`;
  const url = new URL(file, import.meta.url);
  // Node cannot fetch a file.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs/promises").readFile(url);
  // A browser keeps the compiled code only if it is given the response itself.
  return request(url, undefined, (response) => response);
}
