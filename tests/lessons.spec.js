import { globSync, readFileSync } from "node:fs";
import { App, ELECTED, expect, test } from "./app.js";

const LESSON = `title A small lesson
${ELECTED}
say n1 leads, having heard from a quorum.
point node 1
ask Is one vote enough?
wrong Yes | Two of three are needed.
right No | It takes a quorum.
say n1 proposes x, and it is applied.
propose 1 x
settle
point slot 1
challenge Take n3 down.
hint Pick n3 first.
goal node 3 down
crash 3
`;

async function openSmallLesson(app) {
  await app.pickFile("small.scenario", LESSON);
  await expect(app.sentence).toHaveText("n1 leads, having heard from a quorum.");
  return app.task;
}

test("a lecturer's file points, asks, explains each answer and plays its steps", async ({ app }) => {
  const card = await openSmallLesson(app);
  await expect(app.node(1).locator(".halo.selected")).toBeVisible();
  await app.press("Explore freely", "Next");
  // The step's own sentence could give the answer away.
  await expect(app.page.locator(".narration")).toBeEmpty();
  await app.press("Yes");
  await expect(app.page.locator(".narration")).not.toBeEmpty();
  await expect(card).toContainText("No. Two of three are needed.");
  await app.press("No");
  await expect(card).toContainText("Right. It takes a quorum.");
  await app.press("Next");
  await expect(app.cell(1, 3)).toHaveClass(/applied/);
  await expect(app.cell(1)).toHaveClass(/selected/);
});

test("the simulator judges a challenge, and gives hints and a solution", async ({ app }) => {
  const card = await openSmallLesson(app);
  await app.press("Next", "Reveal", "Next");
  await expect(app.cell(1)).toHaveClass(/selected/);
  await app.press("Next", "Hint", "Step");
  await expect(card).toContainText(/Your challenge.*Pick n3 first/);
  await app.onNode(2, "Crash");
  await expect(card.getByLabel("not met")).toBeVisible();
  await app.press("Start again");
  await app.onNode(3, "Crash");
  await expect(card).toContainText("Solved!");
  await expect(app.node(2)).not.toContainText("Down");
  await app.press("Show a solution");
  await expect(card).toContainText("One solution");
});

test("a student can take over and return", async ({ app }) => {
  await openSmallLesson(app);
  await app.onNode(1, "Crash");
  await expect(app.sentence).toContainText("n1 crashes");
  await app.press("Return to the lesson");
  await expect(app.sentence).toContainText("n1 leads");
  await expect(app.node(1)).toContainText("Leader");
});

test("terms explain themselves on hover and on focus", async ({ app }) => {
  await openSmallLesson(app);
  const term = app.sentence.getByText("quorum", { exact: true });
  const tip = () => term.evaluate((it) => getComputedStyle(it, "::after").content);
  expect(await tip()).toBe("none");
  await term.focus();
  expect(await tip()).toMatch(/^"Enough \w+ to act/);
  await term.blur();
  await term.hover();
  expect(await tip()).toMatch(/^"Enough \w+ to act/);
});

test("lessons have addresses, Back works, and progress is remembered", async ({ app, page }) => {
  const card = page.getByRole("region", { name: "Lesson" });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.seek(6);
  await app.press("Lessons");
  await page.getByRole("link", { name: "What is a quorum?" }).click();
  await expect(page).toHaveURL(/#lesson=quorums$/);
  await app.press("Next", "Next");
  await page.reload();
  await expect(card).toContainText("3 of");
  await app.press("Lessons");
  await page.getByRole("link", { name: "Choosing one value" }).click();
  await expect(page.locator("header .title")).toContainText("Lesson 4");
  await page.goBack();
  await expect(card).toContainText("3 of");
  await page.keyboard.press("End");
  await app.press("Lessons");
  await expect(page.getByRole("link", { name: "What is a quorum?" })).toContainText("done");
  await page.goBack();
  await expect(page.locator("header .title")).toHaveText("A stop sign, start to finish");
  await page.goto("#lesson=nonesuch");
  await expect(app.notice).toContainText("no such lesson");
});

test("a slide clicker drives the presenter through every sentence of every lesson", async ({ app, page }) => {
  test.slow();
  await page.emulateMedia({ reducedMotion: "reduce" });
  const size = () => app.sentence.evaluate((it) => parseFloat(getComputedStyle(it).fontSize));
  const before = await size();
  await app.press("Present");
  await expect.poll(size).toBeGreaterThan(before * 1.4);
  const files = globSync("www/lessons/*/*.scenario");
  expect(files.length).toBeGreaterThanOrEqual(24);
  for (const file of files) {
    const beats = [...readFileSync(file, "utf8").matchAll(/^(say|ask|challenge) (.*)$/gm)];
    await page.goto(`#lesson=${file.match(/\d+-([^/]+)\.scenario$/)[1]}`);
    for (const [, kind, text] of beats) {
      await expect(app.sentence).toHaveText(text);
      if (kind === "ask") await page.keyboard.press("ArrowRight");
      if (kind !== "challenge") await page.keyboard.press("PageDown");
    }
    await page.keyboard.press("PageUp");
    await expect(app.sentence).toHaveText(beats.at(-2)[2]);
  }
  await page.keyboard.press("Escape");
  await page.goto("#");
  await expect.poll(size).toBe(before);
});

test("a link made at a challenge keeps the challenge", async ({ app, page }) => {
  await openSmallLesson(app);
  while (!(await app.sentence.innerText()).includes("Take n3 down")) await page.keyboard.press("ArrowRight").then(() => app.drawn());
  await app.press("Share");
  const other = new App(await page.context().newPage());
  await other.open(await app.field("Link").inputValue());
  await expect(other.sentence).toHaveText("Take n3 down.");
});

test("the address leaves a lesson with the work, however long that takes to open", async ({ app, page }) => {
  await app.open("./#lesson=quorums");
  await app.load("chaos 1000s for 70000 steps");
  await expect(page).not.toHaveURL(/lesson/);
});
