// Holds somebody's node and the simulator together, so that one can call the other without waiting.
// It can fetch nothing: sandbox.js hands it the text of every module.

/** The page looks for this name in errors. */
const FILE = "node.js";
const HELPER = /(\bfrom\s*)(["'])(?:[^"'\n]*\/)?stopsign(?:-node\.js|\/node)\2/g;

const moduleOf = (/** @type {string} */ text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));

/**
 * The line of an error in loading a module. A syntax error has no stack, and tells it only when reported.
 * @param {unknown} error
 * @param {string} url
 */
function lineOf(error, url) {
  let line = 0;
  self.onerror = (_, file, number) => ((line = (file === url && number) || 0), true);
  reportError(error);
  self.onerror = null;
  return line;
}

/** Returns a function that takes what has been logged. */
function captureLog() {
  let log = "";
  const shown = (/** @type {unknown} */ value) => {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value, (_, inner) => (inner instanceof Set || inner instanceof Map ? [...inner] : inner));
    } catch {
      return String(value);
    }
  };
  for (const level of /** @type {const} */ (["debug", "log", "info", "warn", "error"])) {
    console[level] = (...values) => (log += `${values.map(shown).join(" ")}\n`);
  }
  return () => {
    const taken = log;
    log = "";
    return taken;
  };
}

/**
 * @param {string} code
 * @param {string} helperText
 */
async function load(code, helperText) {
  const takeLog = captureLog();
  const helperUrl = moduleOf(helperText);
  /** @type {typeof import("./stopsign-node.js")} */
  const { Instances, Node } = await import(helperUrl);
  const url = moduleOf(code.replace(HELPER, `$1"${helperUrl}"`));
  const named = (/** @type {string} */ text) => text.replaceAll(url.slice(url.lastIndexOf("/") + 1), FILE);

  const { default: nodeClass } = await import(url).catch((error) => {
    const line = lineOf(error, url);
    throw `${line ? `${FILE}:${line}: ` : ""}${String(error).replace(helperUrl, "stopsign-node.js")}`;
  });
  if (!(nodeClass?.prototype instanceof Node)) throw "the code must have `export default class … extends Node`";

  let instances = new Instances(nodeClass);
  return {
    takeLog,
    restart: () => (instances = new Instances(nodeClass)),
    /** @param {string} request */
    answer(request) {
      const answer = instances.answer(request);
      return answer.startsWith('{"error"') ? named(answer) : answer;
    },
  };
}

self.onmessage = async ({ data: { code, helper, bindings, wasm }, ports: [port] }) => {
  self.onmessage = null;
  port.postMessage("started");
  const fail = (/** @type {unknown} */ cause) => port.postMessage({ Failed: String(cause) });
  try {
    /** @type {typeof import("./stopsign-full.js")} */
    const { default: init, Sandboxed } = await import(moduleOf(bindings));
    await init({ module_or_path: wasm });
    const sandboxed = new Sandboxed(await load(code, helper));
    port.onmessage = ({ data }) => {
      try {
        sandboxed.serve(data, (/** @type {unknown} */ report) => port.postMessage(report));
      } catch (cause) {
        fail(cause);
      }
    };
  } catch (cause) {
    fail(cause);
  }
};
