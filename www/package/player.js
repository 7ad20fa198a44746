// <stopsign-player>: finds the scenario and the wasm, and ties the Rust component to the page.
import { fullBuild, playbackBuild } from "./builds.js";
import { download, downloadLesson } from "./download.js";

/** @typedef {import("./stopsign-lean.js").Mounted} Mounted */

const SOURCES = ["src", "lesson", "link", "scenario"];
const SETTINGS = ["views", "step", "autoplay", "theme", "controls", "app"];
const INLINE = ':scope > script[type="text/plain" i]';
const NO_SOURCE = 'There is no scenario. Give the player `src`, `lesson`, or a `<script type="text/plain">` child.';

// What must hold before the wasm, which has the other styles, has loaded.
const SHELL = `
  :host { display: block; }
  /* A container has no width of its own to offer, in a dialog or a flex row. This offers up to 720px. */
  :host::before { display: grid; grid-template-columns: minmax(0, 720px); content: ""; }
  :host([hidden]), .shown + slot { display: none; }
  .root { all: initial; display: block; direction: ltr; color-scheme: inherit; visibility: inherit; }
  .root.system { color-scheme: light dark; }
  .root.broken { padding: 8px; border: 1px solid #c62d2d; color: inherit; font: inherit; }
  @media print { .root.replaced { display: none; } .shown + slot { display: contents; } }`;

/** @type {CSSStyleSheet | undefined} */
let shell;

/** The page lies beside this file, unless a bundler has moved it. */
const APP = import.meta.url?.match(/^(.*\/)player\.js(\?.*)?$/)?.[1].replace(/^.*\/node_modules\/.*$/, "");

