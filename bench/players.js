// Many players on one page.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Probe, report } from "./probe.js";

const COUNTS = [1, 10, 100];
const TOUR = "www/stories/tour.scenario";
const PLAYERS = {
  baked: '<stopsign-player autoplay figure="/host/tour.json"></stopsign-player>',
  running: `<stopsign-player autoplay><script type="text/plain">${readFileSync(TOUR, "utf8")}</script></stopsign-player>`,
};

const pageWith = (/** @type {string} */ players) => `<!doctype html><script type="module" src="/stopsign.js"></script><body style="max-width: 760px; margin-bottom: 200vh">${players}`;

const render = (/** @type {string[]} */ ...flags) => String(execFileSync("cargo", ["run", "--quiet", "--package", "stopsign", "--", "render", TOUR, ...flags]));

/** By path. */
export const HOSTS = Object.fromEntries([
  ["/host/empty", "<!doctype html>"],
  ["/host/tour.json", render("--format", "figure")],
  ["/host/tour.svg", render("--step", "sentence-1", "--width", "720")],
  ["/host/still", pageWith(PLAYERS.baked.replace("><", '><img src="/host/tour.svg" alt=""><'))],
  ...Object.entries(PLAYERS).flatMap(([kind, player]) => COUNTS.map((count) => [`/host/${kind}/${count}`, pageWith(player.repeat(count))])),
]);

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} site
 */
export async function benchPlayers(browser, site) {
  console.log("Players on one page, all with autoplay");
  for (const [kind, count] of Object.keys(PLAYERS).flatMap((kind) => COUNTS.map((count) => [kind, count]))) {
    const probe = await Probe.open(browser);
    await probe.page.goto(`${site}host/${kind}/${count}`);
    await probe.page.waitForFunction(() => [...document.querySelectorAll("stopsign-player")].every((player) => player.steps > 0), null, { polling: 50 });
    report(`${count} ${kind}: loading`, `${(await probe.spent()).millis.toFixed(0)} ms of CPU`);
    const { millis, rate } = await probe.frames();
    report("  playing", `${millis.toFixed(2)} ms a frame, ${rate.toFixed(0)} frames/s`);
    await probe.page.evaluate(() => scrollTo(0, 1e9));
    await probe.page.waitForTimeout(1500);
    const { styles } = await probe.during(() => probe.page.waitForTimeout(3000));
    report("  off screen", `${styles} frames in three seconds`);
    await probe.page.close();
  }
}
