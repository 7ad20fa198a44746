// What the forms offer. The logic is tested in crate-app; this checks that the page shows it.
import { ELECTED, expect, test } from "./app.js";

const voters = (app) => expect.poll(() => app.details.locator("[name=voters]:checked").evaluateAll((boxes) => boxes.map((box) => box.value).join(" ")));

test("a form starts at the picked node only while that is up", async ({ app }) => {
  await app.load(ELECTED);
  await app.onNode(3, "Propose");
  await expect(app.field("At")).toHaveValue("3");
  await app.press("Close");
  await app.onNode(3, "Crash");
  await app.press("Propose a command");
  await expect(app.field("At")).toHaveValue("1");
});

test("the stop-sign form follows a handover, and keeps all when it is refused", async ({ app }) => {
  await app.load(`${ELECTED}reconfigure 1 to 2 3 4\nrun 2s`);
  const last = await app.field("Timeline").getAttribute("max");
  await app.seek(0);
  await app.press("Propose a stop sign");
  await app.details.locator("[name=voters][value='3']").uncheck();
  await voters(app).toBe("1 2");
  await app.seek(last);
  await voters(app).toBe("2 3 4");

  await app.details.locator("[name=voters][value='5']").check();
  await app.field("Metadata").fill("blue");
  await app.field("Configuration id").fill("1");
  await app.press("Propose it");
  await expect(app.details.locator(".callout")).toContainText("Configuration_Id_Regression");
  await voters(app).toBe("2 3 4 5");
  await app.field("Configuration id").fill("");
  await app.press("Propose it");
  await expect(app.field("Metadata")).toBeHidden();
  expect(await app.text()).toMatch(/to 2 3 4 5 metadata blue\n$/);
});

test("a field that is wrong comes out of its fold", async ({ app, page }) => {
  await app.press("New cluster");
  const fold = page.getByText("Learners, quorums, latency and seed");
  await fold.click();
  await app.field("Write quorum").fill("-1");
  await fold.click();
  await app.press("Start");
  await expect(app.field("Write quorum")).toBeFocused();
});
