// The first picture, which is drawn at build time and stands in for the page until the wasm has come.
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { App } from "./app.js";
import { STRICT } from "./host.js";

/** Goes to the page under the strict policy, and holds the wasm back. Returns what lets it through. */
async function loading(page, address = "./") {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("**/*.wasm", (route) => promise.then(() => route.continue()));
  await page.route("**/dist/", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), "Content-Security-Policy": STRICT } });
  });
  await Promise.all([page.waitForRequest("**/*.wasm"), page.goto(address)]);
  return async () => {
    resolve();
    await expect(page.locator("#stopsign .sentence")).toBeVisible();
    await expect(page.locator("#opening")).toHaveCount(0);
  };
}

/** Runs in the page. What each part in sight is, how it is painted, and where. */
function survey(root) {
  const parts = root.querySelectorAll("h1, p, li, button:not(.mark), select, .term, .card, .track, svg :is(text, rect, circle, path):not(.hatch)");
  return [...parts].filter((part) => part.checkVisibility()).map((part) => {
    const { color, fill, backgroundColor } = getComputedStyle(part);
    const { left, top, right, bottom } = part.getBoundingClientRect();
    const words = part.matches(".card") ? "" : part.textContent.replace(/\s*\n\s*/g, "");
    return { what: [part.localName, words, color, fill, backgroundColor].join(), edges: [left, top, right, bottom] };
  });
}

const WINDOWS = [
  [1440, 900, "light", "no-preference"],
  [1366, 657, "dark", "reduce"],
  [1024, 768, "dark", "no-preference"],
  [2560, 1440, "light", "reduce"],
  [375, 812, "dark", "no-preference"],
  [320, 600, "light", "no-preference"],
];

for (const [width, height, colorScheme, reducedMotion] of WINDOWS) {
  test(`nothing jumps or changes colour when the wasm takes over, at ${width}×${height}`, async ({ page }) => {
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme, reducedMotion });
    // The story must not go on to its next step.
    await page.addInitScript((soon = setTimeout) => (window.setTimeout = (work, millis) => (millis > 300 ? 0 : soon(work, millis))));
    const load = await loading(page);
    const before = await page.locator("#opening").evaluate(survey);
    await load();
    const after = await page.locator("#stopsign").evaluate(survey);
    expect(before.length).toBeGreaterThan(50);
    expect(before.map(({ what }) => what)).toEqual(after.map(({ what }) => what));
    // The grid's lengths are rounded to its own pixels, which a large screen magnifies.
    const slack = width > 2000 ? 3.1 : 2;
    expect(before.filter(({ edges }, index) => edges.some((edge, side) => Math.abs(edge - after[index].edges[side]) > slack))).toEqual([]);
    expect(errors).toEqual([]);
  });
}

test("presses made while it loads are kept, in order, and an impatient one counts once", async ({ page }) => {
  const [app, load] = [new App(page), await loading(page)];
  await page.keyboard.press("Home");
  await app.press("Step", "Step", "Step", "Details", "Details");
  await page.keyboard.press("ArrowLeft");
  await app.field("Speed").selectOption("4");
  await app.node(2).locator(".id").click();
  await app.button("Share").focus();
  await load();
  await expect(app.card.getByRole("heading")).toHaveText("n2");
  await expect(app.clock).toContainText("step 2 of");
  await expect(app.details).toBeVisible();
  await expect(app.field("Speed")).toHaveValue("4");
  await expect(app.button("Share")).toBeFocused();
});

const HOLDS = {
  "the mouse": [({ mouse }) => mouse.down(), ({ mouse }) => mouse.up()],
  Space: [({ keyboard }) => keyboard.down(" "), ({ keyboard }) => keyboard.up(" ")],
};

for (const [means, [hold, release]] of Object.entries(HOLDS)) {
  test(`a button that is held down by ${means} as the wasm comes is pressed`, async ({ page }) => {
    const [app, load] = [new App(page), await loading(page)];
    await app.button("Details").hover();
    await app.button("Details").focus();
    await hold(page);
    const loaded = load();
    await expect(page.locator("#stopsign svg.slots")).toBeAttached();
    await release(page);
    await loaded;
    await expect(app.details).toBeVisible();
  });
}

test("a file that is dropped while it loads is opened", async ({ page }) => {
  const load = await loading(page);
  const file = test.info().outputPath("dropped.scenario");
  writeFileSync(file, "title Dropped\ncampaign 2");
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data: { items: [], files: [file], dragOperationsMask: 1 } });
  }
  await load();
  await expect(page.locator("header .title")).toHaveText("Dropped");
});

test("it is not shown where the address opens something else", async ({ page }) => {
  const load = await loading(page, "./#lesson=quorums");
  await expect(page.locator(".page")).toHaveCount(0);
  await load();
  await expect(page.locator("header .title")).toContainText("Lesson 3");
});

test("it is not shown where a reload brings work back", async ({ page }) => {
  const app = new App(page);
  await app.open();
  await app.load("campaign 2");
  const load = await loading(page);
  await expect(page.locator(".page")).toHaveCount(0);
  await load();
  await expect(app.node(2)).toContainText("Candidate");
});

test("it gives way to the reason if the wasm does not come", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByText("Stopsign cannot start")).toBeVisible();
  await expect(page.locator("#opening")).toHaveCount(0);
});
