import { ELECTED, expect, test } from "./app.js";

const PROPOSED = `${ELECTED}propose 1 x`;

test("an envelope clicked in the picture can be dropped", async ({ app, page }) => {
  await app.load(PROPOSED);
  await page.locator(".flight").filter({ hasText: "n1 → n3" }).click();
  await app.press("Drop");
  await expect(app.sentence).toHaveText("The accept 1.1 · slot 1 · x from n1 to n3 is dropped.");
  await expect(page.locator(".flight.lost")).toBeVisible();
  await app.stepUntil(/n1 counts a quorum/);
  await expect(app.cell(1, 3)).toHaveClass(/vacant/);
});

test("deliver, delay, duplicate, hold and release", async ({ app }) => {
  await app.load(PROPOSED);
  await app.onEnvelope("n1 → n2", "Delay");
  await expect(app.envelope("n1 → n2")).toContainText("in 110ms");
  await app.onEnvelope("n1 → n3", "Duplicate");
  await expect(app.inFlight).toContainText("In flight · 3");
  await app.onEnvelope("n1 → n3", "Hold");
  await app.onEnvelope("n1 → n3", "Deliver");
  await expect(app.cell(1, 3)).toHaveClass(/voted/);
  await expect(app.cell(1)).toHaveClass(/chosen/);
  await app.onEnvelope("held", "Release");
  await app.stepUntil(/n3 has already cast this vote/);
});

test("a held envelope can be delivered from the list", async ({ app }) => {
  await app.load(`${PROPOSED}\nduplicate accept to 2`);
  await app.onEnvelope("n1 → n2", "Hold");
  await app.onEnvelope("held", "Deliver");
  await expect(app.sentence).toContainText("n2 votes for x");
  await expect(app.inFlight).not.toContainText("held");
  await expect(app.envelope("n1 → n2")).toContainText("in 10ms");
});

test("an envelope held until after the handover is refused", async ({ app }) => {
  await app.load(PROPOSED);
  await app.onEnvelope("n1 → n2", "Hold past handover");
  await app.press("Propose a stop sign");
  await app.field("n1").uncheck();
  await app.field("n4 new").first().check();
  await app.field("Configuration id").fill("7");
  await app.field("Metadata").fill("image one");
  await app.press("Propose it");
  await expect(app.node(4)).toContainText("Joining");
  await app.stepUntil(/An accept from configuration 1 reaches n2/);
  await expect(app.bubble).toContainText("C1 ≠ C7");
  expect(await app.text()).toContain('reconfigure 1 to 2 3 4 configuration 7 metadata "image one"');
});

test("a crashed leader is replaced, and comes back from its disk", async ({ app }) => {
  await app.load(`${PROPOSED}\nsettle`);
  await app.onNode(1, "Crash");
  await expect(app.node(1)).toContainText("Down");
  await app.stepUntil(/timer runs out/);
  await app.stepUntil(/it leads with ballot 2/);
  await app.onNode(1, "Restart");
  await expect(app.sentence).toContainText("applied through slot 1");
});

for (const [point, look] of [["sync", /vacant/], ["send", /voted/]]) {
  test(`a crash before ${point} decides whether the vote survives`, async ({ app }) => {
    await app.load(PROPOSED);
    await app.onNode(2, `Crash before ${point}`);
    await app.stepUntil(new RegExp(`n2 crashes before ${point}`));
    await app.panel("In flight");
    await expect(app.inFlight).not.toContainText("n2 → n1");
    await app.onNode(2, "Restart");
    await expect(app.cell(1, 2)).toHaveClass(look);
  });
}

test("isolate, partition, one-way cut and heal", async ({ app, page }) => {
  await app.load(PROPOSED);
  await app.onNode(2, "Isolate");
  await app.stepUntil(/from n1 to n2 is lost: the link is cut/);
  await app.press("Network", "Heal");
  await expect(page.locator("svg.cluster .cut")).toHaveCount(0);
  await app.field("To").selectOption("3");
  await app.press("Cut one way");
  await expect(page.locator("svg.cluster .cut")).toHaveCount(1);
  await app.stepUntil(/from n1 to n3 is lost/);
  await app.press("Heal", "Partition");
  await expect(app.sentence).toHaveText("The network splits: n1 apart from n2 and n3.");
  await app.stepUntil(/it leads with ballot 2/);
});

