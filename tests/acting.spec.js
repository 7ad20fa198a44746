// Acting where one looks, and one press doing one thing. The logic is tested in crate-app.
import { App, ELECTED, expect, test } from "./app.js";
import { test as hosted } from "./host.js";

const PROPOSED = `${ELECTED}propose 1 x\n`;
const flight = (page, link) => page.locator("svg.cluster .flight").filter({ hasText: link });
/** The lines that have been added since the proposal. */
const added = async (app) => (await app.text()).split("propose 1 x\n")[1];

test.use({ reducedMotion: "reduce" });

test("a right click opens an envelope's fields beside it, clear of the nodes, and Delete drops it", async ({ app, page }) => {
  await app.load(PROPOSED);
  await flight(page, "n1 → n3").click({ button: "right" });
  await expect(app.card.locator(".fields > div")).toHaveText(["ballot1.1", "slot1", "valuex", "sent inC1"]);
  const card = await app.card.boundingBox();
  const gap = (box) => Math.max(box.x - card.x - card.width, card.x - box.x - box.width, box.y - card.y - card.height, card.y - box.y - box.height);
  expect(gap(await flight(page, "n1 → n3").boundingBox())).toBeLessThan(150);
  for (const id of [1, 2, 3]) expect(gap(await app.node(id).locator(".id").boundingBox())).toBeGreaterThan(0);
  for (const key of ["Delete", "Delete"]) await page.keyboard.press(key);
  await expect(app.card).toBeHidden();
  expect(await added(app)).toBe("drop accept from 1 to 3 slot 1\n");
});

test("the keyboard alone picks a link, cuts it either way and mends it", async ({ app, page }) => {
  await app.load(PROPOSED);
  const picture = page.getByRole("group", { name: /^Cluster\./ });
  await picture.focus();
  for (const [key, name] of [["ArrowUp", "Cut n3 → n2"], ["Enter", "Cut n2 → n3"], ["Enter", "Mend n3 → n2"]]) {
    await page.keyboard.press(key);
    await expect(app.card.getByRole("heading")).toHaveText("n2 – n3");
    for (let tabs = 0; tabs < (name.includes("n3 →") ? 3 : 2); tabs++) await page.keyboard.press("Tab");
    await expect(app.button(name)).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(picture).toBeFocused();
  }
  expect(await added(app)).toBe("block from 3 to 2\nblock from 2 to 3\nunblock from 3 to 2\n");
});

test("a double click does one thing, whatever comes under the pointer", async ({ app, page }) => {
  const cases = [
    [() => app.pickNode(1), "Propose", ""],
    [() => app.pickNode(1), "Crash", "crash 1\n"],
    [() => flight(page, "n1 → n2").click(), "Drop", "drop accept from 1 to 2 slot 1\n"],
    [() => app.panel("In flight"), "Drop", "drop accept from 1 to 2 slot 1\n"],
    [() => app.panel("Node").then(() => app.press("n2")), "Crash", "crash 2\n"],
    [() => app.press("Propose a command"), "Propose", "propose 1 b\n"],
  ];
  for (const [prepare, name, lines] of cases) {
    await app.load(PROPOSED);
    await prepare();
    await app.button(name).dblclick({ delay: 60 });
    expect(await added(app), name).toBe(lines);
  }
});

test("a double click steps twice, plays once, and reveals no answer", async ({ app, page }) => {
  await app.button("Step").dblclick();
  await expect(app.clock).toContainText("step 2 of");
  await app.button("Play").dblclick();
  await expect(app.button("Pause")).toBeVisible();
  await app.pickFile("ask.scenario", "say One.\nask Two?\nright Yes | So.\nwrong No | Not so.\nsay Three.\n");
  await app.button("Next").dblclick({ delay: 60 });
  await expect(app.button("Reveal")).toBeVisible();
  await expect(page.locator(".answers .right")).toHaveCount(0);
});

test("after a click, Enter does nothing and Space plays", async ({ app, page }) => {
  await app.load(PROPOSED);
  await app.panel("In flight");
  await app.press("Drop");
  for (const key of ["Enter", "Space"]) await page.keyboard.press(key);
  await app.press("Pause");
  expect((await added(app)).match(/drop/g)).toHaveLength(1);
});

test("a form answers in itself, and keeps its contents until it succeeds", async ({ app }) => {
  await app.load(ELECTED);
  await app.press("Propose a command");
  await app.field("At").selectOption("2");
  await app.field("Command").fill("mine");
  await app.press("Propose");
  await expect(app.details.getByRole("alert")).toContainText("Not_Leader");
  await app.press("Propose a stop sign");
  await app.field("n3").uncheck();
  await app.press("Close", "Propose a stop sign");
  await expect(app.field("n3").first()).not.toBeChecked();
  await app.press("Propose a command");
  await expect(app.field("At")).toHaveValue("2");
  await app.field("At").selectOption("1");
  await app.press("Propose");
  await expect(app.sentence).toContainText("n1 proposes mine");
  await app.press("Propose a command");
  await expect(app.field("Command")).toHaveValue("");
});

hosted("in a player on a phone, every answer is in sight", async ({ host, page }) => {
  await page.setViewportSize({ width: 375, height: 600 });
  await host.open('<stopsign-player src="story.scenario" controls="full" step="last"></stopsign-player>');
  const app = new App(page);
  await app.press("Propose a command");
  await app.field("At").selectOption("2");
  await app.press("Propose");
  await expect(app.details.getByRole("alert")).toBeInViewport({ ratio: 0.99 });
  await app.field("At").selectOption("1");
  await app.press("Propose");
  await expect(app.sentence).toBeInViewport({ ratio: 0.99 });
  await app.press("Network", "Partition");
  await expect(app.details.getByText("The network splits")).toBeInViewport({ ratio: 0.99 });
  await app.pickNode(2);
  await expect(app.card).toBeInViewport({ ratio: 0.99 });
  await app.button("Crash").dblclick({ delay: 60 });
  await expect(app.sentence).toContainText("n2 crashes");
  await expect(app.sentence).toBeInViewport({ ratio: 0.99 });
});