export class StopsignPlayer extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = [...SOURCES, ...SETTINGS];

  #root = document.createElement("div");
  #slot = document.createElement("slot");
  /** @type {Mounted | undefined} */
  #mounted;
  #hasFullBuild = false;
  /** Ends the load in hand. There is one for as long as the player is in a page. @type {AbortController | undefined} */
  #loading;
  /** @type {string | undefined} */
  #inlineText;
  #isInSight = false;
  /** Undefined until a run is on show. @type {number | undefined} */
  #step;
  #steps = 0;
  /** The step to keep if the run has to move to the full build. @type {number | undefined} */
  #resumeAt;

  #sight = new IntersectionObserver((entries) => {
    this.#isInSight = entries.at(-1)?.isIntersecting ?? false;
    this.#mounted?.setInSight(this.#isInSight);
  });

  #systemScheme = matchMedia("(prefers-color-scheme: dark)");

  // Frameworks add the children after the element, and sites switch themes by an attribute above it.
  #changes = new MutationObserver(() => {
    this.#noteScheme();
    this.#noteFallback();
    if (this.#readInline() !== this.#inlineText) this.#load();
  });

  constructor() {
    super();
    if (!shell) (shell = new CSSStyleSheet()).replaceSync(SHELL);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [shell];
    shadow.append(this.#root, this.#slot);
    this.#root.className = "root";
  }

  get step() {
    const asked = this.#askedStep();
    return this.#step ?? (Number.isFinite(asked) ? asked : 0);
  }

  /** @param {number | "last"} step */
  set step(step) {
    this.setAttribute("step", String(step));
  }

  get steps() {
    return this.#steps;
  }

  connectedCallback() {
    this.#changes.observe(this, { attributeFilter: ["class", "style"], childList: true, characterData: true, subtree: true });
    for (let above = parentOf(this); above; above = parentOf(above)) this.#changes.observe(above, { attributes: true });
    if (this.#loading) return this.#noteScheme();
    this.#sight.observe(this);
    this.#systemScheme.addEventListener("change", this.#noteScheme);
    // A property that was set before this element was defined hides the setter.
    const early = Object.getOwnPropertyDescriptor(this, "step");
    if (early && Reflect.deleteProperty(this, "step")) this.step = early.value;
    this.#load();
  }

  disconnectedCallback() {
    // Moving an element takes it out and puts it back, and must not start it over.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#loading?.abort();
      this.#loading = undefined;
      this.#sight.disconnect();
      this.#changes.disconnect();
      this.#systemScheme.removeEventListener("change", this.#noteScheme);
      this.#unmount();
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} after
   */
  attributeChangedCallback(name, before, after) {
    if (!this.#loading) return;
    // The component moves a moment later, and `step` may be read before that.
    if (name === "step" && this.#step !== undefined) this.#step = Math.min(this.#askedStep(), this.#steps);
    if (SOURCES.includes(name) && before !== after) this.#load();
    else if (wantsFullBuild(this) && !this.#hasFullBuild) this.#load(this.#resumeAt);
    else this.#mounted?.attributeChanged(name);
    if (name === "step") this.#resumeAt = undefined;
  }

  /** @param {number} [resumeAt] Where to go on from, in place of the `step` attribute. */
  async #load(resumeAt) {
    this.#resumeAt = resumeAt;
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    this.#inlineText = this.#readInline();
    // Whoever made this element may still be setting its attributes, or making others.
    await Promise.resolve();
    if (signal.aborted) return;
    const file = this.#download(signal);
    file?.catch(() => {}); // It is awaited once there is somewhere to show its error.

    const needsFull = wantsFullBuild(this) || (!this.#mounted && document.querySelector('stopsign-player[controls="full" i]') !== null);
    try {
      const build = await (needsFull ? fullBuild() : playbackBuild());
      if (signal.aborted) return;
      this.#unmount();
      this.#hasFullBuild = "mountPage" in build;
      this.#mount(build);
    } catch (cause) {
      if (signal.aborted) return;
      this.#unmount();
      this.#root.classList.add("broken");
      this.#root.textContent = `Stopsign cannot start: ${cause}`;
      return this.#fire("error", { message: this.#root.textContent });
    }
    if (wantsFullBuild(this) && !this.#hasFullBuild) return void this.#load(this.#resumeAt);
    await this.#open(/** @type {Mounted} */ (this.#mounted), file, this.#resumeAt, signal);
  }

  /**
   * @param {Mounted} mounted
   * @param {Promise<Uint8Array> | undefined} file
   * @param {number | undefined} step
   * @param {AbortSignal} signal
   */
  async #open(mounted, file, step, signal) {
    const [link, text] = [this.getAttribute("link"), this.getAttribute("scenario") ?? this.#inlineText];
    if (file) {
      const bytes = await file.catch((/** @type {Error} */ error) => error);
      if (signal.aborted) return;
      if (bytes instanceof Error) mounted.refuse(bytes.message);
      else mounted.open(bytes, this.hasAttribute("lesson"), step);
    } else if (link !== null) mounted.openLink(link, step);
    else if (text !== undefined) mounted.open(new TextEncoder().encode(text), false, step);
    else mounted.refuse(NO_SOURCE);
  }

  /** @param {{ mountPlayer(root: Element, host: object): Mounted }} build */
  #mount(build) {
    this.#noteScheme();
    const root = this.#root;
    /** @type {(kind: string, detail: { step?: number, steps?: number, [other: string]: unknown }) => void} */
    const report = (kind, detail) => {
      // A component that is on its way out can still speak.
      if (root !== this.#root) return;
      if (detail.steps !== undefined) [this.#resumeAt, this.#step, this.#steps] = [detail.step, detail.step, detail.steps];
      if (kind === "ready") {
        root.classList.add("shown");
        this.#noteFallback();
      }
      this.#fire(kind, detail);
    };
    this.#mounted = build.mountPlayer(root, {
      attribute: (/** @type {string} */ name) => (name === "app" ? (this.getAttribute(name) ?? APP) || null : this.getAttribute(name)),
      ready: (/** @type {number} */ step, /** @type {number} */ steps) => report("ready", { step, steps }),
      stepped: (/** @type {number} */ step, /** @type {number} */ steps, /** @type {number} */ time, /** @type {string} */ sentence) =>
        report("step", { step, steps, time, sentence }),
      violated: (/** @type {number} */ step, /** @type {string} */ check, /** @type {string} */ message) => report("violation", { step, check, message }),
      failed: (/** @type {string} */ message, /** @type {number=} */ line, /** @type {number=} */ column) => report("error", { message, line, column }),
    });
    this.#mounted.setInSight(this.#isInSight);
  }

  #unmount() {
    this.#mounted?.destroy();
    [this.#mounted, this.#step, this.#steps] = [undefined, undefined, 0];
    // Yew leaves its listeners on the root, and they belong to one build.
    const fresh = Object.assign(document.createElement("div"), { className: "root" });
    this.#root.replaceWith(fresh);
    this.#root = fresh;
  }

  /** @param {AbortSignal} signal */
  #download(signal) {
    const [src, lesson] = [this.getAttribute("src"), this.getAttribute("lesson")];
    if (src !== null) return download(src, signal);
    return lesson === null ? undefined : downloadLesson(lesson.trim(), signal);
  }

  /** What the `step` attribute says. The component explains a value that it cannot read, and goes to 0. */
  #askedStep() {
    const word = this.getAttribute("step")?.trim().toLowerCase() ?? "";
    if (word === "last") return Infinity;
    return /^\+?\d+$/.test(word) && Number(word) < 2 ** 32 ? Number(word) : 0;
  }

  #readInline() {
    return this.querySelector(INLINE)?.textContent ?? undefined;
  }

  /** A page that names no colour scheme has not chosen the light one. */
  #noteScheme = () => {
    const named = getComputedStyle(this).colorScheme.split(" ");
    const [light, dark] = [named.includes("light"), named.includes("dark")];
    this.#root.classList.toggle("system", light === dark);
    this.#root.classList.toggle("dark", dark && !light);
  };

  /** In print, a fallback takes the player's place. */
  #noteFallback() {
    const isVisible = (/** @type {Node} */ node) => (node instanceof Element ? node.localName !== "script" : node.textContent?.trim());
    this.#root.classList.toggle("replaced", this.#slot.assignedNodes().some(isVisible));
  }

  /**
   * @param {string} kind
   * @param {object} detail
   */
  #fire(kind, detail) {
    this.dispatchEvent(new CustomEvent(`stopsign-${kind}`, { detail, bubbles: true, composed: true }));
  }
}

/** @param {Element} player */
function wantsFullBuild(player) {
  return player.getAttribute("controls")?.trim().toLowerCase() === "full";
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOf(element) {
  return element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement;
}
