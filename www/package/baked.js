// A figure that was made beforehand, and so needs no wasm.
import { download, unzipped } from "./download.js";
import { h } from "./tree.js";

/** @import { Baked, Figure, Packed, Source } from "./figure.d.ts" */
/** @import { Tree } from "./tree.js" */

const FORMAT = 1;
const PARTS_OF_WORDS = 5;
const [TEXT, AS_LAST_TIME, REPEAT] = [-1, -2, -3];
/** A figure may come from anywhere, so it gets no element or attribute that runs or loads anything. */
const HARMLESS = /^(svg|g|rect|circle|path|text|tspan|title|pattern|animateTransform|div|p|pre|span|strong|code)( (?!on|style)[a-z][\w-]*)*$/i;
const DAMAGED = "This figure is damaged, or is not one. Make it with Share, or with `stopsign render FILE --output FIGURE.json`.";
const INLINE = "data:application/gzip;base64,";
/** Smaller than this, labels are hard to read, and a narrower layout is better. */
const LEAST_SCALE = 0.82;

/**
 * A figure of another format still has its link, and is run from that.
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Promise<Source>}
 */
export async function loadFigure(address, signal) {
  const bytes = address.startsWith(INLINE) ? undefined : await download(address, signal);
  try {
    // A content security policy may forbid fetching a `data:` address.
    /** @type {Baked} */
    const file = bytes ? JSON.parse(new TextDecoder().decode(bytes)) : await unzipped(address.slice(INLINE.length)).json();
    insist(file.format && file.link);
    return { link: file.link, baked: file.format === FORMAT ? figureOf(file) : undefined, settings: file.settings };
  } catch {
    throw new Error(DAMAGED);
  }
}

/** @param {unknown} condition */
function insist(condition) {
  if (!condition) throw new Error(DAMAGED);
}

/** @type {(file: Baked) => Figure} */
const figureOf = ({ trees, words, layouts, ...outline }) => {
  const { stops, views, settings, start } = outline;
  insist(settings && words[start] && words.length === stops.length && layouts[1].scrolls.length === stops.length * views.length);
  insist(trees.kinds.every(({ head }) => HARMLESS.test(head)));
  const treeAt = unpacker(trees);
  return {
    ...outline,
    isBaked: true,
    words: ({ stop }) => ({ ...words[stop], parts: Array.from({ length: PARTS_OF_WORDS }, (_, part) => treeAt(stop * PARTS_OF_WORDS + part)) }),
    pictures({ stop }, sizes) {
      const { first, scrolls } = layouts.find(({ width }) => sizes[0][0] >= width * LEAST_SCALE) ?? layouts[1];
      return sizes.map((_, view) => stop * sizes.length + view).map((index) => [treeAt(first + index), ...scrolls[index]]);
    },
  };
};

/**
 * Reads what crate-player's packing.rs writes, as far as it is asked for.
 * @param {Packed} packed
 */
function unpacker({ nodes, texts, kinds }) {
  const [trees, elements, successors] = /** @type {[Tree[], Tree[], Map<number, number>]} */ ([[], [], new Map()]);
  const makers = /** @type {ReturnType<typeof maker>[]} */ ([]);
  let [node, text] = [0, 0];
  /** @type {(siblings: Tree[], length: number, previous: number) => number} */
  const read = (siblings, length, previous) => {
    while (siblings.length < length) {
      const code = nodes[node++];
      insist(code < kinds.length);
      if (code === TEXT) {
        siblings.push(String(texts[text++]));
        continue;
      }
      const number = code >= 0 ? element(code) : code === AS_LAST_TIME ? Number(successors.get(previous)) : REPEAT - code;
      siblings.push(elements[number]);
      successors.set(previous, (previous = number));
    }
    return previous;
  };
  const element = (/** @type {number} */ kind) => {
    const tree = (makers[kind] ??= maker(kinds[kind]))();
    read(tree.children, nodes[node++], -2 - kind);
    return elements.push(tree) - 1;
  };
  let previous = -1;
  return (/** @type {number} */ index) => {
    previous = read(trees, index + 1, previous);
    return trees[index];
  };
}

/** Makes the elements of a kind, one after another. @param {Packed["kinds"][0]} kind */
function maker({ head, class: classes, columns }) {
  const [[tag, ...names], values] = [head.split(" "), columns.map((column) => column.split("\t"))];
  let row = 0;
  return () => {
    const tree = h(tag, { class: classes });
    names.forEach((name, index) => (tree.attributes[name] = values[index][row]));
    row++;
    return tree;
  };
}
