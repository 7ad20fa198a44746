// The search, as the page runs it in a worker.
import { Probe, median, report } from "./probe.js";

/**
 * The page gives its first search seed 1, and counts on from there.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} site
 */
export async function benchSearch(browser, site) {
  console.log("The page: find and shrink, median of seeds 1 to 5");
  for (const rule of ["adopt-votes", "sync-votes", "configuration-check", "help-stragglers"]) {
    const { page } = await Probe.open(browser);
    await page.goto(site);
    await page.getByRole("button", { name: "Break a rule" }).click();
    await page.getByLabel("Rule", { exact: true }).selectOption(rule);
    const times = [];
    for (let seed = 1; seed <= 5; seed++) {
      await page.getByRole("button", { name: "Find what goes wrong" }).click();
      await page.getByRole("button", { name: `Branches · ${seed + 1}` }).waitFor();
      times.push(Number((await page.getByText("Found in").innerText()).match(/\d+/)));
    }
    report(`${rule} off`, `${median(times)} ms`);
    await page.close();
  }
}
