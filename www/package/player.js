// <stopsign-player>: finds its source, and shows it with as little as will do: a baked figure, a figure
// from the lean wasm, or the full player.
import { loadFigure } from "./baked.js";
import { fullBuild, playbackBuild } from "./builds.js";
import { callout } from "./chrome.js";
import { download, downloadLesson } from "./download.js";
import { Screen } from "./screen.js";
import { adopt, announceResize, confineKeys, parentOf } from "./surroundings.js";
import { patch } from "./tree.js";

/** @import { Figure, Settings, Source, Trouble } from "./figure.d.ts" */

const SOURCES = ["figure", "src", "lesson", "link", "scenario"];
/** The values that need no new figure. For any other, the wasm makes one, or says what is wrong. @type {Record<string, RegExp>} */
const PLAIN = { step: /^(\+?\d{1,9}|last|)$/, theme: /^(light|dark|auto|)$/, controls: /^(none|playback|full|)$/, speed: /^(0*(\.(2[5-9]|[3-9])\d*|([1-9]|1[0-5])(\.\d*)?|16(\.0*)?)[x×]?)?$/, autoplay: /^/, loop: /^/ };
const SETTINGS = [...Object.keys(PLAIN), "views", "from", "to", "by", "hide", "layout", "fit", "heartbeats", "select"];

// What must hold before a figure has brought the other styles.
const SHELL = `
  :host { display: block; }
  /* A container has no width of its own to offer, in a dialog or a flex row. This offers up to 720px. */
  :host::before { display: grid; grid-template-columns: minmax(0, 720px); content: ""; }
  :host([hidden]), .shown + slot { display: none; }
  .root { all: initial; display: block; direction: ltr; color-scheme: inherit; visibility: inherit; }
  .root.system { color-scheme: light dark; }
  .root:not(.shown) { color: inherit; font: inherit; }
  .root:not(.shown) > p { margin: 0; padding: 8px 12px; border-left: 3px solid #d44; background: #d442; }
  .root:not(.shown) > .running { display: flex; justify-content: space-between; border-color: #888; background: #8882; }
  .help { display: block; white-space: pre-wrap; }
  @media print { .root.replaced { display: none; } .shown + slot { display: contents; } }`;

/** A computed colour with 150 or more of red, green and blue. */
const PALE = /^rgba?\(((1[5-9]|2\d)\d[,)] ?){3}/;

/** The page lies beside this file, unless a bundler has moved it. */
const APP = import.meta.url?.match(/^(.*\/)(?:player|stopsign)\.js(\?.*)?$/)?.[1].replace(/^.*\/node_modules\/.*$/, "");

const word = (value = "") => value.trim().toLowerCase();

/** @type {(figure: Figure, settings: Settings) => boolean} */
const suits = (figure, settings) =>
  SETTINGS.every((name) => settings[name] === figure.settings[name] || [settings, figure.settings].every((each) => PLAIN[name]?.test(word(each[name]))));

export class StopsignPlayer extends (globalThis.HTMLElement ?? Object) {
  static settings = SETTINGS;
  static observedAttributes = [...SOURCES, ...SETTINGS, "app"];

  #shadow = this.attachShadow({ mode: "open" });
  #root = document.createElement("div");
  #slot = document.createElement("slot");
  #css = [SHELL];
  /** Ends the run in hand. There is one for as long as the player is in a page. @type {AbortController | undefined} */
  #loading;
  /** @type {string | undefined} */
  #inlineText;
  /** @type {Promise<Source> | undefined} */
  #source;
  /** What the baked figure was made with, and what the reader has switched. @type {Settings[]} */
  #others = [{}, {}];
  /** @type {ReturnType<typeof import("./live.js").run> | undefined} */
  #run;
  /** @type {Promise<[typeof import("./live.js"), import("./live.js").Build]> | undefined} */
  #wasm;
  /** @type {Screen | undefined} */
  #screen;
  /** @type {import("./stopsign-full.js").Mounted | undefined} */
  #mounted;
  /** Counts the calls of `#settle`, of which only the latest goes on. */
  #turn = 0;
  #rewinds = false;
  #wantsFocus = false;
  #isInSight = false;
  /** Those of the full player. @type {{ step?: number, steps?: number }} */
  #latest = {};
  /** @type {IntersectionObserver | undefined} */
  #sight;

