// The reveal.js example, as a presenter with a clicker uses it.
import { readFileSync } from "node:fs";

import { expect, test } from "./app.js";
import { built, expectSharedRun, isDark, replaceIn, sharedTags } from "./example.js";

test.use({ reducedMotion: "reduce", viewport: { width: 1280, height: 720 } });

const heading = (page) => page.locator("section.present > :first-child");
const presentPlayer = (page) => page.locator("section.present stopsign-player");

async function expectOnSlide(page) {
  await expect(presentPlayer(page).locator("svg.slots")).toBeVisible();
  for (const part of [heading(page), presentPlayer(page).locator(".player")]) await expect(part).toBeInViewport({ ratio: 1 });
}

/** Keeps the matching requests waiting, until the function that it returns is called. */
async function holdBack(page, pattern) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route(pattern, (route) => promise.then(() => route.continue()));
  return resolve;
}

test("the manual starts a deck as the example does", () => {
  const [script] = readFileSync("examples/reveal/index.html", "utf8").match(/<script.*<\/script>/s);
  expect(readFileSync("docs/sites.md", "utf8")).toContain(script);
});

test("one clicker drives the player and then the deck, in both directions, with no wasm", async ({ app: { page } }) => {
  await page.goto(built("reveal"));
  const player = page.locator("stopsign-player");
  await expect(page.locator(".reveal.ready")).toBeVisible();
  await expect(player).not.toHaveJSProperty("steps", 0);
  const place = async () => ((await presentPlayer(page).count()) ? player.locator(".count") : heading(page)).textContent();
  // The first sentence has a start and an end to rest at.
  const places = ["Growing a cluster", "1 of 3", "1 of 3", "2 of 3", "3 of 3", "Questions?"];
  for (const [next, previous] of [["PageDown", "PageUp"], ["ArrowRight", "ArrowLeft"]]) {
    for (const [key, expected] of [[next, places], [previous, places.toReversed()]]) {
      for (const each of expected.slice(1)) {
        await page.keyboard.press(key);
        await expect.poll(place).toBe(each);
      }
    }
  }
  await page.keyboard.press("PageDown");
  await expectOnSlide(page);
  expect(await isDark(player)).toBe(true);
  expect(await page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".wasm")))).toEqual([]);
});

test("Share's tags are on their slides and have the clicker, whether they load before their turn or in it", async ({ app, page }) => {
  const tags = await sharedTags(app);
  // So many that the deck has not yet laid out those that follow.
  const between = "<section><h2>Between</h2></section>".repeat(4);
  const slides = tags.map((tag, index) => `<section id="tag${index}"><h3>Shared</h3>${tag}</section>`).join(between);
  const site = built("reveal", (folder) => replaceIn(folder, "index.html", /<section>.*<\/section>/s, slides));
  const release = await holdBack(page, "**/*.wasm");
  await page.goto(`${site}#/tag1`);
  await expect(heading(page)).toBeVisible();
  await expect(presentPlayer(page)).toHaveJSProperty("steps", 0);
  release();
  for (const index of [1, 0, 2]) {
    await page.goto(`${site}#/tag${index}`);
    const player = page.locator(`#tag${index}.present stopsign-player`);
    await expect(player).toBeFocused();
    await expectOnSlide(page);
    expect(await isDark(player)).toBe(true);
    await expectSharedRun(player);
    for (const key of ["End", "PageDown"]) await page.keyboard.press(key);
    if (index < tags.length - 1) await expect(heading(page)).toHaveText("Between");
  }
});

test("a player that loads after its slide has passed leaves the clicker to the deck", async ({ app: { page } }) => {
  const release = await holdBack(page, "**/grow.json");
  await page.goto(`${built("reveal")}#/1`);
  await expect(page.locator(".reveal.ready")).toBeVisible();
  await expect(heading(page)).toHaveText("From three voters to five");
  await page.keyboard.press("PageUp");
  await expect(heading(page)).toHaveText("Growing a cluster");
  release();
  await expect(page.locator("stopsign-player")).not.toHaveJSProperty("steps", 0);
  await page.keyboard.press("PageDown");
  await expectOnSlide(page);
});

test("in the overview, the arrows choose a slide", async ({ app: { page } }) => {
  await page.goto(`${built("reveal")}#/1`);
  await expect(presentPlayer(page)).toBeFocused();
  for (const [key, title] of [["Escape", "From three"], ["ArrowRight", "Questions?"], ["ArrowLeft", "From three"]]) {
    await page.keyboard.press(key);
    await expect(heading(page)).toContainText(title);
    await expect(page.locator("body")).toBeFocused();
  }
  await page.keyboard.press("Escape");
  await expect(presentPlayer(page)).toBeFocused();
});
