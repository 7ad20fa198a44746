import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { App, STOPSIGN, expect, test } from "./app.js";

const EXERCISE = "exercises/01-trace-a-ballot.scenario";

async function download(app, button) {
  const [file] = await Promise.all([app.page.waitForEvent("download"), app.press(button)]);
  return file.path();
}

test("homework goes from Share, through a student's clicks and a reload, to the grader", async ({ app, page }) => {
  await app.pickFile("exercise.scenario", readFileSync(EXERCISE));
  await app.press("Share");
  const copy = readFileSync(await download(app, "Save the students’ copy"), "utf8");
  expect(copy).toBe(execFileSync(STOPSIGN, ["assign", EXERCISE], { encoding: "utf8" }));

  const student = new App(await page.context().newPage());
  await student.page.emulateMedia({ reducedMotion: "reduce" });
  await student.open(await app.field("Students’ link").inputValue());
  await student.press("Next", "When a majority has voted for it in one ballot");
  await expect(student.task).not.toContainText("Right");
  await student.press("Next");
  await student.pickNode(4);
  await student.card.getByText("More actions").click();
  await student.card.getByLabel("Round").fill("3");
  await student.press("Campaign in it", "Step");
  await expect(student.page.getByText("run is not allowed")).toBeVisible();
  for (const link of ["n4 → n1", "n4 → n2", "n1 → n4", "n2 → n4"]) await student.onEnvelope(link, "Deliver");
  await student.onNode(4, "Propose");
  await student.field("Command").fill("x");
  await student.page.keyboard.press("Enter");
  await expect(student.node(4)).toContainText("proposes");
  for (const link of ["n4 → n1", "n4 → n2"]) await student.onEnvelope(link, "Deliver");
  await expect(student.task).toContainText("Solved!");

  await student.page.reload();
  await student.press("Explore freely", "Hand in");
  await expect(student.page.getByLabel("What you hand in")).toContainText(/solves the challenge.*1 of 1 question/);
  const handIns = [await download(student, "Save as a file"), await student.field("Link").inputValue()];
  const marks = execFileSync(STOPSIGN, ["grade", EXERCISE, "--json", ...handIns], { encoding: "utf8" }).trim().split("\n");
  expect(marks.map((line) => JSON.parse(line))).toMatchObject(Array(2).fill({ passed: true, rightAnswers: 1 }));

  await student.open(JSON.parse(marks[0]).link.replace(/.*#/, "./#"));
  await expect(student.task).toContainText("Solved!");
  await student.press("Explore freely");
  await student.panel("Checks");
  await expect(student.page.getByRole("button", { name: /Break|Shrink|solution|Your code/ })).toHaveCount(0);
});
