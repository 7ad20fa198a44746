// The two builds of the wasm. Each is downloaded at most once, when it is first wanted.

/** @typedef {typeof import("./stopsign-full.js")} Full */
/** @typedef {typeof import("./stopsign-lean.js")} Lean */

/** @type {Promise<Full> | undefined} */
let full;
/** @type {Promise<Lean> | undefined} */
let lean;

export function fullBuild() {
  return (full ??= start(import("./stopsign-full.js"), new URL("./stopsign-full_bg.wasm", import.meta.url)));
}

/** The full build does all that the lean one does, so a page that has it needs no other. */
export function playbackBuild() {
  return full ?? (lean ??= start(import("./stopsign-lean.js"), new URL("./stopsign-lean_bg.wasm", import.meta.url)));
}

/**
 * @template {Full | Lean} Build
 * @param {Promise<Build>} loading
 * @param {URL} url
 */
async function start(loading, url) {
  // Node cannot fetch a file.
  const wasm = url.protocol === "file:" ? process.getBuiltinModule("node:fs/promises").readFile(url) : fetch(url);
  const [build, module_or_path] = await Promise.all([loading, wasm]);
  await build.default({ module_or_path });
  return build;
}
