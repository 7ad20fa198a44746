// Starts the page: first the picture that was drawn at build time, and then the wasm.
import { Opening } from "./opening.js";

const root = /** @type {Element} */ (document.getElementById("stopsign"));
const opening = Opening.show();
await opening?.painted();
// The download begins now, and not once the modules that ask for it have come.
document.head.append(Object.assign(document.createElement("link"), { rel: "preload", as: "fetch", crossOrigin: "", href: "stopsign-full_bg.wasm" }));
try {
  const loading = import("./builds.js").then(({ fullBuild }) => fullBuild());
  const [build, { Painter }, { Sandbox }] = await Promise.all([loading, import("./painter.js"), import("./sandbox.js"), import("./stopsign-full.js")]);
  // The tools are what the wasm needs of the browser, and cannot import itself.
  build.mountPage(root, {
    painter: new Painter(),
    openingLayout: opening?.layout,
    /** @param {ConstructorParameters<typeof Sandbox>} parts */
    openSandbox: (...parts) => new Sandbox(...parts),
    /** @param {ConstructorParameters<typeof import("./code-editor.js").CodeEditor>} parts */
    openEditor: async (...parts) => new (await import("./code-editor.js")).CodeEditor(...parts),
  });
  await opening?.giveWay(root);
} catch (cause) {
  opening?.remove();
  if (!root.hasChildNodes()) root.textContent = `Stopsign cannot start: ${cause}`;
  throw cause;
}
