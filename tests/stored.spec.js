// What browsers hold today must open in every later version. Add fixtures here; never change one.
import { expect, test } from "./app.js";

const FORMAT_1 = {
  "stopsign/work/1798898400000-1": {
    format: 1,
    key: "stopsign/work/1798898400000-1",
    title: "Kept",
    saved_at: 1798898400000,
    work: {
      session: {
        branches: [
          { name: "main", scenario: "title Kept\ncampaign 1\nsettle\n" },
          { name: "crash 2", scenario: "title Kept\ncampaign 1\nsettle for 1 step\ncrash 2\nrun 20ms\n" },
        ],
        current: 1,
        step: 3,
      },
      view: "scenario",
      selection: "node-2",
      draft: "title Kept\ncampain",
      is_modified: true,
      lesson: null,
    },
  },
  "stopsign/progress": { quorums: { beat: 2, is_done: false }, "choosing-one-value": { beat: 0, is_done: true } },
};

test("work and progress stored in format 1 open whole", async ({ app, page }) => {
  await page.evaluate((all) => Object.entries(all).forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value))), FORMAT_1);
  await app.press("Open");
  await page.getByRole("button", { name: /^Kept/ }).click();
  await expect(app.sentence).toContainText("n2 crashes");
  await expect(app.editor).toHaveValue("title Kept\ncampain");
  await expect(app.button("n2", app.details)).toHaveAttribute("aria-pressed", "true");
  await app.press("Branches · 2");
  await expect(app.field("Branch name").nth(1)).toHaveValue("crash 2");

  await app.press("Lessons");
  await expect(page.getByRole("link", { name: "Choosing one value" })).toContainText("done");
  await page.getByRole("link", { name: "What is a quorum?" }).click();
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("3 of");
});
