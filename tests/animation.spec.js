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

/** Whether two screenshots look the same. A browser may round a colour differently on another lap. */
const areAlike = (judge, ...shots) =>
  judge.evaluate(async (shots) => {
    const pixelsOf = async (shot) => {
      const canvas = new OffscreenCanvas(620, 700).getContext("2d");
      canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(atob(shot), (byte) => byte.charCodeAt(0))])), 0, 0);
      return canvas.getImageData(0, 0, 620, 700).data;
    };
    const [one, other] = await Promise.all(shots.map(pixelsOf));
    return one.every((level, at) => Math.abs(level - other[at]) < 32);
  }, shots);

/** The picture that a figure ends on must come round again, after others. `look` gives a screenshot in base 64. */
async function expectLoop(judge, open, look) {
  test.slow();
  await open(pageWith("--speed", "16", "--loop=false"));
  const isSteady = async () => {
    const earlier = await look();
    await judge.waitForTimeout(1500);
    return earlier === (await look());
  };
  await expect.poll(isSteady, { timeout: 30_000 }).toBe(true);
  const last = await look();

  // The last picture must stay for longer than a screenshot takes on a busy machine.
  await open(pageWith("--speed", "1.25"));
  for (const isLast of [false, true, false, true]) {
    await expect.poll(async () => areAlike(judge, last, await look()), { intervals: [20], timeout: 60_000 }).toBe(isLast);
  }
}

const shotOf = async (page) => Buffer.from(await page.screenshot()).toString("base64");

test("it plays to its end and starts again", async ({ page, context }) => expectLoop(await context.newPage(), (address) => page.goto(address), () => shotOf(page)));

test("it plays in Firefox", ({ page: judge }) => inFirefox((page) => expectLoop(judge, (address) => page.goto(address), () => shotOf(page))));

test("it plays in WebKit", ({ page: judge }) => inWebKit((driver) => expectLoop(judge, (address) => driver.get(address), () => driver.takeScreenshot())));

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
