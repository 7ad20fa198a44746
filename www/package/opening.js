// Shows the first picture, which `crate-site` has drawn, until the wasm has come.
// It keeps the presses made meanwhile, and repeats them on the live page.

/** @typedef {{ outline: number, numbers: string, width: number, height: number }} Sketch */
/** @typedef {Sketch & { least: number, columns: number, rows: number, rise: number, wider: string, tallest: string }} Grid */
/** @typedef {(root: Element) => void} Press */

/**
 * `crate-site` fills this in. In a script it is read off the main thread, as it would not be in the page.
 * @type {{ pieces: string[], outlines: string[], clusters: Sketch[], grids: Grid[] }}
 */
const SKETCHES = JSON.parse("{{sketches}}");
/** Where `crate-app`'s keeper has the work that a reload brings back. */
const TAB_KEY = "stopsign/tab";
const CONTROLS = "button, input, select, [tabindex]";
const PRESSES = ["click", "mousedown", "input", "keydown", "drop"];

export class Opening {
  #page;
  /** @type {Press[]} */
  #presses = [];
  /** @type {Element | undefined} */
  #lastButton;
  #listening = new AbortController();
  /** The size of the cluster's frame, and that which its picture is laid out for. @type {number[] | undefined} */
  layout;

  /** `undefined` if the address or the tab's own work will open something else. */
  static show() {
    const page = /** @type {HTMLElement} */ (document.getElementById("opening"));
    return location.hash || hasWork() ? void page.remove() : new Opening(page);
  }

