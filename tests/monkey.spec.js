// Seeded random use of the page. The fixture fails the test on any console error, and so on any panic.
import { expect, test } from "./app.js";

const ACTIONS = Number(process.env.MONKEY_ACTIONS ?? 2000);
const SEED = Number(process.env.MONKEY_SEED ?? 1);

/** Runs in the page, where an action takes no round trip. */
async function monkey({ seed, actions }) {
  const random = (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
  const any = (choices) => choices[random(choices.length)];
  const anyOf = (selector) => any([...document.querySelectorAll(selector)].filter((it) => !it.disabled));
  const fire = (target, ...types) => types.forEach((type) => target?.dispatchEvent(new MouseEvent(type, { bubbles: true })));
  const keys = ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowDown", "Enter", " ", "Home", "End", "u", "U", "h", "p", "?", "Escape", "Delete"];
  const words = ["", "0", "1", "2", "7", "-1", "4294967296", "99999999999999999", "x y", '"', "<b>", "値段", "accept from 1"];
  // These leave the page, or keep the processor busy.
  const isSpared = (button) => /^(Save|Copy|Find|Search)/.test(button.textContent);
  const click = (selector) => () => [anyOf(selector)].filter((it) => it && !isSpared(it)).forEach((it) => it.click());
  const type = () => {
    const field = anyOf("select, textarea, input:is([type=text], [type=number], [type=range], :not([type]))");
    if (!field) return;
    const lines = field.value.split("\n");
    if (field.matches("select")) field.selectedIndex = random(field.length);
    else if (field.matches("[type=range]")) field.value = random(Number(field.max) + 1);
    else if (field.matches("textarea")) field.value = lines.toSpliced(random(lines.length), 1, any(lines)).join("\n");
    else field.value = any(words);
    fire(field, "input", "change");
  };
  const moves = [
    click("button"),
    click("button"),
    click(".side :is(button, a[href^='#'], [type=checkbox])"),
    click(".side .card-body button, .pick-card button"),
    () => fire(anyOf("[data-pick]"), "mousedown"),
    () => anyOf("main, .slot-scroller, .picture-box").dispatchEvent(new KeyboardEvent("keydown", { key: any(keys), bubbles: true, cancelable: true })),
    type,
  ];
  for (let done = 0; done < actions; done++) {
    any(moves)();
    await new Promise((resolve) => setTimeout(resolve));
  }
}

const starts = {
  "the first story": (app) => app.press("Step"),
  "a lesson": async (app) => {
    await app.press("Lessons");
    const links = await app.details.getByRole("link").all();
    await links[SEED % links.length].click();
  },
  "a trace": async (app) => {
    await app.press("Open");
    await app.field("A scenario or trace file").setInputFiles("conformance/seed-0012-n3.jsonl.gz");
    await expect(app.button("Close the trace")).toBeVisible();
  },
};

for (const [index, [name, start]] of Object.entries(starts).entries()) {
  test(`random use of ${name} leaves the page working`, async ({ app, page }) => {
    test.slow();
    await start(app);
    await page.evaluate(monkey, { seed: SEED * 1000 + index, actions: index === 0 ? ACTIONS : ACTIONS / 10 });
    await page.evaluate(() => (location.hash = "lesson=none"));
    await expect(app.notice.filter({ hasText: "There is no such lesson" })).toBeVisible();
  });
}
