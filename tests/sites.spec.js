// The examples that are documentation sites. slides.spec.js has the deck.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";

import { expect, test } from "./app.js";
import { build, built, expectSharedRun, isDark, replaceIn, sharedTags } from "./example.js";

const firstPlayer = (page) => page.locator("stopsign-player").first();
const button = (player, name) => player.getByRole("button", { name, exact: true });

async function expectToStep(player) {
  const sentence = player.locator(".sentence");
  const before = await sentence.textContent();
  await button(player, "Step").click();
  await expect(sentence).not.toHaveText(before);
  await expect(player.locator("svg.cluster")).toBeVisible();
  await expect(player.locator("img")).toBeHidden();
}

async function expectPicture(player) {
  await expect(player.locator("img")).toBeVisible();
  await expect(player.locator("img")).not.toHaveJSProperty("naturalWidth", 0);
}

async function expectPictureWithoutScripts(browser, address) {
  const context = await browser.newContext({ javaScriptEnabled: false });
  const page = await context.newPage();
  await page.goto(address);
  await expectPicture(firstPlayer(page));
  await context.close();
}

test("plain HTML plays a file and an inline scenario", async ({ app: { page }, browser }) => {
  await page.goto(built("html"));
  await expectToStep(firstPlayer(page));
  await expect(page.locator("stopsign-player").last().locator("svg.slots .cell.applied")).toHaveCount(3);
  await expectPictureWithoutScripts(browser, page.url());
});

test("mdBook plays its blocks in every chapter and on the print page", async ({ app: { page }, browser }) => {
  const site = built("mdbook");
  await page.goto(`${site}choosing.html`);
  await expectToStep(firstPlayer(page));

  // Its options are divided by commas.
  await page.goto(`${site}membership/index.html`);
  await expect(firstPlayer(page).locator(".count")).toHaveText(/^(\d+) of \1$/);

  await page.goto(`${site}membership/late-traffic.html`);
  await expect(firstPlayer(page).locator("svg.cluster .bubble")).toContainText("Configuration_Mismatch");
  await expectPictureWithoutScripts(browser, page.url());

  await page.goto(`${site}print.html`);
  await expect(page.locator("stopsign-player .sentence")).toHaveCount(3);
  await page.emulateMedia({ media: "print" });
  await expectPicture(firstPlayer(page));
});

test("a player follows mdBook's theme and keeps its keys from the book", async ({ app: { page } }) => {
  await page.goto(`${built("mdbook")}membership/index.html`);
  const [player, address] = [firstPlayer(page), page.url()];
  const search = page.locator("input[type=search]");
  await page.getByRole("button", { name: "Change theme" }).click();
  for (const [theme, dark] of [["Navy", true], ["Light", false]]) {
    await page.emulateMedia({ colorScheme: dark ? "light" : "dark" });
    await page.getByRole("menuitem", { name: theme }).click();
    await expect.poll(() => isDark(player)).toBe(dark);
  }
  await page.keyboard.press("Escape");

  await button(player, "Back").click();
  for (const key of ["ArrowLeft", "ArrowRight", "s"]) await page.keyboard.press(key);
  await expect(search).toBeHidden();
  expect(page.url()).toBe(address);

  await page.getByRole("main").getByText("It is the last entry").click();
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/late-traffic/);
  await firstPlayer(page).locator(".sentence").waitFor();
  await page.keyboard.press("s");
  await expect(search).toBeVisible();
});

test("a scenario comes through mdBook unchanged but for its format line, in a list in a quote", async ({ app: { page } }) => {
  const said = "</script><!-- <b>&amp; \"{{#title x}}\" ``` *a* \\";
  const scenario = `say ${said}\n\n\n  campaign 1\n`;
  const lines = ["````stopsign", ...scenario.split("\n").slice(0, -1), "````", "*after*"];
  const chapter = `# Odd\n\n> - before\n${lines.map((line) => `>   ${line}\n`).join("")}`;
  const site = built("mdbook", (folder) => writeFileSync(join(folder, "src/choosing.md"), chapter));
  await page.goto(`${site}choosing.html`);
  const player = page.locator("blockquote li > stopsign-player");
  const link = await player.getByRole("link", { name: "Open in Stopsign" }).getAttribute("href");
  expect(String(inflateRawSync(Buffer.from(link.split(".").at(-2), "base64url")))).toBe(`0 cluster\nformat 2\n${scenario}`);
  await expect(player.getByText(said)).toBeVisible();
  await expect(page.locator("blockquote li em")).toHaveText("after");
});

test("a failing expect fails the book's build at its line", () => {
  const chapter = "# Wrong\n\n```stopsign\ncampaign 1\nexpect node 2 leader\n```\n";
  const { status, stderr } = build("mdbook", (folder) => writeFileSync(join(folder, "src/choosing.md"), chapter));
  expect(status).not.toBe(0);
  expect(stderr).toContain("src/choosing.md:5:1");
});

