// A moving figure as a plain <img>, which runs no script.
import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { STOPSIGN } from "./app.js";
import { inFirefox } from "./firefox.js";
import { inWebKit } from "./webkit.js";

function pageWith(...flags) {
  const svg = execFileSync(STOPSIGN, ["render", "www/stories/tour.scenario", "--animate", "--width", "600", "--from", "sentence-4", ...flags]);
  return `data:text/html,${encodeURIComponent(`<img alt="" src="data:image/svg+xml;base64,${svg.toString("base64")}">`)}`;
}

/** Watches until it has seen other pictures, then the last one, and then others again. `look` gives a screenshot as text. */
async function expectLoop(open, look) {
  await open(pageWith("--speed", "16", "--loop=false"));
  const isSteady = async () => {
    const earlier = await look();
    await new Promise((done) => setTimeout(done, 1500));
    return earlier === (await look());
  };
  await expect.poll(isSteady, { timeout: 30_000 }).toBe(true);
  const last = await look();

  await open(pageWith("--speed", "3"));
  const others = new Set();
  const isLast = async () => {
    const picture = await look();
    if (picture !== last) others.add(picture);
    return picture === last;
  };
  const patiently = { intervals: [20], timeout: 40_000 };
  await expect.poll(isLast, patiently).toBe(true);
  others.clear();
  await expect.poll(() => isLast().then(() => others.size), patiently).toBeGreaterThan(8);
  await expect.poll(isLast, patiently).toBe(true);
}

const shotOf = async (page) => Buffer.from(await page.screenshot()).toString("base64");

test("it plays to its end and starts again", ({ page }) => expectLoop((address) => page.goto(address), () => shotOf(page)));

test("it plays in Firefox", () => inFirefox((page) => expectLoop((address) => page.goto(address), () => shotOf(page))));

test("it plays in WebKit", () => inWebKit((driver) => expectLoop((address) => driver.get(address), () => driver.takeScreenshot())));

test("it follows a dark page, unless it has a theme of its own", async ({ page }) => {
  const paperOf = async (colorScheme, ...flags) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(pageWith(...flags));
    const shot = await page.screenshot({ clip: { x: 14, y: 60, width: 1, height: 1 } });
    return page.evaluate(async (bytes) => {
      const canvas = new OffscreenCanvas(1, 1).getContext("2d");
      canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }, [...shot]);
  };
  const [light, dark] = [[255, 255, 255], [0x1a, 0x1e, 0x26]];
  expect([await paperOf("light"), await paperOf("dark"), await paperOf("dark", "--theme", "light")]).toEqual([light, dark, light]);
});

// An image does not hear of a preference that is only emulated for its page.
test("it rests on its last picture for a reader who asks for less motion", async ({ playwright, launchOptions }) => {
  const browser = await playwright.chromium.launch({ ...launchOptions, args: [...launchOptions.args, "--force-prefers-reduced-motion"] });
  const page = await browser.newPage({ reducedMotion: "reduce" });
  const look = async (...flags) => {
    await page.goto(pageWith(...flags));
    return shotOf(page);
  };
  const resting = await look();
  await page.waitForTimeout(2000);
  expect(await shotOf(page)).toBe(resting);
  expect(await look("--step", "last")).toBe(resting);
  expect(await look("--step", "sentence-5")).not.toBe(resting);
  await browser.close();
});
