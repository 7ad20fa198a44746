// How a player gets on with the page round it: style sheets, colour scheme and keys.

/** The sheets of a document serve no other. @type {WeakMap<Document, Map<string, CSSStyleSheet>>} */
const sheets = new WeakMap();

/**
 * A strict content security policy allows only sheets that are constructed.
 * @param {ShadowRoot} shadow
 * @param {string[]} texts
 */
export function adopt(shadow, texts) {
  const { ownerDocument } = shadow;
  if (!ownerDocument.defaultView) return;
  const made = sheets.get(ownerDocument) ?? new Map();
  sheets.set(ownerDocument, made);
  for (const text of texts) if (!made.has(text)) made.set(text, new ownerDocument.defaultView.CSSStyleSheet()).get(text).replaceSync(text);
  shadow.adoptedStyleSheets = texts.map((text) => made.get(text));
}

/**
 * Keeps what is typed in the player from the page, but for an arrow or a clicker's key that it had
 * no use for: `.` and `b` blank the screen. Dialogs and search boxes wait for Tab, Escape and shortcuts, so those pass too.
 * @param {ShadowRoot} shadow
 */
export function confineKeys(shadow) {
  let passing = "";
  for (const kind of ["keydown", "keypress", "keyup"]) {
    shadow.addEventListener(kind, (event) => {
      const { key, repeat, target, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent & { target: Element }} */ (event);
      const takers = !/Up|Down/.test(key) ? "input:not(.seeker *), select, textarea" : "input, select, textarea, .sequence-scroller, .card-body";
      // A key that is held down must not run on through the slides.
      if (kind === "keydown") passing = /^(Arrow|Page|[.b]$)/.test(key) && !event.defaultPrevented && !repeat && !target.matches(takers) ? key : "";
      if (!["Tab", "Escape", passing].includes(key) && !ctrlKey && !metaKey && !altKey) event.stopPropagation();
    });
  }
}

/** @type {(element: Element) => Element | null} */
export const parentOf = (element) => element.parentElement ?? /** @type {ShadowRoot | null} */ (element.parentNode)?.host ?? null;

let isResizeDue = false;

/** A slide show lays its slides out before a player has its height, and again when told of a resize. @param {Window} view */
export function announceResize(view) {
  if (isResizeDue) return;
  isResizeDue = true;
  setTimeout(() => {
    isResizeDue = false;
    view.dispatchEvent(new Event("resize"));
  });
}