test("MkDocs plays on every page, and gets no keys from the player", async ({ app: { page }, browser }) => {
  const site = built("mkdocs");
  await page.goto(site);
  await expect(firstPlayer(page).locator("svg.slots .cell.applied")).toHaveCount(4);

  await page.goto(`${site}failover/`);
  await expectToStep(firstPlayer(page));
  for (const key of ["p", "s"]) await page.keyboard.press(key);
  await expect(page.locator("body")).not.toHaveClass(/modal-open/);
  await expect(page).toHaveURL(/failover\/$/);
  await expectPictureWithoutScripts(browser, page.url());

  await page.getByText("There is nothing to do").click();
  await page.keyboard.press("s");
  await expect(page.locator("body")).toHaveClass(/modal-open/);
});

test("a failing expect fails the MkDocs example's build", () => {
  const wrong = (folder) => appendFileSync(join(folder, "docs/failover.scenario"), "expect log 1 y\n");
  const { status, stderr } = build("mkdocs", wrong);
  expect(status).not.toBe(0);
  expect(stderr).toContain("docs/failover.scenario:");
});

/** Has every player on the page show the run that was shared, and step on. */
async function expectSharedRuns(page, tags) {
  const players = page.locator("stopsign-player");
  await expect(players).toHaveCount(tags.length);
  for (const player of await players.all()) await expectSharedRun(player);
}

/** By sentence, as a figure from `stopsign render` goes. */
async function expectFigureToGoOn(player) {
  await expect(player.locator("svg.cluster")).toBeVisible();
  await player.getByRole("slider").press("End");
  await expect(player.locator(".count")).toHaveText(/^(\d) of \1$/);
}

/** Links are instant once the sitemap has come. An ordinary navigation would lose `isFirstLoad`. */
async function openMaterial(page, site) {
  await page.goto(site, { waitUntil: "networkidle" });
  await page.evaluate(() => (window.isFirstLoad = true));
}

test("Material plays Share's tags after an instant navigation, and follows its toggle", async ({ app, page }) => {
  const tags = await sharedTags(app);
  const site = built("material", (folder) => {
    writeFileSync(join(folder, "docs/shared.md"), `# Shared\n\n${tags.join("\n\n")}\n`);
    replaceIn(folder, "mkdocs.yml", "nav:\n", "nav:\n  - Shared: shared.md\n");
  });
  await openMaterial(page, site);
  await expect(firstPlayer(page).locator("svg.slots .cell.applied")).toHaveCount(6);

  await page.getByRole("link", { name: "retire two" }).click();
  await expectFigureToGoOn(firstPlayer(page));
  await page.getByRole("link", { name: "Shared" }).click();
  await expectSharedRuns(page, tags);
  // Material's own key for the next page.
  await page.keyboard.press("n");

  for (const [mode, dark] of [["dark", true], ["light", false]]) {
    await page.emulateMedia({ colorScheme: dark ? "light" : "dark" });
    await page.getByTitle(`Switch to ${mode} mode`).click();
    for (const player of await page.locator("stopsign-player").all()) await expect.poll(() => isDark(player)).toBe(dark);
  }
  await expect(page).toHaveURL(/shared\/$/);
  await page.goBack();
  await expect(firstPlayer(page).locator(".count")).toHaveText("1 of 2");
  expect(await page.evaluate(() => window.isFirstLoad)).toBe(true);
});

test("Material runs the script of a tag from Share, where the site has none of its own", async ({ app, page }) => {
  const [baked] = await sharedTags(app);
  const site = built("material", (folder) => {
    writeFileSync(join(folder, "docs/shrink.md"), `# Shared\n\n${baked}\n`);
    replaceIn(folder, "mkdocs.yml", /extra_javascript:.*type: module\n/s, "");
  });
  await openMaterial(page, site);
  await page.getByRole("link", { name: "retire two" }).click();
  await expectSharedRun(firstPlayer(page));
  expect(await page.evaluate(() => window.isFirstLoad)).toBe(true);
});

test("MDX passes a scenario to a player, and its events to React", async ({ app: { page } }) => {
  await page.goto(built("mdx"));
  await expectFigureToGoOn(firstPlayer(page));
  await expect(page.locator("main output")).toHaveText(String(await firstPlayer(page).evaluate((it) => it.step)));
  await expect(page.locator("stopsign-player").last().locator("svg.slots .cell.applied")).toHaveCount(4);
});

test("MDX compiles Share's tags, and React runs their script", async ({ app, page }) => {
  const tags = await sharedTags(app);
  const site = built("mdx", (folder) => {
    writeFileSync(join(folder, "page.mdx"), `# Shared\n\n${tags.join("\n\n")}\n`);
    replaceIn(folder, "index.html", /<script.*stopsign\.js.*/, "");
  });
  await page.goto(site);
  await expectSharedRuns(page, tags);
});

test("Sphinx plays a figure and Share's tags, and stays light", async ({ app, page, browser }) => {
  const tags = await sharedTags(app);
  const blocks = tags.map((tag) => `.. raw:: html\n\n${tag.replace(/^/gm, "   ")}\n\n`);
  const site = built("sphinx", (folder) => writeFileSync(join(folder, "shared.rst"), `:orphan:\n\nShared\n======\n\n${blocks.join("")}`));
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(site);
  await expectFigureToGoOn(firstPlayer(page));
  expect(await isDark(firstPlayer(page))).toBe(false);
  await expectPictureWithoutScripts(browser, page.url());

  await page.goto(`${site}shared.html`);
  await expectSharedRuns(page, tags);
});
