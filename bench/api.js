// The JavaScript API, in Node and in Chromium.
import { Probe, report } from "./probe.js";

/**
 * Returns rows of figures. It is sent to the browser as text, so it closes over nothing.
 * @param {{ url: string, seed: number }} settings
 */
async function measure({ url, seed }) {
  /** @type {typeof import("../www/package/stopsign.d.ts")} */
  const { simulate } = await import(url);
  /** @type {[string, string][]} */
  const rows = [];
  const chaos = (/** @type {number} */ events) => `nodes 1 2 3 4 5\nseed ${seed}\nchaos 20000s for ${events} steps`;
  // The engine optimises a function once it has been busy.
  for (let round = 0; round < 3; round++) (await simulate(chaos(100_000))).free();

  for (const events of [1000, 100_000, 1_000_000]) {
    const began = performance.now();
    const sim = await simulate(chaos(events));
    const rate = sim.steps / (performance.now() - began) / 1000;
    rows.push([`simulate, ${sim.steps} events, history and checks on`, `${rate.toFixed(2)} million events/s`]);
    /** @type {[string, () => unknown][]} */
    const calls = [["seek", () => {}], ["state", () => sim.state({ latest: 10 })], ["svg", () => sim.svg()], ["apply", () => sim.apply("run 10ms")]];
    const times = calls.map(([name, call]) => {
      const spent = Array.from({ length: 21 }, (_, index) => {
        const began = performance.now();
        sim.seek(Math.floor(sim.steps * (0.99 - index / 1000)));
        call();
        return performance.now() - began;
      });
      return `${name} ${spent.toSorted((one, other) => one - other)[10].toFixed(1)} ms`;
    });
    rows.push(["  each after a seek", times.join(", ")]);
    sim.free();
  }
  for (const count of [1000, 10_000]) {
    const sim = await simulate(`seed ${seed}\ncampaign 1\nsettle`);
    const began = performance.now();
    for (let slot = 1; slot <= count; slot++) {
      sim.apply(`propose 1 v${slot}\nsettle`);
      sim.apply(`expect log ${slot} v${slot}`);
    }
    rows.push([`apply two lines and then an expect, ${count} times`, `${(((performance.now() - began) / count) * 1000).toFixed(0)} µs each`]);
    sim.free();
  }
  return rows;
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} site
 * @param {number} seed
 */
export async function benchApi(browser, site, seed) {
  console.log("JavaScript API in Node");
  (await measure({ url: new URL("../dist/stopsign.js", import.meta.url).href, seed })).forEach((row) => report(...row));
  console.log("JavaScript API in Chromium");
  const { page } = await Probe.open(browser);
  await page.goto(`${site}host/empty`);
  (await page.evaluate(measure, { url: `${site}stopsign.js`, seed })).forEach((row) => report(...row));
  await page.close();
}
