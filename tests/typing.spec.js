// An input keeps its element, focus, caret and contents, whatever comes and goes around it.
import { setTimeout as pause } from "node:timers/promises";
import { ELECTED, expect, test } from "./app.js";
import { inFirefox } from "./firefox.js";
import { test as hosted } from "./host.js";

/** Uses only what Playwright's and Puppeteer's pages have in common. */
async function typeThroughErrors(page) {
  const shown = (selector) => expect.poll(() => page.$eval(selector, (element) => element.textContent).catch(() => null));
  const type = async (keys) => {
    for (const key of keys) {
      await page.keyboard.type(key);
      // The editor runs the text after a pause of 300 ms.
      await pause(key === " " ? 500 : 30);
    }
  };
  const press = async (key, times) => {
    while (times--) await page.keyboard.press(key);
  };
  await page.locator(".scene .tab:last-child").click();
  const editor = await page.waitForSelector(".editor textarea");
  const state = () => editor.evaluate((area) => [area === document.activeElement, area.value, area.selectionStart]);
  await editor.evaluate((area) => (area.focus(), area.select()));

  await type("campaign 1\nsettle\nprop");
  await shown(".scene .callout").toContain("Line 3");
  await type("ose 1 up");
  await shown(".scene .callout").toBe(null);
  expect(await state()).toEqual([true, `${ELECTED}propose 1 up`, 30]);

  await press("ArrowLeft", "\npropose 1 up".length);
  await type("\nexpect node 2 leader");
  await shown(".scene .callout").toContain("expected");
  await press("Backspace", "leader".length);
  await type("voter");
  await shown(".scene .callout").toBe(null);
  expect(await state()).toEqual([true, `${ELECTED}expect node 2 voter\npropose 1 up`, 37]);
  expect(await page.$(".presenting, .pause")).toBe(null);
}

test("typing goes on while errors come and go, in Chromium", ({ app }) => typeThroughErrors(app.page));

test("typing goes on while errors come and go, in Firefox", ({ baseURL }) =>
  inFirefox(async (page) => {
    await page.goto(baseURL);
    await page.waitForSelector("#opening", { hidden: true });
    await page.locator(".transport .pause").click();
    await typeThroughErrors(page);
  }));

test("an error does not push the line being typed out of sight, and a double click only discards", async ({ app, page }) => {
  await page.setViewportSize({ width: 1100, height: 620 });
  await app.load(`${"run 1ms\n".repeat(30)}settle`);
  const text = await app.text();
  await app.editor.press("Control+End");
  await page.keyboard.type("\nprop", { delay: 50 });
  await expect(page.locator(".editor mark.problem")).toBeInViewport({ ratio: 0.9 });
  await app.button("Discard the edits").dblclick();
  await app.drawn();
  await expect(app.editor).toHaveValue(text);
});

/** On its way come a first call, a refusal, a new machine, a cut and a handover. */
const EVENTFUL = `${ELECTED}say Now.\ncall ann at 2 put k v\npropose 3 x\nrun 200ms\nreconfigure 1 to 2 3 4\nblock from 1 to 4\nrun 500ms\ncrash 4\n`;
const FORMS = ["Propose a command", "Propose a stop sign", "Client call", "Network", "Run until"];

/** Fills in the open form, moves through the run from behind, and expects the form to be untouched. */
async function keepsFormThroughRun(within) {
  const timeline = within.getByLabel("Timeline", { exact: true });
  const seek = async (step) => {
    await timeline.evaluate((slider, step) => Object.assign(slider, { value: step }).dispatchEvent(new InputEvent("input", { bubbles: true })), step);
    await expect(within.locator(".clock")).toContainText(`step ${step} of`);
  };
  await seek(0);
  const fields = await within.locator(".details").locator("select:visible, input:visible:not([type=checkbox])").elementHandles();
  expect(fields.length).toBeGreaterThan(0);
  for (const field of fields) {
    if (await field.evaluate((field) => field.localName === "select")) await field.selectOption({ index: 1 });
    else await field.fill("12");
  }
  await fields.at(-1).focus();
  const read = (field) => field.evaluate((field) => [field.isConnected, field.matches(":focus"), field.value, field.selectionStart]);
  const before = await Promise.all(fields.map(read));
  const last = Number(await timeline.getAttribute("max"));
  for (const step of [6, 7, 30, last, 0]) {
    await seek(step);
    expect(await Promise.all(fields.map(read)), `at step ${step}`).toEqual(before);
  }
}

test("a form keeps what is typed and chosen while the run moves", async ({ app }) => {
  await app.load(EVENTFUL);
  for (const form of [...FORMS, "New cluster"]) {
    await app.press(form);
    await test.step(form, () => keepsFormThroughRun(app.page));
  }
});

hosted("so does a form in a player", async ({ host }) => {
  await host.open('<stopsign-player src="busy.scenario" controls="full"></stopsign-player>', { files: { "busy.scenario": EVENTFUL } });
  for (const form of FORMS) {
    await host.press(form);
    await hosted.step(form, () => keepsFormThroughRun(host.player));
  }
});

test("a call's value outlasts a look at `get`", async ({ app }) => {
  await app.press("Client call");
  await app.field("Value").fill("7");
  await app.field("Operation").selectOption("get");
  await expect(app.field("Value")).toBeHidden();
  await app.field("Operation").selectOption("put");
  await expect(app.field("Value")).toHaveValue("7");
});
