// Paints pictures on canvases from a worker, for when they change too fast to be worth elements.
// `crate-web/src/browser/rush.rs` says when, and `shape/strokes.rs` what.

/**
 * How a brush paints, as the style sheets have it.
 * @typedef {object} Look
 * @property {string} tag
 * @property {boolean} isTile It is part of the hatching, and is not painted where it stands.
 * @property {string} fill
 * @property {number} fillAlpha
 * @property {string} stroke
 * @property {number} strokeAlpha
 * @property {boolean} isStruck
 * @property {Partial<OffscreenCanvasRenderingContext2D>} settings
 * @property {number[]} dashes
 */

/** @typedef {{ id: number, canvas?: OffscreenCanvas, density?: number, ground?: string, looks?: [number, Look][], numbers?: Int32Array, texts?: string }} Order */

export class Painter {
  /** @type {Worker | undefined} */
  #worker;
  #isReady = false;
  #easels = 0;
  /** @type {Order[]} */
  #orders = [];
  /** An element for each brush, within that of its parent. They are in the page only while they are read. @type {Element[]} */
  #samples = [document.createElement("div")];
  /** How many of them the worker knows the look of. */
  #told = 1;

  constructor() {
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => (this.#told = 1));
  }

  /**
   * @param {number} parent
   * @param {string} tag
   * @param {string} classes
   * @param {number} fontSize
   */
  addBrush(parent, tag, classes, fontSize) {
    const sample = document.createElementNS("http://www.w3.org/2000/svg", tag);
    sample.setAttribute("class", classes);
    if (fontSize) sample.setAttribute("font-size", String(fontSize));
    this.#samples.push(this.#samples[parent].appendChild(sample));
  }

  /**
   * Lays a canvas over the picture in `container`. There is none until the worker has started.
   * @param {HTMLElement} container
   */
  cover(container) {
    this.#worker ??= this.#start();
    if (!this.#isReady) return undefined;
    const [id, element] = [this.#easels++, document.createElement("canvas")];
    const density = (devicePixelRatio * container.getBoundingClientRect().width) / container.offsetWidth || 1;
    element.ariaHidden = "true";
    container.append(element);
    const canvas = element.transferControlToOffscreen();
    this.#worker.postMessage([{ id, canvas, density }], [canvas]);
    let size = "";
    return {
      /**
       * @param {Int32Array<ArrayBuffer>} numbers
       * @param {string} texts
       */
      paint: (numbers, texts) => {
        const wanted = `width: ${numbers[0]}px; height: ${numbers[1]}px`;
        if (size !== wanted) element.style.cssText = size = wanted;
        this.#send({ id, numbers, texts, ...this.#news() });
      },
      remove: () => {
        element.remove();
        this.#send({ id });
      },
    };
  }

  /**
   * Waking the worker is dear, so the pictures of one step go together.
   * @param {Order} order
   */
  #send(order) {
    if (this.#orders.push(order) === 1) queueMicrotask(() => this.#worker?.postMessage(this.#orders.splice(0)));
  }

  #start() {
    const worker = new Worker(new URL("./painter-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = () => (this.#isReady = true);
    worker.onerror = () => (this.#isReady = false);
    return worker;
  }

  /** The looks that the worker lacks. */
  #news() {
    if (this.#told === this.#samples.length) return {};
    const ground = /** @type {HTMLElement} */ (this.#samples[0]);
    ground.style.cssText = "display: none; background: var(--card)";
    document.body.append(ground);
    const looks = this.#samples.slice(this.#told).map((sample, index) => [this.#told + index, lookOf(sample)]);
    const news = { looks, ground: getComputedStyle(ground).backgroundColor };
    ground.remove();
    this.#told = this.#samples.length;
    return news;
  }
}

/**
 * @param {Element} sample
 * @returns {Look}
 */
function lookOf(sample) {
  const style = getComputedStyle(sample);
  /** @type {(element: Element | null) => number} */
  const opacity = (element) => (element instanceof SVGElement ? Number(getComputedStyle(element).opacity) * opacity(element.parentElement) : 1);
  const paint = (/** @type {string} */ value) => (value.toLowerCase() === "currentcolor" ? style.color : value);
  const type = { font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`, textAlign: style.textAnchor === "middle" ? "center" : style.textAnchor };
  const line = { lineWidth: parseFloat(style.strokeWidth), lineCap: style.strokeLinecap, lineJoin: style.strokeLinejoin };
  return {
    tag: sample.localName,
    isTile: sample.parentElement?.localName === "pattern",
    fill: paint(style.fill),
    fillAlpha: Number(style.fillOpacity) * opacity(sample),
    stroke: paint(style.stroke),
    strokeAlpha: Number(style.strokeOpacity) * opacity(sample),
    isStruck: style.textDecorationLine === "line-through",
    settings: /** @type {Look["settings"]} */ (sample.localName === "text" ? type : line),
    dashes: style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? [],
  };
}
