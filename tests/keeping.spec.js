import { App, ELECTED, expect, test } from "./app.js";

async function link(app) {
  await app.press("Share");
  return app.field("Link").inputValue();
}

async function branchOff(app) {
  await app.seek(6);
  await app.onNode(1, "Crash");
}

test("a link opens paused on the very step, view and selection", async ({ app, context }) => {
  await branchOff(app);
  await app.press("Step", "Step", "Back", "Sequence");
  const [sentence, clock] = [await app.sentence.innerText(), await app.clock.innerText()];
  const other = new App(await context.newPage());
  await other.open(await link(app));
  await expect(other.sentence).toHaveText(sentence);
  expect(await other.clock.innerText()).toBe(clock);
  await expect(other.button("Sequence")).toHaveAttribute("aria-pressed", "true");
  await other.panel("Node");
  await expect(other.button("n1", other.details)).toHaveAttribute("aria-pressed", "true");
  await expect(other.page.locator("header .title")).toHaveText("A stop sign, start to finish");
  await expect(other.button("Play")).toBeVisible();
});

test("a cut-off link says so, and costs no work", async ({ app, page }) => {
  await branchOff(app);
  await page.goto((await link(app)).slice(0, -9));
  await expect(app.notice).toContainText(/damaged|cut off/);
  await expect(app.sentence).toContainText("n1 crashes");
});

test("a reload restores branches and a draft that does not parse", async ({ app, page }) => {
  await branchOff(app);
  const text = await app.text();
  await app.editor.fill(`${text}crsh 2`);
  await page.reload();
  await expect(app.button("Branches · 2")).toBeVisible();
  await expect(app.sentence).toContainText("n1 crashes");
  await expect(app.editor).toHaveValue(`${text}crsh 2`);
});

test("neither a link nor a second tab destroys work", async ({ app, page, context }) => {
  const story = await link(app);
  await app.load(ELECTED);
  await app.onNode(2, "Crash");
  const second = new App(await context.newPage());
  await second.open();
  await branchOff(second);
  await second.page.reload();
  await expect(second.sentence).toContainText("n1 crashes");
  await page.reload();
  await expect(app.sentence).toContainText("n2 crashes");

  await page.goto(story);
  await expect(app.clock).toContainText("step 0 of 74");
  await app.press("Open");
  const shelf = page.getByRole("list", { name: "Your work" });
  await expect(shelf.getByRole("listitem")).toHaveCount(2);
  await shelf.getByRole("button", { name: /^Test/ }).click();
  await expect(app.sentence).toContainText("n2 crashes");
});

test("mending a broken file does not overwrite the work that was on show", async ({ app, page }) => {
  await branchOff(app);
  await app.pickFile("broken.scenario", "title Mended\ncampain 1");
  await app.editor.fill("title Mended\ncampaign 1");
  await expect(page.locator("header .title")).toHaveText("Mended");
  await page.reload();
  await app.press("Open");
  await expect(page.getByRole("list", { name: "Your work" }).getByRole("listitem")).toHaveText([/^Mended/, /^A stop sign/]);
});

test("work whose restoring is cancelled stays on the shelf", async ({ app, page }) => {
  await branchOff(app);
  await page.addInitScript(() => {
    const stored = JSON.parse(sessionStorage.getItem("stopsign/tab"));
    stored.work.session.branches[0].scenario += "\nchaos 20000s";
    sessionStorage.setItem("stopsign/tab", JSON.stringify(stored));
  });
  await page.reload();
  await app.press("Cancel");
  await app.load(ELECTED);
  await app.onNode(2, "Crash");
  await app.pickFile("other.scenario", ELECTED);
  await app.press("Open");
  await expect(page.getByRole("list", { name: "Your work" }).getByRole("listitem")).toHaveText([/^Test/, /^A stop sign/]);
});

for (const [trouble, sabotage] of [
  ["full", () => (Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError"); })],
  ["switched off", () => ["localStorage", "sessionStorage"].forEach((name) => Object.defineProperty(window, name, { get() { throw new DOMException("no", "SecurityError"); } }))],
]) {
  test(`storage that is ${trouble} gives a notice, and the page goes on`, async ({ app, page }) => {
    await page.addInitScript(sabotage);
    await page.reload();
    await branchOff(app);
    await expect(app.notice).toContainText("storage is full or switched off");
    await app.press("Step");
    await expect(app.sentence).toContainText("n2 votes for x");
    await expect(app.notice).toContainText("storage is full or switched off");
  });
}

test("markup in users' text stays text", async ({ app, page }) => {
  const markup = "<img src=//elsewhere.test/x>";
  await app.load(`say ${markup}\n${ELECTED}propose 1 "${markup}"\ncall "${markup}" at 1 put "</title>${markup}" "<b>"\nsettle`);
  await expect(app.cell(1).locator("title")).toContainText(markup);
  await app.cell(2).click();
  for (const view of ["Sequence", "Scenario", "Cluster", "Algorithm", "Changes", "In flight", "Node"]) {
    await app.press(view);
    if (view === "Node") await app.pickNode(1);
    await expect(page.locator("img, image, b")).toHaveCount(0);
  }
});

test("forgotten work stays forgotten until it changes", async ({ app, page }) => {
  const shelf = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("/work/")).length);
  await branchOff(app);
  await expect.poll(shelf).toBe(1);
  await app.press("Open", "Forget", "Back");
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  expect(await shelf()).toBe(0);
  await app.onNode(2, "Crash");
  await expect.poll(shelf).toBe(1);
});

test("a new cluster refuses a number that is too large, and its defaults make a tag that has statements", async ({ app, page }) => {
  await app.press("New cluster");
  await page.getByText("Learners, quorums, latency and seed").click();
  await app.field("Read quorum").fill("70000");
  await app.press("Start");
  await expect(app.notice).toContainText("70000 is too large");
  await app.field("Read quorum").fill("");
  await app.press("Start", "Share");
  await expect(app.field("Tag")).toHaveValue(/nodes 1 2 3/);
});
