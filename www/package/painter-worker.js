// Paints what painter.js sends. `Strokes` in `shape/strokes.rs` has the form of a picture.

/** @typedef {import("./painter.js").Look} Look */
/** @typedef {import("./painter.js").Order} Order */
/** @typedef {OffscreenCanvasRenderingContext2D} Context */
/** @typedef {{ context: Context, density: number, due?: { numbers: Int32Array, texts: string } }} Easel */

/** The side of a tile of `Form::Hatch`, which is turned by 45°. */
const TILE = 7;

/** @type {Map<number, Easel>} */
const easels = new Map();
/** By brush. @type {Look[]} */
const looks = [];
let ground = "";
let timer = 0;

self.onmessage = (/** @type {MessageEvent<Order[]>} */ { data }) => {
  data.forEach(take);
  // A slow machine skips to the latest picture, and does not fall behind.
  timer ||= requestAnimationFrame(paintWhatIsDue);
};
self.postMessage("ready");

/**
 * A new canvas, a picture for one, or else its end.
 * @param {Order} order
 */
function take(order) {
  const { id, canvas, density = 1, numbers, texts = "" } = order;
  for (const [brush, look] of order.looks ?? []) looks[brush] = look;
  ground = order.ground ?? ground;
  const easel = easels.get(id);
  if (canvas) easels.set(id, { context: /** @type {Context} */ (canvas.getContext("2d")), density });
  else if (easel && numbers) easel.due = { numbers, texts };
  else easels.delete(id);
}

function paintWhatIsDue() {
  timer = 0;
  for (const easel of easels.values()) {
    if (easel.due) paint(easel, easel.due.numbers, easel.due.texts.split("\n"));
    easel.due = undefined;
  }
}

/**
 * @param {Easel} easel
 * @param {Int32Array} numbers
 * @param {string[]} texts
 */
function paint({ context, density }, numbers, texts) {
  let [at, textAt] = [0, 0];
  const next = () => numbers[at++];
  const [width, height, across, down] = [Math.round(next() * density), Math.round(next() * density), next(), next()];
  if (context.canvas.width !== width || context.canvas.height !== height) Object.assign(context.canvas, { width, height });
  context.resetTransform();
  Object.assign(context, { globalAlpha: 1, fillStyle: ground, textRendering: "geometricPrecision" });
  context.fillRect(0, 0, width, height);
  const scale = Math.min(width / across, height / down);
  context.setTransform(scale, 0, 0, scale, (width - across * scale) / 2, (height - down * scale) / 2);

  /** @type {CanvasPattern | string} */
  let hatching = ground;
  while (at < numbers.length) {
    const look = looks[next()];
    Object.assign(context, look.settings);
    context.fillStyle = look.fill.startsWith("url") ? hatching : look.fill;
    context.globalAlpha = look.fillAlpha;
    if (look.tag === "text") {
      write(context, look, texts[textAt++], next(), next());
      continue;
    }
    const path = new Path2D(look.tag === "path" ? texts[textAt++] : undefined);
    if (look.tag === "rect") path.roundRect(next(), next(), next(), next(), next());
    if (look.tag === "circle") path.arc(next(), next(), next(), 0, 2 * Math.PI);
    if (look.isTile) {
      hatching = tiled(look, path) ?? ground;
      continue;
    }
    if (look.fill !== "none" && look.fillAlpha > 0) context.fill(path);
    outline(context, look, path);
  }
}

/**
 * @param {Context} context
 * @param {Look} look
 * @param {Path2D} path
 */
function outline(context, look, path) {
  if (look.stroke === "none" || look.strokeAlpha === 0) return;
  context.strokeStyle = look.stroke;
  context.globalAlpha = look.strokeAlpha;
  context.setLineDash(look.dashes);
  context.stroke(path);
}

/**
 * @param {Context} context
 * @param {Look} look
 * @param {string} words
 * @param {number} x
 * @param {number} y
 */
function write(context, look, words, x, y) {
  context.fillText(words, x, y);
  if (!look.isStruck) return;
  const { actualBoundingBoxLeft, fontBoundingBoxAscent, width } = context.measureText(words);
  context.fillRect(x - actualBoundingBoxLeft, y - fontBoundingBoxAscent / 3, width, 1);
}

/**
 * @param {Look} look
 * @param {Path2D} path
 */
function tiled(look, path) {
  const tile = /** @type {Context} */ (new OffscreenCanvas(TILE, TILE).getContext("2d"));
  outline(Object.assign(tile, look.settings), look, path);
  const pattern = tile.createPattern(tile.canvas, "repeat");
  pattern?.setTransform(new DOMMatrix().rotate(45));
  return pattern;
}