test("each refusal is shown by name where it happens, with what to do", async ({ app }) => {
  const refused = async (name, advice) => {
    await expect(app.bubble).toContainText(name);
    await expect(app.page.locator(".outcome .callout")).toContainText(advice);
    await expect(app.page.locator(".outcome .callout .help")).toHaveCSS("display", "block");
  };
  await app.load(`handover manual\n${ELECTED}`);
  await app.onNode(2, "Propose");
  await app.press("Propose");
  await refused("Not_Leader", "Propose at the leader");
  await app.node(1).locator(".id").click();
  await app.press("Propose a stop sign");
  await app.field("Configuration id").fill("1");
  await app.press("Propose it");
  await refused("Configuration_Id_Regression", "Choose a higher id");
  await app.field("Configuration id").fill("2");
  await app.field("n1").uncheck();
  await app.field("n4 new").first().check();
  await app.press("Propose it");
  await app.onNode(1, "Hand over");
  await refused("Not_Decided", "Let it be decided");
  await app.stepUntil(/n3 learns that the stop sign/);
  await app.onNode(1, "Hand over");
  await refused("Not_Member", "name it in a stop sign");
  await app.onNode(2, "Hand over");
  await app.onNode(4, "Hand over from n2");
  await expect(app.node(4)).toContainText("Follower · C2");
  await app.onNode(4, "Campaign");
  await app.stepUntil(/reaches n3, which is not there yet/);
  await app.onNode(1, "Wipe its disk");
  await app.onNode(1, "Restart");
  await refused("Unknown_Node", "under a new id");
});

test("the stop-sign form warns of a membership whose quorum is down", async ({ app }) => {
  await app.load(`${ELECTED}crash 3`);
  await app.press("Propose a stop sign");
  await expect(app.details.getByRole("alert")).toHaveCount(0);
  await app.field("n2").uncheck();
  await expect(app.details.getByRole("alert")).toContainText("needs 2 of 2 voters, and n3 is not running");
  await expect(app.button("Propose it anyway")).toBeVisible();
});

test("a value past the limit is refused and stays in the form", async ({ app }) => {
  await app.load(ELECTED);
  await app.press("Propose a command");
  await app.field("Command").fill("x".repeat(257));
  await app.press("Propose");
  await expect(app.notice).toContainText("the limit is 256 bytes");
  await expect(app.field("Command")).toHaveValue("x".repeat(257));
});

test("after acting on a later row, the same button is still under the pointer", async ({ app, page }) => {
  await app.load(`nodes 1 2 3 4 5\n${ELECTED}propose 1 x`);
  await app.panel("In flight");
  await app.envelope("n1 → n3").getByRole("button").first().click();
  await app.drawn();
  const { x, y } = await app.button("Drop", app.inFlight).boundingBox();
  for (const left of [3, 2]) {
    await page.mouse.click(x + 9, y + 9);
    await expect(app.inFlight).toContainText(`In flight · ${left}`);
  }
  expect(await app.text()).toMatch(/drop accept from 1 to 3 slot 1\ndrop accept from 1 to 4 slot 1/);
});

test("a pause, a slow disk and slow or lossy links are set in forms and show in the picture", async ({ app, page }) => {
  await app.load(ELECTED);
  await app.onNode(3, "Pause it");
  await expect(app.node(3).locator(".pause-badge")).toBeVisible();
  await app.press("Network");
  const open = (summary) => app.details.getByText(summary, { exact: true }).click();
  await open("Slow and lossy links");
  await app.press("Three regions");
  await expect(page.locator("svg.cluster .link.slow")).toHaveCount(3);
  await page.getByRole("group", { name: /^Receivers/ }).getByLabel("n2").check();
  await app.field("Latency or loss").fill("20%");
  await app.press("Set the links");
  await expect(page.locator("svg.cluster .link.lossy")).toHaveCount(2);
  await open("Slow disks and timeouts");
  await app.field("Disk of").selectOption("1");
  await app.press("Set the timeout", "Set the disk");
  await expect(app.node(1).locator(".drum")).toBeVisible();
  await open("A steady load");
  await page.getByRole("group", { name: "Clients call at" }).getByLabel("n2").check();
  await app.press("Start the load");
  await app.stepUntil(/waits 50ms for its slow disk/);
  await open("Chaos of some kinds");
  await app.field("drop").check();
  await app.press("Let these strike");
  await expect(page.locator(".narration")).toHaveText("Chaos may drop envelopes and make calls.");
  await app.press("Pause", "Close");
  expect(await app.text()).toMatch(/pause 3\n[^]*loss 20% to 2\ntimeout 1s..2s now\ndisk 1 50ms\nclients at 2 every 100ms\n[^]*chaos 5s with drop\n/);
});
