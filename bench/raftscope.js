// RaftScope, the peer of the page. `RAFTSCOPE` names the folder of a copy: see docs/performance.md.
import { readFileSync } from "node:fs";
import { Probe, serve } from "./probe.js";

/**
 * Its globals, as far as they are used here.
 * @typedef {{ state: string, log: unknown[] }} Server
 * @typedef {object} Scope
 * @property {{ current: { time: number, servers: Server[] }, getMaxTime(): number, seek(micros: number): void, fork(): void, save(): void }} state
 * @property {{ clientRequest(model: unknown, leader: Server): void }} raft
 * @property {{ update(): void }} render
 * @property {{ pause(): void, resume(): void }} playback
 */

/** Without this mend it draws everything afresh on each frame, which would flatter us. */
const MEND = ["lastRenderedO = state;", "lastRenderedO = state.current;"];

export class RaftScope {
  static FIRST_PICTURE = "#servers .server";

  /** `undefined` if no copy is named. */
  static async find() {
    const folder = process.env.RAFTSCOPE;
    if (!folder) return undefined;
    const script = readFileSync(`${folder}/script.js`, "utf8").replace(MEND[0], MEND[1]);
    if (!script.includes(MEND[1])) throw new Error(`${folder} is not the RaftScope that docs/performance.md names.`);
    return new RaftScope(await serve(folder, { "/script.js": script }));
  }

  /** @param {string} site */
  constructor(site) {
    this.site = site;
  }

  /**
   * A paused tab whose run has an election, and then a leader that fills the ten entries of its log's picture.
   * @param {import("@playwright/test").Browser} browser
   * @param {number} seed
   * @returns {Promise<import("./page.js").Tab>}
   */
  async open(browser, seed) {
    const probe = await Probe.open(browser);
    await probe.page.addInitScript((seed) => {
      let state = seed + 1;
      Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    }, seed);
    await probe.page.goto(this.site);
    await probe.page.waitForFunction((selector) => document.querySelector(selector), RaftScope.FIRST_PICTURE);
    await probe.page.evaluate(() => {
      const { state, raft, playback } = /** @type {Scope} */ (/** @type {unknown} */ (window));
      const leader = () => state.current.servers.find((server) => server.state === "leader");
      const run = (/** @type {number} */ millis) => Array.from({ length: millis }, () => state.seek(state.current.time + 1000));
      playback.pause();
      while (!leader()) run(10);
      for (let entry = 0; entry < 10; entry++) {
        state.fork();
        raft.clientRequest(state.current, /** @type {Server} */ (leader()));
        state.save();
        run(60);
      }
    });
    // Ours has been clicked in, and a page under the pointer is hit-tested on each frame.
    await probe.page.mouse.move(200, 20);
    return {
      probe,
      seek: (shares) =>
        probe.page.evaluate(async (shares) => {
          const { state, render } = /** @type {Scope} */ (/** @type {unknown} */ (window));
          for (const share of shares) {
            // This is the handler of its slider.
            state.seek(share * state.getMaxTime());
            render.update();
            await new Promise(requestAnimationFrame);
          }
          await new Promise(requestAnimationFrame);
        }, shares),
      play: () => probe.page.evaluate(() => /** @type {Scope} */ (/** @type {unknown} */ (window)).playback.resume()),
      pause: () => probe.page.evaluate(() => /** @type {Scope} */ (/** @type {unknown} */ (window)).playback.pause()),
    };
  }
}
