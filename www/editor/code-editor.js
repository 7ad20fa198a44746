// The editor of Your code. It is bundled with CodeMirror, and loaded only when it is opened.
import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--hue2)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.string, color: "var(--hue1)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--hue3)" },
  { tag: [tags.definition(tags.propertyName), tags.className], color: "var(--hue0)" },
]);

const wash = (/** @type {number} */ percent) => `color-mix(in srgb, var(--hue0) ${percent}%, transparent)`;

// The page's palette, so that it is light or dark with the page.
const THEME = EditorView.theme({
  "&": { height: "100%", color: "var(--ink)", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  // What is left of a long line hangs under it.
  ".cm-line": { paddingLeft: "calc(8ch + 6px)", textIndent: "-8ch" },
  ".cm-cursor": { borderLeftColor: "var(--ink)" },
  ".cm-gutters": { border: "0", background: "var(--card)", color: "var(--muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: wash(6) },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: wash(24) },
  ".cm-selectionMatch, .cm-searchMatch": { background: "var(--lit)" },
  ".cm-panels, .cm-tooltip, .cm-foldPlaceholder, .cm-textfield, .cm-button": { borderColor: "var(--line)", background: "var(--card)", color: "var(--ink)" },
  ".cm-line.cm-faulty": { background: "var(--red-tint)", boxShadow: "inset 3px 0 var(--red)" },
});

/** @type {import("@codemirror/state").StateEffectType<number | undefined>} */
const setFaultyLine = StateEffect.define();

/** It moves with its line as the text is edited. */
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    const effect = effects.find((effect) => effect.is(setFaultyLine));
    if (!effect) return marks.map(changes);
    return Decoration.set(effect.value === undefined ? [] : Decoration.line({ class: "cm-faulty" }).range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class CodeEditor {
  #view;

  /**
   * @param {Element} parent
   * @param {string} text
   * @param {(text: string) => void} onEdit
   * @param {() => void} onRun
   */
  constructor(parent, text, onEdit, onRun) {
    const run = () => (onRun(), true);
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        Prec.high(keymap.of([{ key: "Mod-Enter", run }, { key: "Mod-s", run }, indentWithTab])),
        basicSetup,
        EditorView.lineWrapping,
        javascript(),
        syntaxHighlighting(COLOURS),
        THEME,
        faultyLine,
        EditorView.contentAttributes.of({ "aria-label": "Your node’s code. Press Escape and then Tab to leave it.", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString())),
      ],
    });
  }

  /**
   * Marks a line, counted from 1, and brings it into sight. With none, it clears the mark.
   * @param {number | undefined} number
   */
  markFault(number) {
    const { state } = this.#view;
    const line = number ? state.doc.line(Math.min(number, state.doc.lines)) : undefined;
    const reveal = line ? [EditorView.scrollIntoView(line.from, { y: "center" })] : [];
    this.#view.dispatch({ effects: [setFaultyLine.of(line?.from), ...reveal] });
  }

  /** Puts the caret on the marked line. */
  goToFault() {
    const mark = this.#view.state.field(faultyLine).iter();
    if (mark.value) this.#view.dispatch({ selection: { anchor: mark.from }, effects: EditorView.scrollIntoView(mark.from, { y: "center" }) });
    this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }
}
