// Pictures are patched in place, by key.
import { ELECTED, expect, test } from "./app.js";

test("an envelope keeps its element as it travels", async ({ app, page }) => {
  await app.load(`${ELECTED}propose 1 x\ndeliver accept to 3`);
  await app.seek(5);
  await app.press("Step");
  const flight = (link) => page.locator("svg.cluster .flight", { hasText: link });
  const element = await flight("n1 → n3").elementHandle();
  await app.press("Step");
  await expect(app.sentence).toContainText("n3 votes");
  const [className, atStart, atEnd] = await element.evaluate((group) => {
    const picture = group.ownerSVGElement;
    const leftAt = (seconds) => {
      picture.setCurrentTime(seconds);
      return group.getBoundingClientRect().left;
    };
    picture.pauseAnimations();
    return [group.getAttribute("class"), leftAt(0), leftAt(2)];
  });
  expect(className).toContain("arrived");
  expect(atStart).not.toBe(atEnd);
});

test("a picture whose elements an extension has taken away is drawn afresh", async ({ app, page }) => {
  await app.load(`${ELECTED}propose 1 x`);
  await page.locator("svg.cluster").evaluate((picture) => picture.replaceChildren());
  await app.seek(0);
  await expect(app.node(1)).toContainText("Follower · C1");
});
