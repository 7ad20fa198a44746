import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { App, ELECTED } from "./app.js";

test("after a panic the page says so, and offers the scenario", async ({ page }) => {
  const app = new App(page);
  await app.open();
  await app.load(ELECTED);
  await app.onNode(2, "Crash");
  // Yew panics when the browser refuses it.
  await page.evaluate(() => (Node.prototype.insertBefore = () => null.refused));
  await app.button("Details").click();
  await expect(page.getByRole("alert")).toContainText("Stopsign has stopped");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download the scenario" }).click()]);
  const rescued = readFileSync(await download.path(), "utf8");
  expect(rescued).toContain(`${ELECTED}crash 2`);
  expect(rescued).toMatch(/^format 2\n/);
});
