// Verdicts and links as they look in the page. Their logic is tested in crate-app.
import { readFileSync } from "node:fs";
import { App, ELECTED, expect, test } from "./app.js";

const CHOSEN = `${ELECTED}propose 1 x\nsettle\n`;
const LESSON = `title Small\n${ELECTED}say n1 leads.\nchallenge Take n2 and n3 down.\ngoal node 2 3 down\ncrash 2\ncrash 3\n`;

async function shared(app, field) {
  await app.press("Share");
  return app.field(field).inputValue();
}

/** Puts markup into a new tab of the same origin. */
async function embed(context, markup) {
  const page = await context.newPage();
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body: `<!doctype html><meta charset="utf-8">${markup}` }));
  await page.goto("article.html");
  return new App(page);
}

test("a failing expectation is plain in every view, and no badge is green", async ({ app, page }) => {
  await app.pickFile("failing.scenario", `${ELECTED}expect log 1 x\npropose 1 x`);
  for (const view of ["Cluster", "Sequence", "Scenario"]) {
    await app.press(view);
    await expect(page.getByRole("alert")).toContainText(/Line 3.*expected log 1 x/);
    await expect(app.button("✗ This run fails")).toBeVisible();
    await expect(page.locator("header .holds")).toHaveCount(0);
  }
});

test("a trace that matches says so", async ({ app }) => {
  await app.pickFile("trace.jsonl.gz", readFileSync("conformance/seed-0013-n1.jsonl.gz"));
  await expect(app.button("✓ The trace matches: 7000 calls")).toBeVisible();
});

test("with an error in the editor, Save and Share give what was typed", async ({ app, page, context }) => {
  await app.load(CHOSEN);
  const typed = `${await app.text()}crsh 2`;
  await app.editor.press("Control+End");
  await page.keyboard.type("crsh 2", { delay: 120 });
  await expect(page.getByRole("alert")).toContainText("crsh");
  const download = page.waitForEvent("download");
  await app.press("Save as a file");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(`format 2\n${typed}`);
  const other = new App(await context.newPage());
  await other.open(await shared(app, "Link"));
  await expect(other.editor).toHaveValue(`format 2\n${typed}`);
  await app.button("Discard the edits").dblclick();
  await expect(app.editor).not.toHaveValue(typed);
  await app.press("Undo");
  await expect(app.editor).toHaveValue(typed);
});

test("a double click on Forget forgets one piece, which can be brought back", async ({ app, page }) => {
  const shelved = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("/work/")).length);
  for (const id of [2, 3]) {
    await app.load(ELECTED);
    await app.onNode(id, "Crash");
  }
  await expect.poll(shelved).toBe(2);
  await app.press("Open");
  await app.button("Forget").first().dblclick();
  await expect.poll(shelved).toBe(1);
  await page.getByRole("button", { name: /Bring it back/ }).click();
  await expect.poll(shelved).toBe(2);
});

test("a reload keeps the place in a linked lesson", async ({ app, page }) => {
  await app.pickFile("small.scenario", LESSON);
  await expect(app.sentence).toHaveText("n1 leads.");
  await app.open(await shared(app, "Link"));
  await app.press("Next");
  await page.reload();
  await expect(app.sentence).toHaveText("Take n2 and n3 down.");
});

test("an attempt goes through Share's tag and back into the page", async ({ app, context }) => {
  await app.pickFile("small.scenario", LESSON);
  await app.press("Next");
  await app.onNode(2, "Crash");
  const player = await embed(context, await shared(app, "Tag"));
  await expect(player.page.getByRole("heading", { name: "Your challenge" })).toBeVisible();
  await player.onNode(3, "Crash");
  const other = new App(await context.newPage());
  await other.open(await player.page.getByRole("link", { name: "Open in Stopsign" }).getAttribute("href"));
  await expect(other.page.getByRole("heading", { name: "Solved!" })).toBeVisible();
});

test("a player opens the page on the view that it shows", async ({ app, context }) => {
  const player = await embed(context, `<script type="module" src="stopsign.js"></script><stopsign-player views="sequence" step="4" scenario="${CHOSEN}"></stopsign-player>`);
  await app.open(await player.page.getByRole("link", { name: "Open in Stopsign" }).getAttribute("href"));
  await expect(app.button("Sequence")).toHaveAttribute("aria-pressed", "true");
  await expect(app.clock).toContainText("step 4 of");
});

test("a comparison answers for the half that is picked, and comes back in a player", async ({ app, page, context }) => {
  await app.load(CHOSEN);
  const last = await app.field("Timeline").getAttribute("max");
  await app.seek(2);
  await app.onNode(2, "Crash");
  await app.press("Branches · 2", "Compare");
  await app.seek(last);
  const pick = (half) => page.locator(".half").nth(half).locator('svg.cluster [data-pick="node-2"] .id').click();
  await pick(1);
  await expect(app.card.locator(".card-head")).toHaveText(/n2\s*follower/);
  await pick(0);
  await expect(app.card.locator(".card-head")).toHaveText(/n2\s*down/);
  await expect(app.clock).toContainText(`step ${last} of ${last}`);
  const player = await embed(context, await shared(app, "Tag"));
  await expect(player.page.locator(".half .card-head")).toHaveText([/crash 2.*step 3, its last/, new RegExp(`main.*step ${last}`)]);
});
