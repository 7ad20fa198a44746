// What a run cost, on the timeline, in the Calls list and in a comparison.
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./app.js";

// Writes take 20 ms at the leader. One takes 1 s, from 0.5 s of the run's 2 s.
const LOAD = "call ann at 1 put k 1\nrun 40ms\n".repeat(10);
const OUTAGE = `format 1\ncampaign 1\nrun 100ms\n${LOAD}call bob at 2 put k 2\ndelay forward by 960ms\nrun 1100ms\n${LOAD}`;

test("the timeline plots the waits, and leads to an outage by its label or by the pointer", async ({ app, page }) => {
  await app.load(OUTAGE);
  await expect(page.locator(".cost-summary")).toHaveText("21 calls · median 20ms longest without a write: 1s");
  await app.panel("In flight");
  await expect(app.calls.getByRole("listitem").first()).toContainText("ok · 1 20ms");
  const plot = page.getByRole("img", { name: /21 of 21 answered.*1s from 0.500 s/ });

  await app.press("1s without a write, from 0.500 s. Go there");
  await expect(app.sentence).toHaveText(/bob.*opens at n2/);
  const { x, y, width } = await plot.boundingBox();
  await page.mouse.move(x + 5, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y - 60, { steps: 3 });
  await expect(app.clock).toContainText(/(0\.9|1\.0)\d\d s/);
  await page.mouse.up();

  await app.stepUntil(/bob.*returns 2 after 1s\./);
  await app.calls.getByRole("button", { name: /bob/ }).click();
  await app.press("Why");
  await expect(app.details).toContainText("The call opened at n2, and took 1s.");
});

test("a lesson's plot gives no answer away", async ({ app, page }) => {
  await app.pickFile("slow.scenario", OUTAGE.replace("run 100ms", "say Watch.\nask Slow?\nright Yes | It is.\nwrong No | It is.\nsay So.\nrun 100ms"));
  await app.press("Explore freely");
  await expect(page.locator(".to-come")).toHaveCSS("opacity", "1");
  await expect(page.locator(".cost-summary, .outage:visible")).toHaveCount(0);
  await app.press("Next", "Yes");
  await expect(page.locator(".cost-summary")).toContainText("21 calls");
});

test("a comparison sets the costs of both branches side by side", async ({ app, page }) => {
  await app.load(OUTAGE);
  await app.press("1s without a write, from 0.500 s. Go there");
  await app.onNode(2, "Crash");
  await app.press("Branches · 2", "Compare");
  const costs = page.getByRole("region", { name: "Costs" });
  const row = (name) => costs.getByRole("row", { name }).getByRole("cell");
  await expect(costs.getByRole("columnheader")).toHaveText(["crash 2 in 500ms", "main in 2s"]);
  await expect(row("99th-percentile wait")).toHaveText(["unanswered", "1s"]);
  await app.button("More", costs).click();
  await expect(row("calls answered")).toHaveText(["10 of 11 1 unknown", "21 of 21"]);
  await expect(row("reply")).toHaveText(["0", "1"]);
});

test("the plot and the table are accessible, and fit a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  await app.load(OUTAGE);
  await app.press("1s without a write, from 0.500 s. Go there");
  await app.onNode(2, "Crash");
  await app.press("Branches · 2", "Compare", "More");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).include(".transport").include(".costs").analyze();
    expect(violations).toEqual([]);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("in a wide font, the timeline's labels name causes and stay apart and in the window", async ({ app, page }) => {
  await page.evaluate(() => document.documentElement.style.setProperty("--stopsign-sans", '"DejaVu Sans", Verdana'));
  await app.load("nodes 1 2 3 4 5\ncampaign 1\nsettle\nclients at 3 every 80ms\nrun 1s\ncrash 1\nrun 3s\nchaos 8s");
  for (const width of [320, 768, 1366, 2560]) {
    await page.setViewportSize({ width, height: 900 });
    await app.drawn();
    const clashes = () =>
      page.locator(".timeline :is(.outage, .mark span)").evaluateAll((labels) => {
        const boxes = labels.map((label) => [label.textContent, label.getBoundingClientRect()]);
        const covers = (one, other) => one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
        return boxes.filter(([, box], index) => box.left < 0 || box.right > innerWidth || boxes.slice(0, index).some(([, other]) => covers(box, other))).map(([text]) => text);
      });
    await expect.poll(clashes).toEqual([]);
  }
  await expect(page.locator(".outage", { hasText: /^leader lost: / }).first()).toBeVisible();
});
