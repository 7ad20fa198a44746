import AxeBuilder from "@axe-core/playwright";
import { ELECTED, expect, test } from "./app.js";

const VIEWS = ["Sequence", "Scenario", "Cluster", "Details", "Algorithm", "Changes", "In flight", "Checks", "Node"];
const FORMS = ["Lessons", "Open", "New cluster", "Break a rule", "Share", "Export a picture", "Help and keys", "Propose a command", "Propose a stop sign", "Client call", "Network", "Run until", "Branches · 2"];

for (const colorScheme of ["light", "dark"]) {
  test(`axe reports nothing in any view, ${colorScheme}`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const found = [];
    const audit = async (view) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      found.push(...violations.map(({ id, nodes }) => `${view}: ${id} at ${nodes.map((node) => node.target).join(", ")}`));
    };
    await app.seek(73);
    await app.press("Client call", "Call");
    await app.onNode(1, "Campaign");
    await audit("card");
    for (const name of [...VIEWS, ...FORMS, "Compare"]) {
      await app.press(name);
      await audit(name);
    }
    await page.goto("#lesson=quorums");
    await audit("lesson");
    while (!(await app.task.isVisible())) await app.press("Next");
    await app.task.getByRole("button").first().click();
    await audit("question");
    await app.press("Present");
    await audit("presenter");
    expect(found).toEqual([]);
  });
}

/** Pairs of labels in the cluster that cover each other. */
function overlaps(page) {
  return page.locator("svg.cluster").evaluate((svg) => {
    const boxes = [...svg.querySelectorAll(".pill, .node text, .bubble rect")].map((it) => [it.parentNode, it.getBoundingClientRect()]);
    const shared = (one, other, low, high) => Math.min(one[high], other[high]) - Math.max(one[low], other[low]);
    return boxes.flatMap(([owner, one], index) =>
      boxes
        .slice(0, index)
        .filter(([rival, other]) => rival !== owner && shared(one, other, "left", "right") > 3 && shared(one, other, "top", "bottom") > 3)
        .map(([rival]) => `${owner.textContent} / ${rival.textContent}`),
    );
  });
}

for (const [width, height] of [[375, 812], [1280, 720], [1920, 1080]]) {
  test(`at ${width}×${height} the page fits and labels do not overlap, with 1 voter and with 9`, async ({ app, page }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ reducedMotion: "reduce" });
    for (const scenario of [`nodes 1\n${ELECTED}propose 1 x`, `nodes 1 2 3 4 5 6 7 8 9\n${ELECTED}propose 1 x\nreconfigure 1 to 2 3\nstep 5`]) {
      await app.load(scenario);
      await expect.poll(() => overlaps(page)).toEqual([]);
      for (const view of VIEWS) {
        await app.press(view);
        const { scrollWidth, scrollHeight } = await page.evaluate(() => ({ scrollWidth: document.documentElement.scrollWidth, scrollHeight: document.documentElement.scrollHeight }));
        expect(scrollWidth).toBeLessThanOrEqual(width);
        if (width > 900) expect(scrollHeight).toBeLessThanOrEqual(height);
      }
      await app.press("Close");
    }
  });
}

test("the grid follows the action through 3,000 slots, and scrolls back", async ({ app, page }) => {
  await app.load(ELECTED + "propose 1 x\nsettle\n".repeat(3000));
  await expect(app.cell(3000, 3)).toBeInViewport();
  await page.locator(".slot-scroller").evaluate((it) => it.scrollTo(0, 0));
  await expect(app.cell(1)).toBeInViewport();
});

test("the keyboard reaches steps, cells and help, and leaves Ctrl alone", async ({ app, page }) => {
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "Control+ArrowRight"]) await page.keyboard.press(key);
  await expect(app.clock).toContainText("step 1 of");
  await expect(page.locator(".headline")).toHaveAttribute("aria-live", "polite");
  await page.keyboard.press("End");
  await page.locator(".slot-scroller").focus();
  for (const [key, cell] of [["Enter", app.cell(1)], ["ArrowRight", app.cell(2)], ["ArrowDown", app.cell(2, 1)]]) {
    await page.keyboard.press(key);
    await expect(cell).toHaveClass(/selected/);
  }
  await expect(app.clock).toContainText("step 74 of");
  await page.keyboard.press("?");
  await expect(page.getByRole("table", { name: "Keys" })).toContainText("Play or pause");
  await expect(page.getByRole("group", { name: "Help and keys" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.locator(".slot-scroller")).toBeFocused();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 812 }, hasTouch: true });

  test("a tapped envelope or node brings its actions into sight", async ({ app, page }) => {
    await app.button("Step").tap();
    await page.locator(".flight").first().tap();
    await expect(app.button("Drop")).toBeInViewport();
    await app.button("Drop").tap();
    await expect(app.sentence).toContainText("is dropped");
    await expect(app.sentence).toBeInViewport();
    await app.node(2).locator(".id").tap();
    await expect(app.button("Crash")).toBeInViewport();
  });
});

test("the page fits a 320 px screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  await app.press("Step");
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});

test("the keys still work after a box is ticked", async ({ app, page }) => {
  await app.panel("In flight");
  await page.getByLabel("Show heartbeats").check();
  await page.keyboard.press("ArrowRight");
  await expect(app.clock).toContainText("step 1 of");
});

test("the header's buttons stay in sight beside a rule that is off", async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await app.load("disable decided-before-handover\ncampaign 1");
  for (const name of ["Share", "Present"]) await expect(app.button(name)).toBeInViewport({ ratio: 1 });
});
