// Makes one file of all that a player needs before any wasm, since each module costs a reader a request.
// Usage: node www/bundling/player.js SITE
import { join } from "node:path";
import { build } from "rolldown";

const site = process.argv[2];

await build({
  input: { stopsign: join(site, "main.js") },
  external: (path) => /^\.\/(lessons|stopsign-(full|lean|node))\.js$/.test(path),
  // What is loaded later then takes what it shares from this file, and not from a third.
  preserveEntrySignatures: "allow-extension",
  output: { dir: site, minify: true, entryFileNames: "[name].js", chunkFileNames: "stopsign-[name].js" },
});
