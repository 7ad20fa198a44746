import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { ELECTED, STOPSIGN, expect, test } from "./app.js";

test("going back shows nothing of the future", async ({ app, page }) => {
  await page.getByRole("button", { name: /Go to step \d+: sealed/ }).click();
  await expect(app.sentence).toContainText("Configuration 1 is sealed");
  await app.press("Back");
  await expect(page.locator("svg.slots")).not.toContainText("sealed");
  await app.seek(6);
  await expect(app.node(4)).toHaveCount(0);
  await expect(app.cell(1)).toHaveClass(/voted/);
  await app.press("Sequence");
  await expect(page.locator('svg.sequence [data-pick="step-6"]')).toBeVisible();
  await expect(page.locator('svg.sequence [data-pick="step-7"]')).toHaveCount(0);
});

test("run until a moment, a slot or an envelope", async ({ app }) => {
  await app.press("Run until");
  await app.field("Slot").fill("2");
  await app.press("is chosen");
  await expect(app.sentence).toContainText("n3 votes for y in slot 2");
  await app.press("Run until");
  await app.field("Envelope").fill("checkpoint to 4");
  await app.press("is sent");
  await app.panel("In flight");
  await expect(app.envelope("→ n4")).toContainText("checkpoint");
  await app.press("Run until", "mismatch");
  await expect(app.sentence).toContainText("reaches n2");
  await app.press("Run until", "violation");
  await expect(app.notice).toContainText("did not happen");
});

test("acting in the past starts a branch that can be named, compared, deleted and undone", async ({ app, page }) => {
  await app.seek(6);
  await app.onNode(1, "Crash");
  await app.press("Branches · 2");
  await app.field("Branch name").nth(1).fill("leader lost");
  await page.keyboard.press("Enter");
  await app.press("Compare");
  await expect(page.getByText("the same through step 6")).toBeVisible();
  await expect(page.getByRole("region", { name: "Branch leader lost" })).toContainText("n1 crashes");
  await expect(page.getByRole("region", { name: "Branch main" })).toContainText("n2 votes for x");
  const [left, right] = await Promise.all((await page.locator(".half").all()).map((half) => half.boundingBox()));
  expect(left.y).toBe(right.y);
  await app.press("Stop comparing", "Switch");
  await expect(app.clock).toContainText("step 7 of 74");
  await app.button("Delete").nth(1).click();
  await expect(app.field("Branch name")).toHaveCount(1);
  await app.press("Undo");
  await expect(app.field("Branch name").nth(1)).toHaveValue("leader lost");
  await app.press("Undo", "Undo");
  await expect(app.field("Branch name")).toHaveCount(1);
});

test("why names the quorum, and its lines lead to their steps", async ({ app, page }) => {
  await app.seek(74);
  await app.cell(2).click();
  await expect(app.details).toContainText(/n1 and n3/);
  await expect(app.details).toContainText("1.1");
  await app.press("Sequence");
  await app.button("step 16", app.details).first().click();
  await expect(app.sentence).toContainText("n3 votes for y in slot 2");
  await expect(page.locator("svg.sequence .lit").first()).toBeVisible();
  await app.press("Return to step 74, where you asked");
  await expect(app.clock).toContainText("step 74");
});

test("why not: a slot whose votes were dropped", async ({ app }) => {
  await app.load(`${ELECTED}propose 1 x\ndrop accept to 2\nhold accept to 3`);
  await app.cell(1).click();
  await expect(app.details).toContainText(/not chosen/);
  await expect(app.details).toContainText(/n2.*dropped/);
  await expect(app.details).toContainText(/n3.*held/);
});

test("the sequence view filters by kind, slot, node and causal past", async ({ app, page }) => {
  const rows = () => page.locator('svg.sequence [data-pick^="step-"]').evaluateAll((all) => [...new Set(all.map((it) => Number(it.dataset.pick.slice(5))))]);
  await app.seek(12);
  await app.press("Sequence");
  await app.field("Filter by kind").selectOption("commit");
  await expect.poll(rows).toEqual([11, 12]);
  await app.field("Filter by node").selectOption("3");
  await expect.poll(rows).toEqual([12]);
  await app.field("Filter by slot").fill("2");
  await expect.poll(rows).toEqual([]);
  await app.field("Filter by slot").fill("");
  for (const filter of ["Filter by kind", "Filter by node"]) await app.field(filter).selectOption("");
  await app.seek(4);
  await page.getByLabel("Only the causal past").check();
  await expect.poll(async () => (await rows()).filter((step) => step > 0)).toEqual([1, 2, 4]);
});

test("the node panel shows what a crash would lose", async ({ app }) => {
  await app.load(ELECTED);
  await app.onNode(1, "Memory and disk");
  await expect(app.details.getByRole("row", { name: /^role/ }).locator(".volatile")).toHaveText("leader");
  await expect(app.details.getByRole("row", { name: /^promise/ }).getByRole("cell")).toHaveText(["1.1", "1.1"]);
});

