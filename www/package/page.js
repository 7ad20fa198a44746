// Starts the page.
import { fullBuild } from "./builds.js";
import { Sandbox } from "./sandbox.js";

/** What Your code needs of the browser. */
const tools = {
  /** @param {ConstructorParameters<typeof Sandbox>} parts */
  openSandbox: (...parts) => new Sandbox(...parts),
  /** @param {ConstructorParameters<typeof import("./code-editor.js").CodeEditor>} parts */
  openEditor: async (...parts) => new (await import("./code-editor.js")).CodeEditor(...parts),
};

const root = /** @type {Element} */ (document.getElementById("stopsign"));
try {
  (await fullBuild()).mountPage(root, tools);
} catch (cause) {
  if (!root.hasChildNodes()) root.textContent = `Stopsign cannot start: ${cause}`;
  throw cause;
}
