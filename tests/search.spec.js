import { App, ELECTED, expect, test } from "./app.js";

async function choose(app, rule) {
  await app.press("Break a rule");
  await app.field("Rule").selectOption(rule);
}

test("one click finds a fork, and one more shows the rule preventing it", async ({ app, page, context }) => {
  await choose(app, "adopt-votes");
  await app.press("Find what goes wrong");
  await expect(app.details).toContainText(/Found in \d+ ms/, { timeout: 60_000 });
  await expect(app.sentence).toContainText("is violated");
  await expect(app.button("Rule off: adopt-votes")).toBeVisible();
  await expect(app.button("Branches · 2")).toBeVisible();
  await expect(page.locator("svg.slots")).toContainText("Conflict");
  await expect(page.locator("svg.slots .cell.wrong").first()).toBeVisible();
  expect(await page.locator("svg.slots .badge").allTextContents()).toEqual(expect.arrayContaining(["A", "B"]));

  await app.press("Share");
  const other = new App(await context.newPage());
  await other.open(await app.field("Link").inputValue());
  await expect(other.button("Rule off: adopt-votes")).toBeVisible();

  await app.press("Break a rule", "Replay with the rule on");
  await expect(app.notice).toContainText("first step at which the rule changes");
  await expect(app.sentence).toContainText("has promises from a quorum");
  const clock = await app.clock.textContent();
  await app.press("Branches · 3");
  await app.button("Compare").last().click();
  await expect(page.locator(".parting")).toContainText("different set-ups");
  await expect(app.clock).toHaveText(clock);
  await app.seek(await app.field("Timeline").getAttribute("max"));
  await expect(app.notice).toBeHidden();
  await expect(app.button("✓ All 9 checks hold")).toBeVisible();
});

test("a search from the current step keeps what led to it", async ({ app }) => {
  await app.load(`${ELECTED}propose 1 mine\nsettle`);
  await choose(app, "keep-promises");
  await app.press("Search from this step");
  await expect(app.sentence).toContainText("is violated", { timeout: 60_000 });
  expect(await app.text()).toMatch(/disable keep-promises[^]*propose 1 mine[^]*expect violation/);
});

test("a rule can be switched off in the run on show", async ({ app }) => {
  await app.load(`${ELECTED}reconfigure 1 to 1 2 3\npropose 1 late`);
  await expect(app.bubble).toContainText("Log_Sealed");
  await choose(app, "refuse-when-sealed");
  await app.press("Switch it off in this run");
  await expect(app.sentence).toContainText("n1 proposes late in slot 2");
});

test("a search that finds nothing can be cancelled, says what it covered, and leaves the page free", async ({ app }) => {
  await choose(app, "refuse-when-sealed");
  await app.press("Find what goes wrong");
  await expect(app.details).toContainText(/[1-9]\d* runs and/);
  await app.press("Step");
  await expect(app.sentence).toContainText("n1 campaigns");
  await app.press("Cancel");
  await expect(app.details).toContainText(/Nothing was found.*Random runs: [1-9].*abandon-above-seal/s);
});

test("a search whose worker cannot load says so", async ({ app, context }) => {
  await context.route("**/*.wasm", (route) => route.fulfill({ contentType: "application/wasm", body: "cut off" }));
  await choose(app, "adopt-votes");
  await app.press("Find what goes wrong");
  await expect(app.details).toContainText("The search could not run");
});

test("a search blames the rule that was off already for what that rule causes", async ({ app }) => {
  await app.load(`disable adopt-votes\n${ELECTED}propose 1 x\ndeliver accept to 2\ndrop all`);
  await choose(app, "refuse-when-sealed");
  await app.press("Search from this step");
  await expect(app.details).toContainText("It comes from having adopt-votes off. It is not the doing of refuse-when-sealed.", { timeout: 60_000 });
});

test("there is no search from text that does not run", async ({ app }) => {
  await app.text();
  await app.editor.fill("campain 1");
  await choose(app, "adopt-votes");
  await app.press("Search from this step");
  await expect(app.details).toContainText("the text in the editor does not run");
});

test("a search from a run with a failing expectation says that it leaves that out", async ({ app }) => {
  await app.load(`${ELECTED}expect log 1 absent`);
  await choose(app, "adopt-votes");
  await app.press("Search from this step");
  await expect(app.details).toContainText("Found in", { timeout: 60_000 });
  await expect(app.details).toContainText(/keeps only the actions of a run that fails: expected .?log 1 absent/);
});

test("a stall is played out, and its replay opens where the rule helps", async ({ app }) => {
  await choose(app, "help-stragglers");
  await app.press("Find what goes wrong");
  await expect(app.details).toContainText("the cluster stalls for good", { timeout: 60_000 });
  await app.press("Replay with the rule on");
  await expect(app.notice).toContainText("the rule changes what a machine does. With it off: A host sends no status");
});

test("a run of chaos is shrunk to a branch, and a sound run is left alone", async ({ app }) => {
  await app.load(ELECTED);
  await app.panel("Checks");
  await app.press("Shrink my run");
  await expect(app.details).toContainText("There is nothing to shrink", { timeout: 60_000 });

  await app.load("seed 7001\nlatency 1ms..40ms\ndisable reads-through-log\nchaos 5s\nexpect violation linearizable");
  await app.panel("Checks");
  await app.press("Shrink my run", "Cancel", "Shrink my run");
  await expect(app.details).toContainText(/Shrunk to \d+ statements/, { timeout: 60_000 });
  await expect(app.button("Branches · 2")).toBeVisible();
  await expect(app.sentence).toContainText("is violated");
  expect(await app.text()).not.toContain("chaos");
});
