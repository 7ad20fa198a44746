// Starts the page.
import { fullBuild } from "./builds.js";

const root = /** @type {Element} */ (document.getElementById("stopsign"));
try {
  (await fullBuild()).mountPage(root);
} catch (cause) {
  if (!root.hasChildNodes()) root.textContent = `Stopsign cannot start: ${cause}`;
  throw cause;
}
