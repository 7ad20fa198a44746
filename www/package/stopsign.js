// The entry point, for a script tag or Node. A release build puts a bundle in its place: see www/bundling/player.js.
export * from "./main.js";
