import { expect, test } from "./app.js";

test("Step goes through an election, a command, a stop sign, a handover and a refusal", async ({ app }) => {
  const stages = [
    [/n1 has promises from a quorum: it leads/, () => expect(app.node(1)).toContainText("Leader · C1")],
    [/n1 counts a quorum for x/, () => expect(app.cell(1)).toHaveClass(/applied/)],
    [/proposes a stop sign in slot 3/, () => expect(app.cell(3, 1).locator(".stop.pending")).toBeVisible()],
    [/refuses z with Log_Sealed/, () => expect(app.bubble).toContainText("Log_Sealed")],
    [/Configuration 1 is sealed/, () => expect(app.cell(3).locator(".stop.decided")).toBeVisible()],
    [/n2 hands over/, () => expect(app.node(2)).toContainText("Follower · C2")],
    [/n4 installs/, () => expect(app.page.locator("svg.slots")).toContainText("checkpoint from n1")],
    [/reaches n2, which has moved on/, () => expect(app.bubble).toContainText("Configuration_Mismatch")],
  ];
  let presses = 0;
  for (const [sentence, check] of stages) {
    for (; !sentence.test(await app.sentence.innerText()); presses++) {
      expect(presses).toBeLessThan(150);
      await app.press("Step");
    }
    await check();
  }
  await app.panel("Changes");
  await expect(app.details.getByRole("group", { name: "Writes" })).toContainText("none");
  await expect(app.details).toContainText("bring whichever side is behind up to date");
  await expect(app.node(1)).toContainText("safe to switch off");
  await expect(app.page.locator("svg.slots")).toContainText("C1 · n1 n2 n3 · sealed");
  await expect(app.button("✓ All 9 checks hold")).toBeVisible();
});

test("play, pause, speed and reset", async ({ app }) => {
  await app.press("Play");
  await expect(app.clock).toContainText(/step [2-9] of/);
  await app.press("Pause");
  await expect(app.button("Play")).toBeVisible();
  await app.field("Speed").selectOption("64");
  await app.press("Play");
  await expect(app.sentence).toContainText("reaches n2, which has moved on");
  await expect(app.button("Play")).toBeVisible();
  await app.press("Reset");
  await expect(app.clock).toContainText("step 0 of");
  await expect(app.node(4)).toHaveCount(0);
});

test("envelopes travel, unless motion is unwanted", async ({ app, page }) => {
  await app.press("Step");
  await expect(page.locator(".flight")).toHaveText([/prepare 1.1/, /prepare 1.1/]);
  await expect(page.locator(".flight animateTransform:not([additive])")).toHaveCount(2);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.press("Step");
  await expect(page.locator(".flight.arrived")).toBeVisible();
  await expect(page.locator(".flight animateTransform")).toHaveCount(0);
});

test("the inspector shows a step's writes, messages and releases", async ({ app }) => {
  await app.stepUntil(/n1 counts a quorum for x/);
  await app.panel("Changes");
  const group = (name) => app.details.getByRole("group", { name });
  await expect(group("Writes")).toContainText("chosen in slot 1: x");
  await expect(group("Messages").getByRole("listitem")).toHaveText(["to n2: commit · slot 1 · x", "to n3: commit · slot 1 · x"]);
  await expect(group("Released")).toContainText("slot 1: x");
  await expect(app.details.getByRole("row", { name: /applied slot/ })).toHaveText(/applied slot\s*0\s*1/);
});

for (const voters of [1, 2, 5, 9]) {
  test(`a new cluster of ${voters} elects a leader by its timers and takes a command`, async ({ app, page }) => {
    await app.press("New cluster");
    await app.field("Voters").selectOption(String(voters));
    await app.startIdleCluster();
    await expect(page.locator("svg.cluster .node")).toHaveCount(voters);
    await app.stepUntil(/it leads/);
    await app.press("Propose a command");
    await app.field("Command").fill("hello");
    await app.press("Propose");
    await app.stepUntil(/applies it/);
    await expect(app.cell(1)).toContainText("hello");
  });
}
