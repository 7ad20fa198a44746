import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { ELECTED, STOPSIGN, expect, test } from "./app.js";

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