  /** @param {HTMLElement} page */
  constructor(page) {
    this.#page = page;
    const unwanted = matchMedia("(prefers-reduced-motion: reduce)").matches ? "playing" : "still";
    for (const part of page.querySelectorAll(`[data-if=${unwanted}]`)) part.remove();
    this.#find(".panes").style.setProperty("--machines", page.dataset.machines ?? "");
    page.hidden = false;
    this.#draw();
    const options = { signal: this.#listening.signal, capture: true };
    addEventListener("resize", () => this.#draw(), options);
    // Or the browser would leave the page to show a file that is dropped on it.
    for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault(), options);
    for (const kind of PRESSES) addEventListener(kind, (event) => this.#keep(event), options);
  }

  /** Nobody is waiting for the paint of a tab in the background, and none comes. */
  async painted() {
    if (!document.hidden) await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    // The browser's own controls would have held the picture up by a tenth.
    for (const control of this.#page.querySelectorAll("template")) control.replaceWith(control.content);
  }

  /**
   * Gives way to the page in `root`, once that has its pictures.
   * @param {Element} root
   */
  async giveWay(root) {
    const isDrawn = () => root.hasChildNodes() && !root.querySelector(".frame:empty, .slot-scroller > :empty, .drawing:empty");
    await new Promise((done) => {
      const observer = new MutationObserver(() => isDrawn() && done(observer.disconnect()));
      if (isDrawn()) done(undefined);
      else observer.observe(root, { childList: true, subtree: true });
    });
    // A press needs the same button to go down and to come up.
    while (this.#page.querySelector("button:active")) await new Promise((done) => setTimeout(done, 20));
    const focused = this.#page.querySelector(":focus");
    this.remove();
    if (focused) twinOf(focused, root)?.focus({ preventScroll: true });
    for (const press of this.#presses) {
      press(root);
      await new Promise((done) => setTimeout(done));
    }
  }

  remove() {
    this.#listening.abort();
    this.#page.remove();
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement} */ (this.#page.querySelector(selector));
  }

  #draw() {
    const [frame, scroller] = [this.#find(".frame"), this.#find(".slot-scroller")];
    const [width, height, gridWidth, gridHeight] = [frame, scroller].flatMap((box) => [box.clientWidth, box.clientHeight]);
    const { pieces, outlines, clusters, grids } = SKETCHES;
    /** @type {(box: Element, sketch: Sketch, numbers: number[]) => Element} */
    const put = (box, sketch, numbers) => {
      const drawing = /** @type {Element} */ (box.querySelector(".drawing"));
      drawing.innerHTML = listed(outlines[sketch.outline]).map((piece, index) => pieces[piece] + (numbers[index] ?? "")).join("");
      return drawing.children[0];
    };

    // The largest that fits, unless it leaves much of the frame empty.
    const worth = (/** @type {Sketch} */ sketch) => {
      const [across, down] = [sketch.width / width, sketch.height / height];
      return Math.max(across, down) > 1 ? 0 : across * down * Math.min(across / down, down / across) ** 2;
    };
    const cluster = clusters.reduce((best, sketch) => (worth(sketch) > worth(best) ? sketch : best));
    const picture = put(frame, cluster, listed(cluster.numbers));
    picture.setAttribute("width", String(width));
    picture.setAttribute("height", String(height));
    this.layout = worth(cluster) > 0 ? [width, height, cluster.width, cluster.height] : undefined;

    const grid = grids.findLast(({ least }) => least <= gridWidth) ?? grids[0];
    const wider = Math.floor((gridWidth - grid.width) / grid.columns) / 2;
    const taller = Math.min(Math.floor((gridHeight - grid.height) / grid.rows) / grid.rise, 1);
    const [numbers, across, down] = [grid.numbers, grid.wider, grid.tallest].map(listed);
    put(scroller, grid, numbers.map((number, index) => Math.round(number + across[index] * wider + down[index] * taller)));
  }

  /** @param {Event} event */
  #keep(event) {
    // The live page may be listening already, and must not hear of a press before the earlier ones.
    event.stopImmediatePropagation();
    const target = /** @type {Element} */ (event.target);
    const press = pressOf(event, target);
    if (!press) return;
    // A button that seems dead is pressed again, which would undo the first press.
    const button = event.type === "click" ? (target.closest("button:not([data-repeats])") ?? undefined) : undefined;
    if (button && button === this.#lastButton) return;
    this.#lastButton = button;
    button?.classList.add("awaited");
    this.#page.classList.add("pressed");
    this.#presses.push(press);
  }
}

/** @param {string} numbers */
function listed(numbers) {
  return numbers.split(" ").map(Number);
}

function hasWork() {
  try {
    return sessionStorage.getItem(TAB_KEY) !== null;
  } catch {
    // The browser refuses storage, and so has kept nothing.
    return false;
  }
}

/**
 * What would do to the live page what `event` was meant to.
 * @param {Event} event
 * @param {Element} target
 * @returns {Press | undefined}
 */
function pressOf(event, target) {
  const bubbling = { bubbles: true, cancelable: true };
  const [button, picked] = [target.closest("button"), target.closest("[data-pick]")?.getAttribute("data-pick")];
  if (event.type === "click" && button) return (root) => twinOf(button, root)?.click();
  if (event.type === "mousedown" && picked) {
    return (root) => root.querySelector(`[data-pick="${picked}"]`)?.dispatchEvent(new MouseEvent("mousedown", bubbling));
  }
  if (event.type === "input") {
    const { value } = /** @type {HTMLInputElement} */ (target);
    return (root) => {
      const twin = twinOf(target, root);
      if (twin) for (const kind of ["input", "change"]) Object.assign(twin, { value }).dispatchEvent(new Event(kind, bubbling));
    };
  }
  if (event instanceof DragEvent) {
    // The event's own list is emptied once it has been handled.
    const dataTransfer = new DataTransfer();
    for (const file of event.dataTransfer?.files ?? []) dataTransfer.items.add(file);
    return (root) => root.querySelector(".page")?.dispatchEvent(new DragEvent("drop", { ...bubbling, dataTransfer }));
  }
  if (event instanceof KeyboardEvent && !/^(Tab|Shift)$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    return (root) => (twinOf(target, root) ?? root).dispatchEvent(new KeyboardEvent("keydown", { ...bubbling, key: event.key }));
  }
}

/**
 * The live page's control of the same name.
 * @param {Element} control
 * @param {Element} root
 */
function twinOf(control, root) {
  const nameOf = (/** @type {Element} */ element) => element.getAttribute("aria-label") ?? element.textContent;
  const controls = /** @type {HTMLElement[]} */ ([...root.querySelectorAll(CONTROLS)]);
  return controls.find((twin) => twin.localName === control.localName && nameOf(twin) === nameOf(control));
}
