// The page: opening, playing, resting and seeking, each in turns with RaftScope if there is a copy.
import { setTimeout } from "node:timers/promises";
import { Probe, coldStarts, median, report } from "./probe.js";
import { RaftScope } from "./raftscope.js";

/** @typedef {import("@playwright/test").Browser} Browser */
/**
 * A visualizer with a run open.
 * @typedef {object} Tab
 * @property {Probe} probe
 * @property {(shares: number[]) => Promise<void>} seek Goes to each share of the run, one a frame.
 * @property {() => Promise<void>} play
 * @property {() => Promise<void>} pause
 */

const ROUNDS = 5;
const SEEKS_A_ROUND = 60;
const CLICKS_A_ROUND = 3;
/** Longer than the pause after which our pictures turn from a canvas back into shapes. */
const REST_MILLIS = 300;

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
  const { millis } = await probe.during(async () => {
    await probe.page.locator("[type=file]").setInputFiles({ name: "bench.scenario", mimeType: "text/plain", buffer: Buffer.from(`title Bench\n${scenario}`) });
    await probe.page.waitForFunction(() => document.querySelector("header .title")?.textContent === "Bench", null, { timeout: 0, polling: 50 });
  });
  const seek = (/** @type {number[]} */ shares) =>
    probe.page.evaluate(async (shares) => {
      const slider = /** @type {HTMLInputElement} */ (document.querySelector(".timeline input"));
      const clock = /** @type {Element} */ (document.querySelector(".clock"));
      for (const share of shares) {
        const step = Math.floor(share * Number(slider.max));
        slider.value = String(step);
        slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
        do await new Promise(requestAnimationFrame);
        while (!clock.textContent.startsWith(`step ${step} of`));
      }
      await new Promise(requestAnimationFrame);
    }, shares);
  return { probe, press, opening: millis, seek, play: () => press("Play"), pause: () => press("Pause") };
}

/**
 * Measures our tab and the peer's in turns, so that the machine's moods strike both.
 * @param {Tab} own
 * @param {Tab | undefined} peer
 * @param {(tab: Tab, round: number) => Promise<number>} measure Gives milliseconds of the main thread.
 */
async function inTurns(own, peer, measure) {
  const tabs = peer ? [own, peer] : [own];
  const rounds = tabs.map(() => /** @type {{ main: number, all: number }[]} */ ([]));
  // Both engines get two rounds to optimise what is busy.
  for (let round = -2; round < ROUNDS; round++) {
    for (const [index, tab] of tabs.entries()) {
      const { result, millis, allThreads } = await tab.probe.during(() => measure(tab, round + 2));
      if (round >= 0) rounds[index].push({ main: result, all: (result * allThreads) / millis });
    }
  }
  const [main, all] = /** @type {const} */ (["main", "all"]).map((key) => rounds.map((times) => median(times.map((time) => time[key]))));
  if (!peer) return `${main[0].toFixed(2)} ms`;
  const ratio = (/** @type {number[]} */ [ours, theirs]) => `${(ours / theirs).toFixed(2)}×`;
  return `${main[0].toFixed(2)} ms, RaftScope ${main[1].toFixed(2)} ms: ${ratio(main)}, or about ${ratio(all)} with workers and raster`;
}

/**
 * @param {Browser} browser
 * @param {string} site
 * @param {number} seed
 */
