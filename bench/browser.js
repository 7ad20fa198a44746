// Times the built site. Usage: node bench/browser.js [api | start | seek | play | players | search]
// `DIST` names another build to time, `RAFTSCOPE` a copy of the peer, and `SEED` the inputs.
import { benchApi } from "./api.js";
import { benchPlaying, benchSeeking, benchStart } from "./page.js";
import { HOSTS, benchPlayers } from "./players.js";
import { launch, serve } from "./probe.js";
import { benchSearch } from "./search.js";

const PARTS = { api: benchApi, start: benchStart, seek: benchSeeking, play: benchPlaying, players: benchPlayers, search: benchSearch };

const seed = Number(process.env.SEED ?? Math.floor(Math.random() * 1e6));
const [site, browser] = await Promise.all([serve(process.env.DIST ?? "dist", HOSTS), launch()]);
console.log(`Chromium ${browser.version()}, Node ${process.version}, SEED=${seed}`);
for (const [name, part] of Object.entries(PARTS)) {
  if ((process.argv[2] ?? name) === name) await part(browser, site, seed);
}
await browser.close();
