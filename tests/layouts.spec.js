// The lesson's layout and the live one, at every size, in a wide font.
import { globSync, readFileSync } from "node:fs";
import { caughtUp, ELECTED, expect, test } from "./app.js";

const SIZES = [[320, 600], [375, 812], [768, 1024], [900, 600], [1024, 768], [1280, 720], [1366, 657], [1440, 900], [2560, 1440]];
const CROWD = `nodes 1 2 3 4 5 6 7 8 9\nlearners 10 11 12 13 14 15 16\n${ELECTED}${"propose 1 x\nsettle\n".repeat(20)}`;
const LOADED = `format 1\nnodes 1 2 3 4 5\ndisable decided-before-handover\n${ELECTED}clients at 2 3 every 100ms\nrun 300ms\ncrash 1\nrun 2s\npropose 2 x\n`;
const CHALLENGE = `${ELECTED}say n1 leads.\nchallenge Have n2 apply y, with n3 down.\nhint Ask n1.\ngoal log 1 y\ngoal node 3 down\ncrash 3\npropose 1 y\nsettle\n`;

const widen = (page) => page.evaluate(() => document.documentElement.style.setProperty("--stopsign-sans", '"DejaVu Sans", Verdana'));

/** What is wrong with the page's geometry. Each of `wanted` must be wholly in sight, with nothing over it. */
async function faults(page, wanted) {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  await caughtUp(page);
  return page.evaluate((wanted) => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.getClientRects().length > 0);
    const name = (element) => `${element.getAttribute("class")} “${element.textContent.slice(0, 20)}”`;
    const { scrollWidth, scrollHeight } = document.documentElement;
    const isWide = innerWidth >= 900;
    const found = [];
    if (scrollWidth > innerWidth || (isWide && scrollHeight > innerHeight)) found.push(`the page is ${scrollWidth} by ${scrollHeight}`);
    for (const element of all("header, .badges, .card, .card-head, .buttons, .lesson, .place, button:not(.mark, .fork, .reset, .moves *), .sentence")) {
      if (element.scrollWidth > element.clientWidth + 12 || (element.matches("button") && element.scrollWidth > element.clientWidth + 1)) found.push(`${name(element)} spills`);
    }
    for (const title of all("header .title:not(:empty)")) {
      if (title.clientWidth < 80) found.push("the title has no room");
    }
    for (const frame of all(".picture-box")) {
      if (frame.clientHeight < 200) found.push(`the picture is ${frame.clientHeight} px tall`);
    }
    const parts = all(`header > *, .sentence, .picture-box, .scene > .card-head > *, .grid, .side > *${isWide ? ", .lesson, .transport > *" : ""}`);
    const boxes = parts.map((part) => part.getBoundingClientRect());
    const shared = (one, other, low, high) => Math.min(one[high], other[high]) - Math.max(one[low], other[low]);
    boxes.forEach((one, index) =>
      boxes.slice(0, index).forEach((other, earlier) => {
        if (shared(one, other, "left", "right") > 2 && shared(one, other, "top", "bottom") > 2) found.push(`${name(parts[index])} covers ${name(parts[earlier])}`);
      }),
    );
    for (const selector of wanted) {
      const [element] = all(selector);
      const { left, right, top, bottom } = element?.getBoundingClientRect() ?? {};
      const owner = element?.closest("svg") ?? element;
      const isSeen = (y) => owner.contains(document.elementFromPoint((left + right) / 2, y));
      if (!element || !isSeen(top + 3) || !isSeen(bottom - 3)) found.push(`${selector} is out of sight`);
    }
    return found;
  }, wanted);
}

/** The faults at each size. */
async function atEverySize(page, wanted, sizes = SIZES) {
  const found = [];
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 0));
    found.push(...(await faults(page, wanted)).map((fault) => `${width}×${height}: ${fault}`));
  }
  return found;
}

test("the page opens playing and tells its story, unless motion is unwanted", async ({ app, page }) => {
  await page.reload();
  await expect(app.sentence).toContainText("The leader proposes x");
  await expect(app.details).toBeHidden();
  await page.reload();
  await expect(app.button("Pause")).toBeVisible();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.reload();
  await expect(app.button("Play")).toBeVisible();
  await expect(app.clock).toContainText("step 0 of");
});

test("a new cluster runs at once, with clients", async ({ app }) => {
  await app.press("New cluster", "Start");
  await app.field("Speed").selectOption("16");
  await expect(app.cell(1)).toContainText("load");
});

