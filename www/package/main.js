// Defines the player, and exports the API.
import { StopsignPlayer } from "./player.js";

export { ScenarioError } from "./scenario-error.js";
export { StopsignPlayer };

// A page that only has players need not download the API.
/** @type {typeof import("./simulation.js").simulate} */
export const simulate = async (text, options) => (await import("./simulation.js")).simulate(text, options);
/** @type {typeof import("./simulation.js").pooledStats} */
export const pooledStats = async (simulations) => (await import("./simulation.js")).pooledStats(simulations);

// Servers that render pages have no elements, and a page may load two copies of this file.
if (!globalThis.customElements?.get("stopsign-player")) {
  globalThis.customElements?.define("stopsign-player", StopsignPlayer);
}
