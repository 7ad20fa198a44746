// The markup round a figure. The full player, in crate-web, has the same classes.
import { h } from "./tree.js";

/** @import { Figure, Picture, Place, Trouble } from "./figure.d.ts" */

const MOST_DOTS = 20;

/** Backticks mark names. */
const withNames = (text = "") => text.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

/** @param {Trouble} trouble */
export function callout({ message, help, line, column }) {
  const place = !!line && h("strong", {}, `Line ${line}, column ${column}: `);
  return h("p", { class: "callout", role: "alert" }, place, ...withNames(message.replace(/\.*$/, ".")), h("span", { class: "help" }, ...withNames(help)));
}

/**
 * Not `disabled`, which would lose the focus, and with it the keys.
 * @type {(press: string, kind: string, label: string, isOn: boolean) => import("./tree.js").Tree}
 */
const button = (press, kind, label, isOn) => h("button", { type: "button", class: kind, title: label, "data-press": press, "aria-disabled": !isOn }, h("span", {}, label));

/** Which sentence is on show, from 0. @type {(figure: Figure, place: Place) => number} */
export const sentenceAt = ({ ends, stops }, { stop, step }) => ends.findIndex((end) => end >= stop && stops[end] >= step);

/** @type {(figure: Figure, place: Place, isPlaying: boolean) => import("./tree.js").Tree} */
export function playback(figure, place, isPlaying) {
  const { stops, ends } = figure;
  const [{ stop, step }, first, last] = [place, stops[0], stops[stops.length - 1]];
  const [bySentence, canGoOn] = [figure.isBySentence && !figure.isLesson, stop < stops.length - 1];
  const share = (/** @type {number} */ at) => (at - first) / (last - first || 1);
  const ticks = ends.length > MOST_DOTS ? [] : ends.slice(0, -1).map((end) => h("i", { style: `--at: ${share(stops[end])}` }));
  return h(
    "div",
    { class: "playback" },
    button(bySentence ? "previous" : "back", "back", "Back", stop > 0 || step > first),
    button("play", isPlaying ? "primary pause" : "primary play", isPlaying ? "Pause" : "Play", stops.length > 1),
    button(bySentence ? "next" : "forward", "forward", bySentence ? "Next" : "Step", canGoOn),
    h("div", { class: "seeker", style: `--done: ${share(step)}` }, h("input", { type: "range", "aria-label": "Timeline", min: first, max: last, value: step }), ...ticks),
    h("span", { class: "count" }, bySentence ? `${sentenceAt(figure, place) + 1} of ${ends.length}` : `${step} of ${last}`),
  );
}

/** @type {(figure: Figure, place: Place) => import("./tree.js").Tree} */
export function lesson(figure, place) {
  const [{ ends }, here] = [figure, sentenceAt(figure, place)];
  const dot = (/** @type {number} */ _, /** @type {number} */ index) =>
    h("button", { type: "button", class: index === here ? "here" : index < here && "past", tabindex: -1, "aria-label": `Sentence ${index + 1}`, "data-press": `beat ${index}` });
  const isOver = here === ends.length - 1;
  return h(
    "section",
    { class: "lesson", "aria-label": "Lesson" },
    button("previous", "back", "Previous", here > 0),
    h("div", { class: "place" }, h("div", { class: "dots" }, ...(ends.length > MOST_DOTS ? [] : ends.map(dot))), h("span", {}, `${here + 1} of ${ends.length}`)),
    button("next", isOver ? "" : "primary forward", isOver ? "The end" : "Next", !isOver),
  );
}

/** @type {(view: string, picture?: Picture, size?: number[]) => import("./tree.js").Tree} */
export function frame(view, [tree, hidden] = ["", 0, 0], [width, height] = [0, 0]) {
  const drawing = h("div", { class: "drawing", translate: "no", style: `width: ${width}px; height: ${height}px` }, tree);
  if (view === "cluster") return h("div", { class: `${view}-view` }, h("div", { class: "frame" }, drawing));
  const [kind, label, length] = view === "slots" ? ["slot-scroller", "Slot grid", "width"] : ["frame sequence-scroller", "Sequence diagram", "height"];
  return h("div", { class: `${view}-view` }, h("div", { class: kind, tabindex: 0, role: "group", "aria-label": label }, h("div", { style: `${length}: calc(100% + ${hidden}px)` }, drawing)));
}
