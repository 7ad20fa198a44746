// Checking the options of the API's calls. One that would be ignored is refused.

/** What an option must be: in words, and as a test. @typedef {[string, (value: unknown) => boolean]} Kind */

/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/** @type {Kind} */
const PLACE = ['a step, "last" or a sentence such as "sentence-2"', (value) => isCount(value) || isText(value)];
/** @type {Kind} */
const FLAG = ["true or false", (value) => typeof value === "boolean"];

/** @satisfies {Record<string, Kind>} */
const KINDS = {
  seed: ["a whole number from 0, as a bigint if it is 2^53 or more, and below 2^64", (value) => (typeof value === "bigint" ? BigInt.asUintN(64, value) === value : isCount(value))],
  node: ["a class that extends `Node` of stopsign/node", (value) => typeof Object(value).prototype?.decide === "function"],
  // Not `instanceof`: a signal may come from another frame.
  signal: ["an AbortSignal", (value) => typeof Object(value).throwIfAborted === "function"],
  onProgress: ["a function", (value) => typeof value === "function"],
  latest: ["a whole number from 0", (value) => isCount(value) || value === Infinity],
  theme: ['"light", "dark" or "auto"', isText],
  layout: ['"stacked" or "side-by-side"', isText],
  fit: ['a box, such as "16:9" or "1280x720"', isText],
  select: ['a thing to highlight, such as "node-2"', isText],
  by: ['"sentence" or "step"', isText],
  hide: ["a kind of envelope, or a list of them", (value) => [value].flat().every(isText)],
  step: PLACE,
  from: PLACE,
  to: PLACE,
  loop: FLAG,
  speed: ["a number", Number.isFinite],
  width: ["a whole number of pixels", (value) => isCount(value) && Number(value) < 2 ** 32],
  caption: FLAG,
  heartbeats: FLAG,
};

/** Those that every kind of picture takes. */
export const PICTURE_OPTIONS = /** @type {const} */ (["theme", "width", "fit", "layout", "caption", "select", "heartbeats", "hide", "from", "to", "by"]);

/**
 * Throws unless `options` has only those in `names`, each of its kind or undefined.
 * @param {string} call
 * @param {unknown} options
 * @param {(keyof typeof KINDS)[]} names
 */
export function checkOptions(call, options, names = []) {
  if (options === undefined) return;
  if (names.length === 0) throw new TypeError(`\`${call}\` takes no options`);
  if (Object.prototype.toString.call(options) !== "[object Object]") throw new TypeError(`the options of \`${call}\` are an object, with any of ${names.join(", ")}`);
  for (const [given, value] of Object.entries(/** @type {object} */ (options))) {
    const name = names.find((known) => known === given);
    if (!name) throw new TypeError(`\`${call}\` has no option \`${given}\`: it has ${names.join(", ")}`);
    const [description, fits] = KINDS[name];
    if (value !== undefined && !fits(value)) throw new TypeError(`the option \`${name}\` is ${description}`);
  }
}
