// The two builds of the wasm. Each is downloaded at most once, when it is first wanted.

/** @typedef {typeof import("./stopsign-full.js")} Full */
/** @typedef {typeof import("./stopsign-lean.js")} Lean */

/** A failed download is forgotten, so that it can be tried again. @type {{ full?: Promise<Full>, lean?: Promise<Lean> }} */
const builds = {};

export function fullBuild() {
  return (builds.full ??= start("full", import("./stopsign-full.js"), new URL("./stopsign-full_bg.wasm", import.meta.url)));
}

/** The full build does all that the lean one does, so a page that has it needs no other. */
export function playbackBuild() {
  return builds.full ?? (builds.lean ??= start("lean", import("./stopsign-lean.js"), new URL("./stopsign-lean_bg.wasm", import.meta.url)));
}

/**
 * @template {Full | Lean} Build
 * @param {"full" | "lean"} name
 * @param {Promise<Build>} loading
 * @param {URL} url
 */
async function start(name, loading, url) {
  // Node cannot fetch a file.
  const wasm = url.protocol === "file:" ? process.getBuiltinModule("node:fs/promises").readFile(url) : fetch(url);
  try {
    const [build, module_or_path] = await Promise.all([loading, wasm]);
    await build.default({ module_or_path });
    return build;
  } catch (error) {
    delete builds[name];
    throw error;
  }
}