export async function benchSeeking(browser, site, seed) {
  console.log("The page: seek and redraw");
  const sharesOf = (/** @type {number} */ round) => Array.from({ length: SEEKS_A_ROUND }, (_, index) => ((seed + round * SEEKS_A_ROUND + index) * 0.618034) % 1);
  /**
   * A far seek on each frame, and what is left to do when they end.
   * @type {(tab: Tab, round: number) => Promise<number>}
   */
  const drag = async (tab, round) => {
    const { millis } = await tab.probe.during(() => tab.seek(sharesOf(round)).then(() => setTimeout(REST_MILLIS)));
    const { millis: idle } = await tab.probe.during(() => setTimeout(REST_MILLIS));
    return (millis - idle) / SEEKS_A_ROUND;
  };
  /**
   * Each seek comes to rest before the next. What the tab spends on doing nothing for as long is taken off.
   * @type {(tab: Tab, round: number) => Promise<number>}
   */
  const click = async (tab, round) => {
    const spent = async (/** @type {number[][]} */ seeks) => {
      const { millis } = await tab.probe.during(async () => {
        for (const shares of seeks) await tab.seek(shares).then(() => setTimeout(REST_MILLIS));
      });
      return millis / seeks.length;
    };
    const shares = sharesOf(round).slice(0, CLICKS_A_ROUND);
    return (await spent(shares.map((share) => [share]))) - (await spent(shares.map(() => [])));
  };
  const peer = await (await RaftScope.find())?.open(browser, seed);
  const runs = [1000, 1_000_000].flatMap((events) => [
    [`${events} events of 5 steady nodes`, steady(seed, events)],
    [`${events} events of chaos`, `nodes 1 2 3 4 5\nseed ${seed}\nchaos 20000s for ${events} steps`],
  ]);
  for (const [name, scenario] of runs) {
    const tab = await opened(browser, site, scenario);
    report(`opening ${name}`, `${tab.opening.toFixed(0)} ms`);
    report("  Cluster, one of a drag", await inTurns(tab, peer, drag));
    report("  Cluster, one alone", await inTurns(tab, peer, click));
    for (const names of [["Sequence"], ["Cluster", "Details"]]) {
      for (const name of names) await tab.press(name);
      report(`  ${names.join(" with ")}, one of a drag`, await inTurns(tab, undefined, drag));
    }
    await tab.probe.page.close();
  }
  await peer?.probe.page.close();
}

/**
 * @param {Browser} browser
 * @param {string} site
 * @param {number} seed
 */
export async function benchPlaying(browser, site, seed) {
  console.log("The page: a frame of playing, against RaftScope at its default speed");
  const nine = "1 2 3 4 5 6 7 8 9";
  const crowd = `nodes ${nine}\ncampaign 1\nsettle\n${"propose 1 x\n".repeat(32)}${"duplicate all accept\n".repeat(3)}`;
  /** @type {[string, string, number, string[]][]} */
  const cases = [
    ["5 nodes", steady(seed, 20_000), 0.1, ["1", "4", "64"]],
    ["5 nodes, a million events", steady(seed, 1_000_000), 0.9, ["64"]],
    ["9 nodes", steady(seed, 10_000, nine), 0.1, ["64"]],
    ["9 nodes, 2,048 envelopes", crowd, 1, ["4"]],
  ];
  /**
   * What a sixtieth of a second costs. Counting frames would itself call for one each time.
   * @param {Tab} tab
   */
  const frame = async (tab) => {
    await tab.play();
    const began = performance.now();
    const { millis } = await tab.probe.during(() => setTimeout(1500));
    const frames = ((performance.now() - began) / 1000) * 60;
    await tab.pause();
    return millis / frames;
  };
  // It plays live, at the end of its run. A replay would cost it a whole redraw on each frame.
  const peer = await (await RaftScope.find())?.open(browser, seed);
  for (const [name, scenario, share, speeds] of cases) {
    const tab = await opened(browser, site, scenario);
    await tab.seek([share]);
    for (const speed of speeds) {
      await tab.probe.page.getByLabel("Speed").selectOption(speed);
      report(`${name}, at ${speed}×`, await inTurns(tab, peer, frame));
    }
    await tab.play();
    report("  frames a second", (await tab.probe.frames(2)).rate.toFixed(0));
    await tab.pause();
    await tab.probe.page.waitForTimeout(4500);
    const { styles } = await tab.probe.during(() => tab.probe.page.waitForTimeout(1000));
    report("  paused", `${styles} frames in a second`);
    await tab.probe.page.close();
  }
  await peer?.probe.page.close();
}

/**
 * @param {Browser} browser
 * @param {string} site
 */
export async function benchStart(browser, site) {
  console.log("Cold start");
  const peer = await RaftScope.find();
  await coldStarts(browser, [
    { name: "the page's first picture", url: site, selector: "svg.cluster" },
    { name: "the page, ready for presses", url: site, selector: "#stopsign svg.cluster" },
    { name: "a baked player's still", url: `${site}host/still`, selector: "img" },
    { name: "  the player that follows it", url: `${site}host/still`, selector: "svg.cluster" },
    { name: "a baked player with no still", url: `${site}host/baked/1`, selector: "svg.cluster" },
    { name: "a player that runs its scenario", url: `${site}host/running/1`, selector: "svg.cluster" },
    ...(peer ? [{ name: "RaftScope", url: peer.site, selector: RaftScope.FIRST_PICTURE }] : []),
    { name: "an empty page", url: `${site}host/empty`, selector: "body" },
  ]);
}
