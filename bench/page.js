// The page: opening, playing, resting and seeking.
import { Probe, coldStart, median, report } from "./probe.js";

/** @typedef {import("@playwright/test").Browser} Browser */

/**
 * A leader that decides one command after another, at some 16 events each.
 * @param {number} seed
 * @param {number} events
 */
function steady(seed, events, nodes = "1 2 3 4 5") {
  const commands = Array.from({ length: events / 16 }, (_, index) => `propose 1 v${index}\nrun 30ms\n`);
  return `nodes ${nodes}\nseed ${seed}\nlatency 5ms..15ms\ncampaign 1\nsettle\n${commands.join("")}`;
}

/**
 * A tab with the scenario open at its first step.
 * @param {Browser} browser
 * @param {string} site
 * @param {string} scenario
 */
async function opened(browser, site, scenario) {
  const probe = await Probe.open(browser);
  const press = (/** @type {string} */ name) => probe.page.getByRole("button", { name, exact: true }).click();
  await probe.page.goto(site);
  await press("Open");
  const { tasks } = await probe.during(async () => {
    await probe.page.locator("[type=file]").setInputFiles({ name: "bench.scenario", mimeType: "text/plain", buffer: Buffer.from(`title Bench\n${scenario}`) });
    await probe.page.waitForFunction(() => document.querySelector("header .title")?.textContent === "Bench", null, { timeout: 0, polling: 50 });
  });
  return { probe, press, opening: tasks };
}

/**
 * Drags the timeline to each share of the run, and returns how long each took to draw and lay out.
 * @param {Probe} probe
 * @param {number[]} shares
 */
async function seek(probe, shares) {
  const times = [];
  for (const share of shares) {
    const { work } = await probe.during(() =>
      probe.page.evaluate(async (share) => {
        const slider = /** @type {HTMLInputElement} */ (document.querySelector(".timeline input"));
        const step = Math.floor(share * Number(slider.max));
        await new Promise(requestAnimationFrame);
        slider.value = String(step);
        slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
        do await new Promise(requestAnimationFrame);
        while (!document.querySelector(".clock")?.textContent?.startsWith(`step ${step} of`));
        await new Promise(requestAnimationFrame);
      }, share),
    );
    times.push(work);
  }
  return times;
}

/**
 * @param {Browser} browser
 * @param {string} site
 * @param {number} seed
 */
export async function benchSeeking(browser, site, seed) {
  console.log("The page: seek and redraw (script, style and layout)");
  const shares = Array.from({ length: 41 }, (_, index) => ((index + seed) * 0.618034) % 1);
  const runs = [1000, 1_000_000].flatMap((events) => [
    [`${events} events of 5 steady nodes`, steady(seed, events)],
    [`${events} events of chaos`, `nodes 1 2 3 4 5\nseed ${seed}\nchaos 20000s for ${events} steps`],
  ]);
  for (const [name, scenario] of runs) {
    const { probe, press, opening } = await opened(browser, site, scenario);
    report(`opening ${name}`, `${opening.toFixed(0)} ms`);
    await seek(probe, shares.slice(0, 20));
    for (const tabs of [["Cluster"], ["Sequence"], ["Cluster", "Details"]]) {
      for (const tab of tabs) await press(tab);
      const times = await seek(probe, shares);
      report(`  ${tabs.join(" with ")}`, `median ${median(times).toFixed(1)} ms, worst ${Math.max(...times).toFixed(1)} ms`);
    }
    await probe.page.close();
  }
}

/**
 * @param {Browser} browser
 * @param {string} site
 * @param {number} seed
 */
export async function benchPlaying(browser, site, seed) {
  console.log("The page: playing (script, style and layout)");
  const nine = "1 2 3 4 5 6 7 8 9";
  const crowd = `nodes ${nine}\ncampaign 1\nsettle\n${"propose 1 x\n".repeat(32)}${"duplicate all accept\n".repeat(3)}`;
  /** @type {[string, string, number, string[]][]} */
  const cases = [
    ["5 nodes", steady(seed, 10_000), 0.1, ["1", "4", "64"]],
    ["5 nodes, a million events", steady(seed, 1_000_000), 0.9, ["4"]],
    ["9 nodes", steady(seed, 10_000, nine), 0.1, ["1", "4", "64"]],
    ["9 nodes, 2,048 envelopes", crowd, 1, ["1", "4"]],
  ];
  for (const [name, scenario, share, speeds] of cases) {
    const { probe, press } = await opened(browser, site, scenario);
    await seek(probe, [share]);
    for (const speed of speeds) {
      await probe.page.getByLabel("Speed").selectOption(speed);
      await press("Play");
      report(`${name}, at ${speed}×`, await probe.frames());
      await press("Pause");
    }
    await probe.page.waitForTimeout(4500);
    const { styles } = await probe.during(() => probe.page.waitForTimeout(1000));
    report("  paused", `${styles} frames in a second`);
    await probe.page.close();
  }
}

/**
 * @param {Browser} browser
 * @param {string} site
 */
export async function benchStart(browser, site) {
  console.log("Cold start to the first drawn cluster");
  report("the page", await coldStart(browser, site, "dist", "svg.cluster"));
  report("one player", await coldStart(browser, `${site}host/1`, "dist", "svg.cluster"));
}
