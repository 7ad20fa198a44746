import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { App, ELECTED, STOPSIGN, expect, test } from "./app.js";
import { Host, STRICT } from "./host.js";

async function saved(app, button) {
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.press(button)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test("a step is saved as the SVG that the command line draws, as a PNG and as Mermaid", async ({ app, page }) => {
  await app.seek(40);
  await app.press("Share", "Export a picture");
  await app.field("Theme").selectOption("dark");
  await app.field("Width").fill("640");
  const svg = await saved(app, "Save this step");
  expect(svg.name).toBe("a-stop-sign-start-to-finish-40.svg");
  expect(String(svg.bytes)).toBe(String(execFileSync(STOPSIGN, ["render", "www/stories/tour.scenario", "--step", "40", "--theme", "dark", "--width", "640"])));

  await app.field("Format").selectOption("PNG");
  const png = await saved(app, "Save this step");
  const { width, colours } = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return { width: image.width, colours: [...new Set(new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer))] };
  }, [...png.bytes]);
  const [darkCard, darkBlue] = [0xff261e1a, 0xffffaa82];
  expect(width).toBe(1280);
  expect(colours).toEqual(expect.arrayContaining([darkCard, darkBlue]));
  expect(String((await saved(app, "Save as Mermaid")).bytes)).toContain("sequenceDiagram");
});

test("a lesson is saved as numbered frames, one for each sentence", async ({ app }) => {
  await app.load(`say First\n${ELECTED}say Second\npropose 1 x\nsettle`);
  await app.press("Share", "Export a picture");
  const frames = unzipSync((await saved(app, "Save all as frames")).bytes);
  const texts = Object.entries(frames).map(([name, bytes]) => [name, String(Buffer.from(bytes))]);
  expect(texts).toEqual([["001.svg", expect.stringContaining("First")], ["002.svg", expect.stringContaining("Second")]]);
});

test("the ticks outlast a save and a step", async ({ app, page }) => {
  await app.press("Share", "Export a picture");
  await page.getByLabel("With the sentence above it").uncheck();
  await app.field("cluster").uncheck();
  await saved(app, "Save this step");
  await app.press("Step");
  const svg = String((await saved(app, "Save this step")).bytes);
  expect(svg).toBe(String(execFileSync(STOPSIGN, ["render", "www/stories/tour.scenario", "--step", "1", "--view", "slots", "--no-caption"])));
});

test("a part of the run is saved as the moving SVG that the command line draws, and as a GIF", async ({ app, page }) => {
  await app.press("Share", "Export a picture");
  await page.getByText("Shape, part and pace").click();
  await app.field("Pace").fill("fast");
  await app.press("Save as moving SVG");
  await expect(page.getByText("Pace is not understood. It takes a number from 0.25 to 16.")).toBeVisible();
  for (const [label, value] of [["Pace", "4"], ["From", "sentence-7"], ["Fit a box", "640x360"]]) await app.field(label).fill(value);
  const svg = await saved(app, "Save as moving SVG");
  expect(String(svg.bytes)).toBe(String(execFileSync(STOPSIGN, ["render", "www/stories/tour.scenario", "--animate", "--speed", "4", "--from", "sentence-7", "--fit", "640x360"])));

  const gif = await saved(app, "Save as GIF");
  expect(gif.name).toBe("a-stop-sign-start-to-finish.gif");
  const { count, size, isRefused } = await page.evaluate(async (bytes) => {
    const decoder = new ImageDecoder({ data: Uint8Array.from(bytes), type: "image/gif" });
    await decoder.tracks.ready;
    const count = decoder.tracks.selectedTrack.frameCount;
    const { image } = await decoder.decode({ frameIndex: count - 1 });
    const canvas = new OffscreenCanvas(640, 360).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const red = new Uint32Array(canvas.getImageData(0, 0, 640, 360).data.buffer).filter((pixel) => pixel === 0xff2d2dc6);
    return { count, size: [image.displayWidth, image.displayHeight], isRefused: red.length > 1500 };
  }, [...gif.bytes]);
  expect({ moves: count > 3, size, isRefused }).toEqual({ moves: true, size: [640, 360], isRefused: true });
});

test("a PNG is saved under the documented policy, and a stricter one is named as the cause", async ({ browser }) => {
  const documented = readFileSync("docs/pictures.md", "utf8").match(/`(default-src[^`]*)`/)[1];
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const [host, app] = [new Host(page), new App(page)];
  const ask = async (policy) => {
    await page.goto(`${await host.origin({}, { "Content-Security-Policy": policy })}/docs/stopsign/`);
    await app.press("Share", "Export a picture");
    await app.field("Format").selectOption("PNG");
  };
  await ask(documented);
  expect(String((await saved(app, "Save this step")).bytes.subarray(1, 4))).toBe("PNG");
  await ask(STRICT);
  await app.press("Save this step");
  await expect(page.getByText(/content security policy.*img-src 'self' blob:/)).toBeVisible();
  await page.close();
  host.servers.forEach((server) => server.close());
});