test("clicks become text, and text becomes the run", async ({ app, page }) => {
  await app.load(ELECTED);
  await app.onNode(3, "Crash");
  await app.press("Step");
  expect(await app.text()).toMatch(/settle\ncrash 3\n(run|step) /);
  await app.seek(1);
  await expect(page.locator("mark.current")).toHaveText("campaign 1");

  await app.editor.fill("campaign 2\nsettle\npropose 2 q\nsettle");
  await expect(app.sentence).toContainText("n2 campaigns");
  await app.editor.fill("campaign 2\nsettle\n  propse 2 q");
  await expect(page.getByRole("alert")).toContainText(/Line 3, column 3.*did you mean propose/);
  await expect(page.locator("mark.problem")).toHaveText("propse");
  await expect(app.sentence).toContainText("n2 campaigns");
  await app.press("Discard the edits");

  await app.seek(await app.field("Timeline").getAttribute("max"));
  await app.press("Expect this state");
  await expect(app.editor).toHaveValue(/expect node 2 leader[^]*expect log 1 q/);
  const download = page.waitForEvent("download");
  await app.press("Save as a file");
  const saved = readFileSync(await (await download).path(), "utf8");
  expect(saved).toBe(await app.editor.inputValue());
  expect(saved).toMatch(/^format 2\n/);
  expect(String(execFileSync(STOPSIGN, ["run", "-"], { input: saved }))).toContain(": ok");
});

test("a dropped file opens, and one that is not UTF-8 says so", async ({ app, page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["\ufeffTITLE Dropped\r\nNodes n1,n2\r\n"], "a.scenario"));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(app.sentence).toContainText("n1 and n2 start");
  await app.pickFile("latin.scenario", Buffer.from("title caf\xe9", "latin1"));
  await expect(app.notice).toContainText("not UTF-8");
  await expect(page.locator("header .title")).toHaveText("Dropped");
});

test("a long run shows progress, loads on through steps, and can be cancelled", async ({ app }) => {
  await app.pickFile("long.scenario", "nodes 1 2 3 4 5 6 7 8 9\nmode rotating\nchaos 20000s");
  await expect(app.notice.getByRole("progressbar")).toBeVisible();
  await app.press("Step", "Back");
  await expect(app.notice.getByRole("progressbar")).toBeVisible();
  await app.press("Cancel", "Step");
  await expect(app.sentence).toContainText("n1 campaigns");
});

test("a recorded trace opens, and stops where it differs from the core", async ({ app, page }) => {
  const zipped = readFileSync(globSync("conformance/*n3*.gz")[0]);
  await app.pickFile("trace.jsonl.gz", zipped);
  await expect(app.clock).toContainText(/step 0 of \d{3,}/);
  await app.seek(300);
  await expect(page.locator("svg.slots .cell.applied").first()).toBeVisible();

  const lines = gunzipSync(zipped).toString().split("\n");
  const call = lines.findIndex((line, index) => index > 100 && line.includes('"writes":[{'));
  lines[call] = JSON.stringify({ ...JSON.parse(lines[call]), writes: [] });
  await app.pickFile("tampered.jsonl", lines.join("\n"));
  await expect(app.clock).toContainText(`step ${call} of ${call}`);
  await expect(app.sentence).toContainText("writes");
  await app.press("Sequence");
  await expect(page.locator(`svg.sequence [data-pick="step-${call}"]`)).toBeVisible();
  await expect(page.locator("svg.sequence")).not.toContainText("0.000");
  await app.press("Close the trace");
  await expect(app.clock).toContainText("of 74");
});

test("the timeline can be dragged across a run that is dense with marks", async ({ app, page }) => {
  await app.load("nodes 1 2 3 4 5\nseed 9\nchaos 120s");
  const box = await app.field("Timeline").boundingBox();
  const middle = box.y + box.height / 2;
  await page.mouse.move(box.x + box.width - 8, middle);
  await page.mouse.down();
  for (const share of [0.01, 0.8, 0.3]) {
    await page.mouse.move(box.x + box.width * share, middle, { steps: 3 });
    // With so many calls, the timeline goes by time.
    const shown = async () => Number((await app.clock.innerText()).match(/([\d.]+) s$/)[1]) / 120;
    await expect.poll(shown).toBeCloseTo(share, 1);
  }
});

test("an edit that is mended after acting does not overwrite the action", async ({ app }) => {
  await app.load(ELECTED);
  await app.press("Scenario");
  await app.editor.fill("campaign 2\nsetle");
  await expect(app.page.getByRole("alert")).toContainText("settle");
  await app.panel("Node");
  await app.press("n3", "Crash");
  await app.editor.fill("campaign 2\nsettle");
  await app.press("Branches · 2");
  await app.press("Switch");
  await expect(app.editor).toHaveValue(/crash 3/);
});
