// Pictures that change on every frame are painted on a canvas, by a worker.
import { ELECTED, expect, test } from "./app.js";

/** It ends with hatched and struck cells, a seal, a node that is down, a client and envelopes. */
const RUN = `mode rotating\nhandover manual\nreconfigure 1 to 1 2 3\nhold all accept as ending\npropose 2 x\nsettle\ndeliver ending\nsettle\ncrash 3\ncall ann at 2 put k 1\nhandover 2\npropose 2 y`;

/** Leaps between two steps until there is a canvas, and then stays on the second, with the rush held open. */
async function rushTo(page, step, pictures) {
  await page.evaluate(async ([step, pictures]) => {
    const [slider, soon] = [document.querySelector(".timeline input"), setTimeout];
    const held = [];
    window.setTimeout = (work, millis) => (millis === 250 ? -held.push(work) : soon(work, millis));
    const seek = async (value) => {
      Object.assign(slider, { value }).dispatchEvent(new InputEvent("input", { bubbles: true }));
      await new Promise(requestAnimationFrame);
    };
    for (let count = 0; document.querySelectorAll(".drawing canvas").length < pictures; count++) await seek(count % 2 ? 0 : step);
    await seek(0);
    await seek(step);
    window.setTimeout = soon;
  }, [step, pictures]);
}

/** The share of the pixels with ink in either picture that clearly differ, once both are slightly blurred. */
function difference(page, ...pictures) {
  return page.evaluate(async (pictures) => {
    const [one, other] = await Promise.all(pictures.map(async (base64) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.filter = "blur(1px)";
      context.drawImage(image, 0, 0);
      return context.getImageData(4, 4, image.width - 8, image.height - 8).data;
    }));
    const ground = one.slice(-4);
    const isInk = (value, index) => Math.abs(value - ground[index % 4]) > 12;
    const inked = one.filter((value, index) => isInk(value, index) || isInk(other[index], index)).length;
    return one.filter((value, index) => Math.abs(value - other[index]) > 40).length / inked;
  }, pictures.map((picture) => picture.toString("base64")));
}

for (const [tab, colorScheme, pictures] of [["Cluster", "light", 2], ["Cluster", "dark", 2], ["Sequence", "light", 1]]) {
  test(`the canvas looks like the shapes: ${tab}, ${colorScheme}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.load(RUN);
    await app.press(tab);
    await app.atRest();
    const shots = async () => Promise.all((await page.locator(".drawing").all()).map((drawing) => drawing.screenshot()));
    const shapes = await shots();
    await rushTo(page, await app.field("Timeline").inputValue(), pictures);
    await page.addStyleTag({ content: ".drawing svg { visibility: hidden }" });
    const worst = async () => Math.max(...(await Promise.all((await shots()).map((canvas, index) => difference(page, canvas, shapes[index])))));
    await expect.poll(worst).toBeLessThan(0.005);
  });
}

test("a press on the canvas picks what it shows, though the shapes under it are behind", async ({ app, page }) => {
  await app.load(`${ELECTED}reconfigure 1 to 2 3 4\nrun 200ms`);
  await app.atRest();
  const { x, y, width, height } = await app.node(4).locator(".id").boundingBox();
  await rushTo(page, await app.field("Timeline").inputValue(), 2);
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(app.card.getByRole("heading")).toHaveText("n4");
});

test("the words and buttons catch up with a drag", async ({ app, page }) => {
  await app.load(`${ELECTED}propose 1 x\nsettle\ncrash 3`);
  await app.panel("Changes");
  const words = () => page.locator(".headline, .details, .moves").evaluateAll((parts) => parts.map((part) => part.outerHTML.match(/>[^<]+|aria-disabled/g)));
  const atEnd = await words();
  await rushTo(page, await app.field("Timeline").inputValue(), 2);
  await expect.poll(words).toEqual(atEnd);
  await rushTo(page, 0, 2);
  await expect(app.button("Back")).toHaveAttribute("aria-disabled", "true");
  expect(await words()).not.toEqual(atEnd);
});

test("in a drag the page says that it is busy whenever its sentence is of another step", async ({ app, page }) => {
  await app.load(RUN);
  const sentences = [];
  for (const step of [0, 1, 2]) {
    await app.seek(step);
    sentences.push(await app.sentence.textContent());
  }
  const seen = await page.evaluate(async () => {
    const [seen, now] = [[], Date.now()];
    // With the date at a standstill every move is quick, on any machine.
    Date.now = () => now;
    for (let count = 0; count < 30; count++) {
      Object.assign(document.querySelector(".timeline input"), { value: count % 3 }).dispatchEvent(new InputEvent("input", { bubbles: true }));
      await new Promise((drawn) => setTimeout(() => setTimeout(() => setTimeout(drawn))));
      seen.push({ step: count % 3, sentence: document.querySelector(".headline .sentence").textContent, busy: document.querySelector("main").ariaBusy });
    }
    return seen;
  });
  const behind = seen.filter(({ step, sentence }) => sentence !== sentences[step]);
  expect(new Set(behind.map(({ busy }) => busy))).toEqual(new Set(["true"]));
  await app.atRest();
  await expect(app.sentence).toHaveText(sentences[2]);
});

test("after fast playing the shapes and the scroll bar catch up, and the timeline has kept its width", async ({ app, page }) => {
  await app.load(`${ELECTED}${"propose 1 x\nrun 30ms\n".repeat(199)}propose 1 last\nrun 100s`);
  const width = () => page.locator(".timeline").evaluate((timeline) => timeline.clientWidth);
  const atEnd = await width();
  await app.seek(0);
  await expect(app.clock).toContainText("step 0 of");
  expect(await width()).toBe(atEnd);
  await app.field("Speed").selectOption("64");
  await app.press("Play");
  await expect(page.locator(".drawing canvas").first()).toBeVisible();
  await page.keyboard.press("End");
  await app.atRest();
  await expect(app.cell(200, 3)).toContainText("last");
  await expect.poll(() => page.locator(".slot-scroller").evaluate((scroller) => scroller.scrollLeft)).toBeGreaterThan(10_000);
});
