// What the user picks lights up, and stays picked.
import { ELECTED, expect, test } from "./app.js";

test("a slot, a node and an envelope light up in the sequence view", async ({ app, page }) => {
  await app.load(`${ELECTED}propose 1 x\nsettle\npropose 1 y`);
  const lit = page.locator("svg.sequence .cited");
  await app.cell(2).click();
  await app.press("Sequence", "In flight");
  await expect(lit).toHaveText([/proposes y/, /accept 1.1 · slot 2/, /accept 1.1 · slot 2/]);
  await app.envelope("n1 → n3").getByRole("button").first().click();
  await expect(lit).toHaveText([/proposes y/, /accept 1.1 · slot 2/]);
  await page.locator('svg.sequence [data-pick="node-2"]').click();
  await expect(lit.last()).toContainText("n2 learns that x");
  await expect(lit.filter({ hasNotText: "n2" })).toHaveCount(0);
});

test("an envelope that is lit as it arrives can still be read", async ({ app, page }) => {
  await app.load(`${ELECTED}propose 1 x\nsettle`);
  await app.cell(1).click();
  const colours = (it) => [getComputedStyle(it).fill, getComputedStyle(it).color];
  const [fill, hue] = await page.locator(".flight.arrived.selected .kind").evaluate(colours);
  expect(fill).toMatch(new RegExp(`currentcolor|${hue.replace(/[()]/g, "\\$&")}`));
});

test("a removed node has the same colour in the cluster and in the sequence view", async ({ app, page }) => {
  await app.seek(30);
  await expect(app.node(1)).toHaveClass(/outside.*hue0|hue0.*outside/);
  await app.press("Sequence");
  await expect(page.locator('svg.sequence [data-pick="node-1"]')).toHaveClass(/outside hue0/);
});

test("the sequence view has the whole stage", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.seek(30);
  await app.press("Sequence");
  await expect(page.locator('svg.sequence [data-pick^="step-"]').nth(9)).toBeVisible();
  await expect(page.locator("svg.slots")).toHaveCount(0);
});

test("the sequence view's filters go with their link, and do not carry over to another run", async ({ app }) => {
  await app.press("Sequence", "Share");
  const unfiltered = await app.field("Link").inputValue();
  await app.field("Filter by kind").selectOption("accept");
  await expect(app.field("Link")).not.toHaveValue(unfiltered);
  const filtered = await app.field("Link").inputValue();
  await app.page.goto(unfiltered);
  await expect(app.field("Filter by kind")).toHaveValue("");
  await app.page.goto(filtered);
  await expect(app.field("Filter by kind")).toHaveValue("accept");
});

test("the stop-sign form keeps what was picked while the run goes on", async ({ app }) => {
  await app.load(`${ELECTED}campaign 2\nsettle`);
  await app.seek(7);
  await app.press("Propose a stop sign");
  await app.field("Proposed at").selectOption("3");
  await app.field("Configuration id").fill("4294967296");
  await app.details.getByRole("checkbox", { name: "n1" }).uncheck();
  await app.stepUntil(/n2 has promises from a quorum/);
  await expect(app.field("Proposed at")).toHaveValue("3");
  await expect(app.details.getByRole("checkbox", { name: "n1" })).not.toBeChecked();
  await app.press("Propose it");
  await expect(app.notice).toContainText("whole number");
});

test("a picture that was patched through many steps equals one drawn afresh", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.load('nodes 1 2 3 4 5\nseed 3\ncampaign 1\nsettle\npropose 1 "<a> & b"\nchaos 4s');
  const last = Number(await app.field("Timeline").getAttribute("max"));
  // A patch can change the order of attributes.
  const shapes = (view) =>
    page.locator(`svg.${view}`).evaluate((svg) => {
      const describe = (node) => node.data ?? [node.localName, [...node.attributes].map((it) => `${it.name}=${it.value}`).sort(), [...node.childNodes].map(describe)];
      return JSON.stringify(describe(svg));
    });
  for (const [tab, view] of [["Cluster", "cluster"], ["Sequence", "sequence"]]) {
    await app.press(tab);
    for (const steps of [[0, 30, 31, 32, 28], [last, last >> 1, (last >> 1) + 1], [last >> 2, 19, last - 1]]) {
      for (const step of steps) await app.seek(step);
      const patched = await shapes(view);
      await app.press("Scenario", tab);
      await expect.poll(() => shapes(view)).toBe(patched);
    }
  }
});
