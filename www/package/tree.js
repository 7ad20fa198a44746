// Markup as plain data, and keeping elements in step with it. Nothing is ever parsed as HTML.

/** @typedef {{ tag: string, attributes: Record<string, unknown>, children: Tree[] }} Branch */
/** @typedef {Branch | string | false | null | undefined} Tree */

/** @type {WeakMap<Node, Tree>} */
const shown = new WeakMap();

/** @type {(tag: string, attributes: Branch["attributes"], ...children: Tree[]) => Branch} */
export const h = (tag, attributes, ...children) => ({ tag, attributes, children });

/**
 * A tree that is the very object on show is passed over.
 * @param {Element} parent
 * @param {Tree[]} trees
 */
export function patch(parent, trees) {
  let node = parent.firstChild;
  for (const tree of trees) {
    let old = node && shown.get(node);
    if (!node || !shown.has(node) || tagOf(old) !== tagOf(tree)) {
      const fresh = create(parent, tagOf(tree));
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      [node, old] = [fresh, undefined];
    }
    if (tree !== old) {
      if (tagOf(tree)) change(/** @type {HTMLElement} */ (node), /** @type {Branch} */ (tree), /** @type {Branch | undefined} */ (old)?.attributes);
      else node.nodeValue = String(tree || "");
    }
    shown.set(node, tree);
    node = node.nextSibling;
  }
  while (parent.childNodes.length > trees.length) parent.lastChild?.remove();
}

const tagOf = (/** @type {Tree} */ tree) => (typeof tree === "object" ? tree?.tag : undefined);

/**
 * @param {Element} parent
 * @param {string | undefined} tag
 */
function create({ ownerDocument, namespaceURI }, tag) {
  return tag ? ownerDocument.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : namespaceURI, tag) : ownerDocument.createTextNode("");
}

/**
 * @param {HTMLElement} element
 * @param {Branch} tree
 * @param {Branch["attributes"]} old
 */
function change(element, { attributes, children }, old = {}) {
  for (const name in { ...old, ...attributes }) {
    const value = attributes[name] ?? false;
    // What the reader has dragged must be put right too, so a value is always written.
    if (name === "value") Object.assign(element, { value });
    else if (value === (old[name] ?? false)) continue;
    else if (value === false) element.removeAttribute(name);
    // A strict content security policy refuses the attribute.
    else if (name === "style") element.style.cssText = String(value);
    else element.setAttribute(name, String(value));
  }
  patch(element, children);
}
