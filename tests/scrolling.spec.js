// The slot grid follows the action however slow the machine is, and stays where the user puts it.
import { expect, test } from "./host.js";

const LONG = `campaign 1\nsettle\n${"propose 1 x\nsettle\n".repeat(30)}`;
const slotsShown = (player) =>
  player.locator("svg.slots .cell").evaluateAll((cells) => [...new Set(cells.map((cell) => Number(cell.dataset.pick.split("-")[1])))]);

for (const rate of [1, 4, 12]) {
  test(`ten players at a late step show its slot, with the processor ${rate} times slower`, async ({ host, page }) => {
    await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate });
    await host.open('<stopsign-player src="long.scenario" step="last"></stopsign-player>'.repeat(10), { files: { "long.scenario": LONG } });
    await expect(page.locator("svg.slots")).toHaveCount(10, { timeout: 70_000 });
    // Late scroll events come with a frame.
    for (let frame = 0; frame < 10; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
    for (const player of await page.locator("stopsign-player").all()) {
      await expect(player.locator(".sentence")).toContainText("slot 30");
      expect(await slotsShown(player)).toContain(30);
      expect(await player.locator(".slot-scroller").evaluate((scroller) => scroller.scrollLeft)).toBeGreaterThan(0);
    }
  });
}

test("the grid scrolls by hand, and follows the next step from there", async ({ host, page }) => {
  await host.open('<stopsign-player src="long.scenario" step="last"></stopsign-player>', { files: { "long.scenario": LONG } });
  await expect.poll(() => slotsShown(host.player)).toContain(30);
  await host.player.locator(".slot-scroller").hover();
  await page.mouse.wheel(-5000, 0);
  await expect.poll(() => slotsShown(host.player)).toContain(1);
  await host.press("Back");
  await expect.poll(() => slotsShown(host.player)).toContain(30);
});