  // Frameworks add the children after the element, and sites switch themes by an attribute above it.
  #changes = new MutationObserver(() => {
    this.#noteSurroundings();
    if (this.#readInline() !== this.#inlineText) this.#load();
  });

  #systemScheme = matchMedia("(prefers-color-scheme: dark)");

  constructor() {
    super();
    this.#shadow.append(this.#root, this.#slot);
    confineKeys(this.#shadow);
  }

  get step() {
    return this.#screen?.place.step ?? this.#latest.step ?? (this.#askedStep() % Infinity || 0);
  }

  /** @param {number | "last"} step */
  set step(step) {
    this.setAttribute("step", String(step));
  }

  get steps() {
    return this.#screen?.figure.steps ?? this.#latest.steps ?? 0;
  }

  /** Gives the player the keys, now or once it is on show. @param {FocusOptions} [options] */
  focus(options) {
    const card = /** @type {HTMLElement | null} */ (this.#root.querySelector(".player"));
    this.#wantsFocus = !card;
    card?.focus(options);
  }

  connectedCallback() {
    this.#changes.observe(this, { attributeFilter: ["class", "style"], childList: true, characterData: true, subtree: true });
    for (let above = parentOf(this); above; above = parentOf(above)) this.#changes.observe(above, { attributes: true });
    // It may have come from another document, whose sheets and observers do not serve here.
    if (!this.#shadow.adoptedStyleSheets.length) {
      adopt(this.#shadow, this.#css);
      this.#screen?.measure();
    }
    this.#sight?.disconnect();
    this.#sight = new (this.ownerDocument.defaultView ?? window).IntersectionObserver((entries) => {
      this.#isInSight = entries[entries.length - 1].isIntersecting;
      this.#noteSight();
    });
    this.#sight.observe(this);
    if (this.#loading) return this.#noteSurroundings();
    this.#systemScheme.addEventListener("change", this.#noteSurroundings);
    // A property that was set before this element was defined hides the setter.
    const early = Object.getOwnPropertyDescriptor(this, "step");
    if (early && Reflect.deleteProperty(this, "step")) this.step = early.value;
    this.#load();
  }

  disconnectedCallback() {
    // Moving an element takes it out and puts it back, and must not start it over.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#clear();
      this.#loading?.abort();
      this.#loading = undefined;
      this.#sight?.disconnect();
      this.#changes.disconnect();
      this.#systemScheme.removeEventListener("change", this.#noteSurroundings);
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} after
   */
  attributeChangedCallback(name, before, after) {
    if (!this.#loading) return;
    if (SOURCES.includes(name) && before !== after) return this.#load();
    if (this.#mounted) {
      // The component moves a moment later, and `step` may be read before that.
      if (name === "step") this.#latest.step = Math.min(this.#askedStep() || 0, this.steps);
      return this.#mounted.attributeChanged(name);
    }
    if (name === "step") this.#rewinds = isNaN(this.#askedStep());
    if (name === "step" && !this.#rewinds) this.#screen?.seek(this.#askedStep());
    if (name === "autoplay") this.#screen?.play(this.#isOn(name));
    this.#settle();
  }

  #load() {
    this.#clear();
    this.#loading?.abort();
    this.#loading = new AbortController();
    [this.#inlineText, this.#source, this.#wasm, this.#run, this.#others] = [this.#readInline(), undefined, undefined, undefined, [{}, {}]];
    this.#settle();
  }

  /** @type {(signal: AbortSignal) => Promise<Source>} */
  #fetchSource = async (signal) => {
    const [figure, src, lesson, link, scenario] = SOURCES.map((name) => this.getAttribute(name));
    // Templates write an unset address out as nothing.
    if (figure) return loadFigure(figure.trim(), signal);
    // The wasm comes meanwhile. Its error is met where it is needed.
    this.#build().catch(() => {});
    if (src) return { bytes: await download(src, signal), isLesson: false };
    if (lesson) return { bytes: await downloadLesson(lesson.trim(), signal), isLesson: true };
    if (link !== null) return { link };
    // After an `async` script, the children may not have been parsed yet.
    const page = this.ownerDocument;
    if (scenario === null && page.readyState === "loading") await new Promise((parsed) => page.addEventListener("readystatechange", parsed));
    const text = scenario ?? this.#inlineText;
    if (text === undefined) throw new Error('There is no scenario. Give the player `figure`, `src`, `lesson`, or a `<script type="text/plain">` child.');
    return { bytes: new TextEncoder().encode(text), isLesson: false };
  };

  /** If any player needs the full build, all use it. */
  #build() {
    const isFull = this.#setting("controls") === "full" || document.querySelector('stopsign-player[controls="full" i]');
    return (this.#wasm ??= Promise.all([import("./live.js"), isFull ? fullBuild() : playbackBuild()]));
  }

  /** Brings what is on show in line with the attributes, and with what the reader has pressed. */
  async #settle() {
    const [turn, signal] = [++this.#turn, this.#loading?.signal];
    const isStale = () => turn !== this.#turn || signal?.aborted;
    // Whoever made this element may still be setting its attributes, or making others.
    await Promise.resolve();
    if (!signal || isStale()) return;
    try {
      const source = await (this.#source ??= this.#fetchSource(signal));
      if (isStale()) return;
      const { baked, settings = {} } = "link" in source ? source : {};
      this.#others[0] = settings;
      if (this.#setting("controls") !== "full" && !this.#screen?.handover) {
        let figure = this.#screen?.figure ?? baked;
        if (!figure || !suits(figure, this.#settings()) || this.#screen?.needsWasm) {
          const tell = (/** @type {import("./tree.js").Tree} */ progress) => (this.#screen ? undefined : (patch(this.#root, [progress]), this.#root));
          const make = await (this.#run ??= this.#build().then(([live, build]) => live.run(build, source, signal, tell)));
          if (isStale()) return;
          figure = make(this.#settings());
        }
        if (figure && this.#show(figure)) return;
      }
      const [live, build] = await Promise.all([import("./live.js"), fullBuild()]);
      if (!isStale()) this.#takeOver(live, build, source);
    } catch (trouble) {
      if (!isStale()) this.#fail(/** @type {Trouble} */ (trouble));
    }
  }

  /** Returns false if it would open on a question. @param {Figure} figure */
  #show(figure) {
    const isNew = !this.#screen;
    const screen = (this.#screen ??= new Screen(this.#root, figure, {
      setting: (name) => this.#setting(name),
      isOn: (name) => this.#isOn(name),
      giveUp: (trouble) => {
        this.#clear();
        this.#fail(trouble);
      },
      fire: (kind, detail) => this.#fire(kind, detail),
      settle: () => this.#settle(),
      toggleHeartbeats: () => {
        this.#others[1].heartbeats = String(!this.#isOn("heartbeats"));
        this.#settle();
      },
    }));
    screen.change(figure);
    const isElsewhere = isNew && this.#settings().step !== figure.settings.step;
    if (isElsewhere || this.#rewinds) Object.assign(screen.place, screen.locate(isElsewhere ? this.#askedStep() : figure.stops[figure.start]));
    if (isNew && this.#setting("controls") !== "none" && screen.place.stop >= (figure.asksFrom ?? Infinity)) {
      this.#clear();
      return false;
    }
    [this.#rewinds, screen.trouble] = [false, undefined];
    this.#style(figure.css);
    if (isNew && this.#isOn("autoplay") && (screen.place.stop < figure.stops.length - 1 || this.#isOn("loop"))) screen.play(true);
    else screen.draw();
    this.#noteSight();
    return true;
  }

  /**
   * @param {typeof import("./live.js")} live
   * @param {typeof import("./stopsign-full.js")} build
   * @param {Source} source
   */
  #takeOver(live, build, source) {
    const screen = this.#screen;
    const hasFocus = !!this.#shadow.activeElement;
    const beat = screen?.figure.isLesson ? (screen.figure.words(screen.place).beat ?? undefined) : undefined;
    const resume = screen && { ...screen.place, beat, press: screen.handover ?? (screen.isPlaying ? "play" : undefined) };
    const latest = screen ? { step: screen.place.step, steps: this.steps } : {};
    this.#clear();
    this.#style(build.playerStyles());
    const root = this.#root;
    this.#latest = latest;
    // It takes a moment to come, and the keys must not go to the page meanwhile.
    if (hasFocus) Object.assign(root, { tabIndex: -1 }).focus({ preventScroll: true });
    const attribute = (/** @type {string} */ name) => (name === "app" ? this.#setting(name) : this.#settings()[name]);
    this.#mounted = live.takeOver(build, root, source, resume, attribute, (kind, detail) => {
      // A component that is on its way out can still speak.
      if (root !== this.#root) return;
      if ("steps" in detail) this.#latest = { ...detail };
      if (kind === "ready" && resume) this.#reveal();
      else this.#fire(kind, detail);
    });
    this.#noteSight();
  }

  /** A figure that is on show stays, so that its reader can go on or try again. @param {Trouble} trouble */
  #fail(trouble) {
    const { message, line, column } = trouble;
    if (!this.#root.matches(".shown")) this.#clear();
    const screen = this.#screen;
    this.#wasm = this.#run = undefined;
    if (screen?.figure.isBaked) screen.place = { stop: screen.place.stop, step: screen.figure.stops[screen.place.stop], scrolled: [] };
    if (screen) Object.assign(screen, { trouble, handover: undefined }).draw();
    else patch(this.#root, [callout(trouble)]);
    this.#fire("error", { message, line, column });
  }

  #clear() {
    this.#screen?.destroy();
    this.#mounted?.destroy();
    [this.#screen, this.#mounted, this.#latest] = [undefined, undefined, {}];
    // Both leave their listeners on the root.
    const fresh = Object.assign(document.createElement("div"), { className: "root" });
    this.#root.replaceWith(fresh);
    this.#root = fresh;
  }

  /** @param {string} css */
  #style(css) {
    if (css !== this.#css[1]) adopt(this.#shadow, (this.#css = [SHELL, css]));
    this.#noteSurroundings();
  }

  /** @returns {Settings} */
  #settings() {
    const own = SETTINGS.filter((name) => this.hasAttribute(name)).map((name) => [name, this.getAttribute(name)]);
    return { ...this.#others[0], ...Object.fromEntries(own), ...this.#others[1] };
  }

  /** One that is not understood keeps its default. @param {string} name */
  #setting(name) {
    if (name === "app") return (this.getAttribute(name) ?? APP) || undefined;
    const value = this.#settings()[name]?.trim().toLowerCase();
    return PLAIN[name]?.test(value ?? "") === false ? undefined : value;
  }

  /** Templates write a false flag out. @param {string} name */
  #isOn(name) {
    return (this.#setting(name) ?? "false") !== "false";
  }

  /** NaN for a value that only the wasm can read. */
  #askedStep() {
    const step = word(this.#settings().step);
    return step === "last" ? Infinity : PLAIN.step.test(step) ? Number(step) : NaN;
  }

  #readInline() {
    return this.querySelector(':scope > script[type="text/plain" i]')?.textContent ?? undefined;
  }

  #noteSight() {
    this.#mounted?.setInSight(this.#isInSight);
    if (this.#screen && this.#screen.isInSight !== this.#isInSight) Object.assign(this.#screen, { isInSight: this.#isInSight }).schedule();
  }

  #noteSurroundings = () => {
    // A page that names no colour scheme has not chosen the light one, and is dark if its text is pale.
    const { colorScheme, color } = getComputedStyle(this);
    const [light, dark] = [colorScheme.includes("light"), colorScheme.includes("dark") || (colorScheme === "normal" && PALE.test(color))];
    this.#root.classList.toggle("system", light === dark);
    this.#root.classList.toggle("dark", dark && !light);
    // In print, a fallback takes the player's place.
    const isVisible = (/** @type {Node} */ node) => (node.nodeType === Node.ELEMENT_NODE ? node.nodeName !== "SCRIPT" : node.textContent?.trim());
    this.#root.classList.toggle("replaced", this.#slot.assignedNodes().some(isVisible));
  };

  #reveal() {
    this.#root.classList.add("shown");
    // The reader may have gone on to something else meanwhile.
    const { activeElement, body } = this.ownerDocument;
    if ((this.#wantsFocus && activeElement === body) || this.#shadow.activeElement === this.#root) this.focus({ preventScroll: true });
    announceResize(this.ownerDocument.defaultView ?? window);
  }

  /**
   * @param {string} kind
   * @param {object} detail
   */
  #fire(kind, detail) {
    if (kind === "ready") this.#reveal();
    this.dispatchEvent(new CustomEvent(`stopsign-${kind}`, { detail, bubbles: true, composed: true }));
    const { message, line, column } = (kind === "ready" && this.#screen?.figure.failure) || {};
    if (message) this.#fire("error", { message, line, column });
  }
}
