import { ELECTED, expect, test } from "./app.js";

test("owners are shown, and decisions above the seal are abandoned", async ({ app, page }) => {
  await app.press("New cluster");
  await app.field("Mode").selectOption("rotating");
  await app.startIdleCluster();
  await expect(page.locator("svg.slots")).toContainText("5 · n2");
  await app.press("Propose a stop sign");
  await page.getByText("Learners, mode and quorums").click();
  await app.field("Mode").selectOption("leader");
  await app.field("Read quorum").fill("3");
  await app.press("Propose it");
  await app.onNode(2, "Propose");
  await app.press("Propose");
  await app.stepUntil(/n3 hands over/);
  await expect(page.locator("svg.slots")).toContainText("Abandoned");
  await expect(app.cell(2, 2)).toHaveClass(/abandoned/);
  await expect(page.locator("svg.slots")).toContainText("C2 · n1 n2 n3 · read 3 write 1");
});

test("a learner is promoted, a voter demoted, and a trim leaves a checkpoint", async ({ app, page }) => {
  await app.load(`learners 4\n${ELECTED}propose 1 x\nsettle`);
  await expect(app.node(4)).toContainText("Learner · C1");
  await app.onNode(2, "Trim");
  await expect(page.locator("svg.slots .checkpoint")).toHaveText("n2’s checkpoint on disk is at slot 1");
  await app.node(1).locator(".id").click();
  await app.press("Propose a stop sign");
  await app.field("n4").first().check();
  await app.field("n3").uncheck();
  await page.getByText("Learners, mode and quorums").click();
  await page.getByRole("group", { name: "Learners" }).getByLabel("n3").check();
  await app.press("Propose it");
  await app.stepUntil(/n4 hands over/);
  await expect(app.node(4)).toContainText("Follower · C2");
  await expect(app.node(3)).toContainText("Learner · C2");
});

test("a call shows its gateway, route, grace, deadline and result", async ({ app }) => {
  await app.load(ELECTED);
  await app.press("Client call");
  await app.field("Gateway").selectOption("2");
  await app.field("Value").fill("5");
  await app.press("Call");
  await app.panel("In flight");
  await expect(app.calls).toContainText(/app1: add visits 5\s*at n2/);
  await expect(app.calls).toContainText("route: n1 in C1");
  await expect(app.calls).toContainText("deadline: 3s");
  await app.onNode(1, "Crash");
  await app.onNode(3, "Campaign");
  await app.stepUntil(/gets a grace/);
  await expect(app.calls).toContainText("grace, then n3: 200ms");
  await app.stepUntil(/it leads/);
  await expect(app.calls).toContainText("grace, then n3: 190ms");
  await expect(app.calls).toContainText("deadline: 2.98s");
  await app.stepUntil(/returns 5/);
  await expect(app.calls).toContainText("ok · 5");
});

test("a write that is never answered ends as OutcomeUnknown", async ({ app }) => {
  await app.load(`${ELECTED}block forward\ncall app1 at 2 put k v`);
  await app.stepUntil(/The deadline passes/);
  await app.panel("In flight");
  await expect(app.calls).toContainText("OutcomeUnknown");
});
