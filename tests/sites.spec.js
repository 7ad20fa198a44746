// The examples, built by their own scripts with the real tools, and served from a sub-path.
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, writeFileSync } from "node:fs";
import { delimiter, join, relative, resolve } from "node:path";
import { inflateRawSync } from "node:zlib";

import { expect, test } from "./app.js";

const PATH = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug") + delimiter + process.env.PATH;

/** Builds a copy of an example, after `edit` has had its folder. */
function build(name, edit = () => {}) {
  const folder = test.info().outputPath(name);
  cpSync(join("examples", name), folder, { recursive: true });
  edit(folder);
  const env = { ...process.env, PATH, STOPSIGN_DIST: resolve("dist") };
  const { status, stderr } = spawnSync(join(folder, "build"), { env, encoding: "utf8" });
  return { status, stderr, address: `/${relative(".", folder)}/site/` };
}

function built(name, edit) {
  const { status, stderr, address } = build(name, edit);
  expect(status, stderr).toBe(0);
  return address;
}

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

/** Whether the player's text is light, as it is on a dark card. */
function isDark(player) {
  return player.locator(".sentence").evaluate((it) => getComputedStyle(it).color.match(/\d+/)[0] > 128);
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
