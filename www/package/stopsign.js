// The entry point, for a script tag, a bundler or Node.
// Naming these here spares a round trip before the wasm is asked for.
import "./builds.js";
import "./download.js";
import "./held-run.js";
import "./options.js";
import { StopsignPlayer } from "./player.js";

export { ScenarioError, pooledStats, simulate } from "./simulation.js";
export { StopsignPlayer };

// Servers that render pages have no elements, and a page may load two copies of this file.
if (!globalThis.customElements?.get("stopsign-player")) {
  globalThis.customElements?.define("stopsign-player", StopsignPlayer);
}