test.describe("at rest", () => {
  test.use({ reducedMotion: "reduce" });

  test("the live layout holds, with the slot and the row of its sentence in sight", async ({ app, page }) => {
    await widen(page);
    const always = [".sentence", ".transport .primary"];
    await app.seek(74);
    expect(await atEverySize(page, [...always, '[data-pick="slot-2-2"]'])).toEqual([]);
    await app.load(`${CROWD}propose 1 y\ndeliver accept to 9`);
    expect(await atEverySize(page, [...always, '[data-pick="slot-21-9"]', '[data-pick="slot-21"]'])).toEqual([]);
    await app.load(LOADED);
    await app.onNode(3, "Crash");
    expect(await atEverySize(page, always)).toEqual([]);
    await app.panel("Why");
    expect(await atEverySize(page, always)).toEqual([]);
  });

  test("Why is not clipped in a short window", async ({ app, page }) => {
    await app.seek(74);
    await app.panel("Why");
    for (const [width, height] of [[1024, 768], [1280, 720], [1366, 657]]) {
      await page.setViewportSize({ width, height });
      await expect.poll(() => app.details.locator(".card-body").evaluate((body) => body.scrollHeight - body.clientHeight)).toBe(0);
    }
  });

  test("a lesson shows one sentence and Next, and one press opens the debugger", async ({ app, page }) => {
    await page.goto("#lesson=adopting-a-vote");
    await expect(page.getByRole("region", { name: "The algorithm" })).toBeVisible();
    await expect(page.locator(".narration, .transport, .actions, .tabs")).toHaveCount(0);
    await app.press("Explore freely", "Step", "Sequence");
    await app.panel("Why");
    await app.press("Lesson view");
    await expect(page.locator(".transport, .details, svg.sequence")).toHaveCount(0);
  });

  test("a presenter can do all that a challenge asks, at every size", async ({ app, page }) => {
    await widen(page);
    await app.pickFile("challenge.scenario", CHALLENGE);
    await app.press("Next", "Hint");
    expect(await atEverySize(page, [".sentence", ".goals", ".transport .primary"])).toEqual([]);
    await app.press("Explore freely");
    expect(await atEverySize(page, [".sentence", ".goals", ".transport .primary"])).toEqual([]);
    await app.press("Lesson view", "Present");
    expect(await atEverySize(page, [".sentence", ".goals", ".transport .primary"])).toEqual([]);
    await page.setViewportSize({ width: 1280, height: 720 });
    await app.onNode(3, "Crash");
    await app.press("Propose a command", "Propose");
    while (!(await app.task.innerText()).includes("Solved!")) await app.press("Step");
  });

  for (const [width, height] of [[320, 600], [1366, 657]]) {
    test(`at ${width}×${height} every sentence of every lesson has Next and the slot that it points at in sight`, async ({ app, page }) => {
      test.slow();
      await page.setViewportSize({ width, height });
      await widen(page);
      const found = [];
      for (const file of globSync("www/lessons/*/*.scenario")) {
        const slug = file.match(/\d+-([^/]+)\.scenario$/)[1];
        await page.goto(`#lesson=${slug}`);
        for (const beat of readFileSync(file, "utf8").split(/^(?=say |ask |challenge )/m).slice(1)) {
          const [, kind, text] = beat.match(/^(\w+) (.*)/);
          await expect(app.sentence).toHaveText(text);
          const cell = beat.match(/^point slot (\d+)(?: at (\d+))?/m)?.slice(1).filter(Boolean).join("-");
          const wanted = { say: [".lesson > :last-child", cell && `[data-pick="slot-${cell}"]`], ask: [".lesson > :last-child", ".answer"], challenge: [".goals"] };
          found.push(...(await faults(page, [".sentence", ...wanted[kind].filter(Boolean)])).map((fault) => `${slug}, “${text.slice(0, 20)}”: ${fault}`));
          for (let presses = { say: 1, ask: 2, challenge: 0 }[kind]; presses > 0; presses--) await page.keyboard.press("ArrowRight");
        }
      }
      expect(found).toEqual([]);
    });
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, reducedMotion: "reduce" });

  test("a picked lesson opens at its sentence, and a term's tip leaves Next free", async ({ app, page }) => {
    await app.press("Lessons");
    await app.details.getByRole("link").last().tap();
    await expect(page.locator("header .title")).toContainText("Lesson");
    await page.locator(".sentence .term").first().tap();
    expect(await page.evaluate(() => scrollY)).toBe(0);
    const tipBottom = await page.locator(".term:focus").evaluate((term) => term.closest(".headline").getBoundingClientRect().bottom + parseFloat(getComputedStyle(term, "::after").height));
    expect(tipBottom).toBeLessThan((await app.button("Next").boundingBox()).y);
    expect(await faults(page, [".sentence", ".lesson > :last-child"])).toEqual([]);
  });
});
