// What browsers hold today must open in every later version. Add fixtures here; never change one.
import { readFileSync } from "node:fs";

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
  await expect(app.editor).toHaveValue("format 1\ntitle Kept\ncampain");
  await expect(app.button("n2", app.details)).toHaveAttribute("aria-pressed", "true");
  await app.press("Branches · 2");
  await expect(app.field("Branch name").nth(1)).toHaveValue("crash 2");

  await app.press("Lessons");
  await expect(page.getByRole("link", { name: "Choosing one value" })).toContainText("done");
  await page.getByRole("link", { name: "What is a quorum?" }).click();
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("3 of");
});

const CORPUS = "crate-sim/tests/session/corpus";
const FAILS_NOW = "campaign 1\nrun 1s\nexpect sent 0 heartbeat_ack\n";
/** The length of the run that calls.scenario has in format 1. */
const STEPS_OF_CALLS = "109";

test("a tab's work from before format 2 keeps its run through a reload", async ({ app, page }) => {
  const record = structuredClone(FORMAT_1["stopsign/work/1798898400000-1"]);
  const branches = [{ name: "main", scenario: readFileSync(`${CORPUS}/calls.scenario`, "utf8") }];
  Object.assign(record.work, { session: { branches, current: 0, step: 3 }, draft: null });
  // The page saves its own work as it is left, so this goes in as the next one starts.
  await page.addInitScript((text) => {
    if (!sessionStorage.getItem("planted")) sessionStorage.setItem("stopsign/tab", text);
    sessionStorage.setItem("planted", "yes");
  }, JSON.stringify(record));
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await expect(app.editor).toHaveValue(`format 1\n${branches[0].scenario}`);
    await expect(app.field("Timeline")).toHaveAttribute("max", STEPS_OF_CALLS);
    await expect(page.locator("header .format")).toHaveText("Format 1");
  }
});

test("a link from before format 2 keeps its run in the page and in the player", async ({ app, page }) => {
  const [, fragment] = readFileSync(`${CORPUS}/links.txt`, "utf8").match(/^calls (#\S+)/m);
  for (const address of ["./", "embed.html"]) {
    await page.goto(address + fragment);
    await expect(app.field("Timeline")).toHaveAttribute("max", STEPS_OF_CALLS);
    await expect(page.locator(".format")).toHaveText("Format 1");
  }
});

test("a file that passes only as format 1 is offered the line", async ({ app, page }) => {
  await app.pickFile("old.scenario", FAILS_NOW);
  await expect(page.getByRole("alert")).toContainText("it would pass as format 1");
  await expect(page.locator("header .format")).toHaveCount(0);
  await app.press("Add “format 1”");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await app.text()).toBe(`format 1\n${FAILS_NOW}`);

  await app.press("Break a rule");
  await app.field("Rule").selectOption("step-down");
  await expect(page.getByText("This run is of format 1, which does not have this rule.")).toBeVisible();
  await expect(app.button("Search from this step")).toHaveCount(0);
});
