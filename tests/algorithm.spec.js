// The pseudocode: what needs a browser. What each step lights is tested natively.
import AxeBuilder from "@axe-core/playwright";
import { ELECTED, expect, test } from "./app.js";

// n3 has just been elected, and has adopted x.
const ADOPTED = `${ELECTED}propose 1 x\ndeliver accept to 2\ncrash 1\ndrop accept to 3\ncampaign 3\ndeliver prepare to 2\ndeliver promise\ndeliver promise_range`;

const panel = (page) => page.getByRole("region", { name: "The algorithm" });

/** The lit lines that are not wholly inside the listing's frame. */
function outOfSight(page) {
  return panel(page).locator(".listing").evaluate((listing) => {
    const frame = listing.getBoundingClientRect();
    const isOut = ({ top, bottom }) => top < frame.top - 1 || bottom > frame.bottom + 1 || top === bottom;
    return [...listing.querySelectorAll(".lit")].filter((line) => isOut(line.getBoundingClientRect())).map((line) => line.textContent);
  });
}

test("a lit rule is broken from its line, once even by a double click, and is then struck out", async ({ app, page }) => {
  await app.load(ADOPTED);
  await app.panel("Algorithm");
  await expect(panel(page).locator(".lit", { hasText: "highest ballot" })).toHaveText("that of the highest ballot, 1.1");
  await app.button("Break this rule").dblclick();
  await expect(panel(page).locator(".lit s")).toHaveText("a vote that was reported,");
  await expect(app.button("Branches · 2")).toBeVisible();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).include(".algorithm").analyze()).violations).toEqual([]);
  }
  await app.press("Replay with the rule on");
  await expect(panel(page).locator("s")).toHaveCount(0);
});

test("the keyboard reaches a rule that is not in play, and breaks it", async ({ app, page }) => {
  await app.load(ADOPTED);
  await app.panel("Algorithm");
  await app.button("Show the whole algorithm").press("Enter");
  await app.button("run each call’s id only once").press("Enter");
  await expect(panel(page).locator(".what-if")).toContainText("deduplicate");
  await app.button("Break this rule").press("Enter");
  await expect(panel(page).locator("s")).toHaveText("run each call’s id only once");
  await expect(panel(page).locator(":focus")).toHaveText("Replay with the rule on");
});

test("the lit lines stay in sight at every step, however far apart they are", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.load(`${ELECTED}call ann at 2 put k 1\nsettle\nreconfigure 1 to 2 3 4\nsettle`);
  await app.panel("Algorithm");
  let folded = 0;
  for (let step = Number(await app.field("Timeline").getAttribute("max")); step >= 0; step--) {
    await app.seek(step);
    await expect.poll(() => outOfSight(page), { message: `step ${step}` }).toEqual([]);
    folded += await panel(page).locator("[data-folded]").count();
  }
  expect(folded).toBeGreaterThan(0);
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

test("a beat that ends with a late promise lights the election that it speaks of", async ({ app, page }) => {
  await app.pickFile("lesson.scenario", `say Watch.\nsay n1 is elected.\n${ELECTED}ask Does it lead?\nright Yes | It does.\nwrong No | It does.`);
  await app.press("Next");
  await expect(panel(page)).toContainText("n1 was just here");
  await expect(panel(page).locator(".lit").last()).toHaveText(/^lead: .* 1\.1$/);
});
