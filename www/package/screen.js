// Shows a figure, steps through it and plays it.
import { callout, frame, lesson, playback, sentenceAt } from "./chrome.js";
import { h, patch } from "./tree.js";

/** @import { Figure, Picture, Place, Press, Trouble } from "./figure.d.ts" */
/**
 * @typedef {object} Host
 * @property {(name: string) => string | undefined} setting In lower case, but for `app`.
 * @property {(name: string) => boolean} isOn
 * @property {(trouble: Trouble) => void} giveUp The figure cannot be drawn.
 * @property {(kind: string, detail: object) => void} fire
 * @property {() => void} settle The screen has a new need: see `needsWasm` and `handover`.
 * @property {() => void} toggleHeartbeats
 */

/** @type {Record<string, Press>} */
const KEYS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous", " ": "play", Home: "seek 0", End: "seek Infinity" };
/** However many steps a sentence tells of, Next takes a few seconds. */
const SENTENCE_MILLIS = 4000;
const LONGEST_MOTION_MILLIS = 800;
const SHORTEST_MOTION_MILLIS = 80;

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Screen {
  /** @type {Place} */
  place;
  /** A press that only the full player can answer. @type {Press | undefined} */
  handover;
  isPlaying = false;
  isInSight = false;
  /** @type {Trouble | undefined} */
  trouble;

  #root;
  #host;
  /** The stop that it is on its way to. @type {number | undefined} */
  #goal;
  #mostMillis = Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {ResizeObserver | undefined} */
  #resizes;
  /** @type {number[][]} */
  #sizes = [];
  /** @type {HTMLElement[]} */
  #frames = [];
  /** Where each frame was left. A scroll event that finds it elsewhere is the reader's. @type {number[]} */
  #offsets = [];
  #told = -1;

  /**
   * @param {HTMLElement} root
   * @param {Figure} figure
   * @param {Host} host
   */
  constructor(root, figure, host) {
    this.#root = root;
    this.#host = host;
    this.figure = figure;
    this.place = { stop: figure.start, step: figure.stops[figure.start], scrolled: [] };
    for (const kind of ["click", "mousedown", "input", "keydown", "scroll"]) root.addEventListener(kind, this, kind === "scroll");
  }

  get needsWasm() {
    const { stop, step, picked, scrolled } = this.place;
    return this.figure.isBaked && (step !== this.figure.stops[stop] || !!picked || scrolled.length > 0);
  }

  /** @param {Event} event */
  handleEvent(event) {
    const target = /** @type {HTMLInputElement} */ (event.target);
    const { type, key, detail, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (event);
    if (type === "scroll") return this.#scrolled(target);
    if (this.#host.setting("controls") === "none") return;
    if (type === "input") this.#press(`seek ${target.value}`);
    // On the press, not the click: while playing, the picture can change in between.
    if (type === "mousedown" && detail < 2 && target.closest(".drawing")) {
      this.place.picked = target.closest("[data-pick]")?.getAttribute("data-pick") ?? "";
      this.draw();
    }
    const press = type === "click" && target.closest("[data-press]:not([aria-disabled])")?.getAttribute("data-press");
    if (press && (detail < 2 || press !== "play")) this.#press(press);
    // After the pointer, Space is Play again.
    if (press && detail) /** @type {HTMLElement} */ (this.#root.firstChild).focus({ preventScroll: true });
    if (type !== "keydown" || ctrlKey || metaKey || altKey || target.matches(key === " " ? "button" : /^Page/.test(key) ? ".sequence-scroller" : "textarea")) return;
    if (key === "h") this.#host.toggleHeartbeats();
    const { isLesson, isBySentence } = this.figure;
    const wanted = isLesson || isBySentence ? KEYS[key] : ({ next: "forward", previous: "back" }[KEYS[key]] ?? KEYS[key]);
    // A key that is left alone goes on to the page.
    if (wanted && this.#press(wanted)) event.preventDefault();
  }

  /** @param {HTMLElement} element */
  #scrolled(element) {
    const [view, offset] = [this.#frames.indexOf(element), Math.round(element.scrollLeft || element.scrollTop)];
    if (view < 0 || Math.abs(offset - (this.#offsets[view] ?? 0)) < 2) return;
    this.#offsets[view] = this.place.scrolled[view] = offset;
    this.draw();
  }

  /** Returns whether there was anywhere to go. @param {Press} press */
  #press(press) {
    const [[name, number], { stops, ends, isLesson, isBaked }, { stop, step }] = [press.split(" "), this.figure, this.place];
    const [last, here, rest] = [stops.length - 1, sentenceAt(this.figure, this.place), this.isPlaying ? undefined : this.#goal];
    if (name === "play") {
      const restarts = !this.isPlaying && stop === last;
      this.play(!this.isPlaying && last > 0);
      if (restarts || this.isPlaying) this.#go(restarts ? 0 : stop + 1, press, !restarts);
      return true;
    }
    if (name === "seek") {
      const nearest = stops.reduce((best, at) => (Math.abs(at - +number) < Math.abs(best - +number) ? at : best), stops[last]);
      this.seek(isBaked ? nearest : +number);
      return true;
    }
    const goal = {
      back: step > stops[stop] ? stop : stop - 1,
      forward: stop + 1,
      previous: ends[here - 1] ?? (isLesson || !stop ? -1 : 0),
      next: ends.find((end) => end > stop),
      beat: ends[+number],
    }[name];
    if (goal === undefined || goal < 0 || goal > last) return false;
    this.#stop();
    // A second press of Next skips the rest of the sentence.
    if (name !== "next" || rest !== undefined || prefersStillness() || this.#asks(goal)) this.#go(goal, press, name === "forward");
    else {
      [this.#goal, this.#mostMillis] = [goal, SENTENCE_MILLIS / (goal - stop)];
      this.#go(stop + 1, press, true);
    }
    return true;
  }

  /** Only the full player has a lesson's questions. @param {number} stop */
  #asks(stop) {
    return stop >= (this.figure.asksFrom ?? Infinity) && this.#host.setting("controls") !== "none";
  }

  /** @param {number} wanted */
  locate(wanted) {
    const { stops } = this.figure;
    const step = Math.max(stops[0], Math.min(wanted, stops[stops.length - 1]));
    const stop = stops.findIndex((at) => at >= step);
    return { stop: stops[stop] > step ? stop - 1 : stop, step };
  }

  /** @param {number} wanted */
  seek(wanted) {
    const { stop, step } = this.locate(wanted);
    this.#stop();
    this.#go(stop, `seek ${Math.min(wanted, this.figure.steps)}`, false, step);
  }

  /** The stop on show gets its full time first. @param {boolean} isOn */
  play(isOn) {
    this.#stop();
    if (isOn) [this.isPlaying, this.#goal] = [true, this.figure.stops.length - 1];
    this.draw();
    this.schedule();
  }

  #stop() {
    clearTimeout(this.#timer);
    [this.isPlaying, this.#goal, this.#mostMillis, this.handover] = [false, undefined, Infinity, undefined];
  }

  /**
   * @param {number} stop
   * @param {Press} press What leads there.
   * @param {boolean} moves
   */
  #go(stop, press, moves, step = this.figure.stops[stop]) {
    if (this.#asks(stop)) {
      this.#stop();
      this.handover = press.startsWith("beat") ? `beat ${this.figure.words({ stop, step, scrolled: [] }).beat}` : press;
      this.draw();
      return this.#host.settle();
    }
    const isLooping = this.isPlaying && this.#host.isOn("loop");
    const millis = this.#goal === undefined || stop === this.#goal ? LONGEST_MOTION_MILLIS : this.#millisAt(stop) * 0.9;
    if (stop === this.#goal && !isLooping) this.#stop();
    // What a lesson points at takes the place of what was picked.
    this.place = { stop, step, scrolled: [], picked: this.figure.isLesson ? undefined : this.place.picked };
    this.schedule();
    this.draw(moves && millis >= SHORTEST_MOTION_MILLIS && !prefersStillness() ? Math.min(millis, LONGEST_MOTION_MILLIS) : 0);
  }

  /** @param {number} stop */
  #millisAt(stop) {
    return Math.min(this.figure.millis[stop], this.#mostMillis) / parseFloat(this.#host.setting("speed") || "1");
  }

  /** Out of sight, no code runs. */
  schedule() {
    clearTimeout(this.#timer);
    const { stop } = this.place;
    const next = (stop + 1) % this.figure.stops.length;
    if (this.#goal !== undefined && this.isInSight) this.#timer = setTimeout(() => this.#go(next, "play", next > 0), this.#millisAt(stop));
  }

  /** The same run, made anew. @param {Figure} figure */
  change(figure) {
    const hasSameStops = String(figure.stops) === String(this.figure.stops);
    this.figure = figure;
    if (hasSameStops) return;
    this.place = { ...this.place, ...this.locate(this.place.step) };
    this.#goal = this.isPlaying ? figure.stops.length - 1 : undefined;
  }

  /** @param {number} [motionMillis] */
  draw(motionMillis = 0) {
    if (this.needsWasm) {
      this.#root.firstElementChild?.setAttribute("aria-busy", "true");
      return this.#host.settle();
    }
    try {
      this.#paint(motionMillis);
    } catch (trouble) {
      this.#host.giveUp(/** @type {Trouble} */ (trouble));
    }
  }

  /** @param {number} motionMillis */
  #paint(motionMillis) {
    const [{ figure, place }, { setting }] = [this, this.#host];
    const { time, sentence, parts } = figure.words(place);
    const isMeasured = this.#sizes.length === figure.views.length && this.#sizes.every(([width]) => width);
    const pictures = isMeasured ? figure.pictures(place, this.#sizes, motionMillis > 0) : [];
    const [app, hasControls] = [setting("app"), setting("controls") !== "none"];
    const href = `${app}${app?.includes("?") ? "&" : "?"}step=${place.step}#${figure.link}`;
    patch(this.#root, [
      h(
        "div",
        { class: `player ${figure.classes} ${setting("theme") ?? ""} ${hasControls ? "" : "still"}`, style: figure.style, tabindex: hasControls && 0, role: "group", "aria-label": figure.title || "Stopsign player" },
        h("div", { class: "troubles" }, ...[...figure.faults, figure.failure, this.trouble].map((trouble) => trouble && callout(trouble))),
        // Announcing every step of a run that plays would drown a screen reader.
        h("div", { class: "headline", "aria-live": this.isPlaying && !figure.isLesson ? "off" : "polite" }, ...parts.slice(0, 3)),
        h("div", { class: "pictures" }, ...figure.views.map((view, index) => frame(view, pictures[index], this.#sizes[index]))),
        h("div", { class: "foot", part: "controls" }, hasControls && playback(figure, place, this.isPlaying), parts[3], parts[4], hasControls && !!app && h("a", { class: "button", href, target: "_blank", rel: "noopener" }, "Open in Stopsign ↗")),
        hasControls && figure.isLesson && lesson(figure, place),
      ),
    ]);
    this.#root.firstElementChild?.setAttribute("aria-busy", String(!!this.handover));
    this.#arrange(pictures, motionMillis);
    const told = this.#told;
    if (told === (this.#told = place.step)) return;
    const { step } = place;
    if (told < 0) this.#host.fire("ready", { step, steps: figure.steps });
    this.#host.fire("step", { step, steps: figure.steps, time, sentence });
    for (const violation of figure.violations) if (told < violation.step && violation.step <= step) this.#host.fire("violation", violation);
  }

  /**
   * @param {Picture[]} pictures
   * @param {number} motionMillis
   */
  #arrange(pictures, motionMillis) {
    const frames = /** @type {HTMLElement[]} */ ([...this.#root.querySelectorAll(".pictures > * > *")]);
    if (frames.length !== this.#frames.length || frames.some((element, view) => element !== this.#frames[view])) this.measure(frames);
    pictures.forEach(([, , before], view) => {
      if (this.place.scrolled[view] !== undefined || before === (this.#offsets[view] ?? 0)) return;
      frames[view].scrollTo(before, before);
      this.#offsets[view] = frames[view].scrollLeft || frames[view].scrollTop;
    });
    // A baked picture always has its motion, and is then shown with that over.
    const cluster = /** @type {SVGSVGElement | null} */ (this.#root.querySelector("svg.cluster"));
    if (motionMillis) cluster?.querySelectorAll("animateTransform").forEach((motion) => motion.setAttribute("dur", `${Math.round(motionMillis)}ms`));
    cluster?.setCurrentTime(motionMillis ? 0 : 1);
  }

  /** An observer serves one window, so this is done again after a move to another. */
  measure(frames = this.#frames) {
    this.#resizes?.disconnect();
    [this.#frames, this.#offsets] = [frames, []];
    const resizes = (this.#resizes = new (this.#root.ownerDocument.defaultView ?? window).ResizeObserver(() => {
      const sizes = frames.map(({ clientWidth, clientHeight }) => [clientWidth, clientHeight]);
      if (String(sizes) === String(this.#sizes)) return;
      this.#sizes = sizes;
      this.draw();
    }));
    // A scroll bar that comes with a picture must not have it drawn again in the same frame.
    frames.forEach((element) => resizes.observe(element, { box: "border-box" }));
  }

  destroy() {
    this.#stop();
    this.#resizes?.disconnect();
  }
}
