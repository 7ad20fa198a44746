// The layout of the cluster picture is tested natively, on estimated widths. This holds it against real type.
import { ELECTED, expect, test } from "./app.js";

const CALLS = 'propose 1 WWWWWWWWWWWW\ncall "Mme Wormwood" at 2 put "ÆØÅ" 1\nclients at 3 every 40ms\nloss 5% to 1\n';
const RUNS = [
  `${ELECTED}${CALLS}chaos 3s`,
  "proposers 4 5\ncampaign 4\nsettle\npropose 4 Ann\ndeliver accept to 1\ncampaign 5\nsettle\ncampaign 4\nsettle",
  `${ELECTED}propose 1 x\nhold accept to 3\nsettle\nreconfigure 1 to 2 3 4\nsettle\nrelease accept to 3\ndeliver accept to 3`,
  `nodes 1 2 3 4 5 6 7 8 9\nlearners 10 11 12 13 14 15 16\n${ELECTED}${CALLS}run 200ms`,
];

/** Runs in the page. Returns what is wrong, and how many texts were looked at. */
function survey(svg) {
  const SLACK = 1.5 * svg.getScreenCTM().a;
  const shapes = [...svg.querySelectorAll(".backing, .slab, .unframed, .pill:not(.pile), .tint, .backdrop, .bubble rect")];
  const box = (element) => element.getBoundingClientRect();
  const depth = (one, other) =>
    Math.min(Math.min(one.right, other.right) - Math.max(one.left, other.left), Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top));
  const faults = [];
  const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent);
  for (const [index, text] of texts.entries()) {
    const [inner, outer] = [text, shapes.find((shape) => shape.parentNode === text.parentNode) ?? svg].map(box);
    if (inner.left < outer.left - SLACK || inner.right > outer.right + SLACK || inner.top < outer.top - SLACK || inner.bottom > outer.bottom + SLACK) {
      faults.push(`"${text.textContent}" leaves its shape`);
    }
    for (const other of texts.slice(0, index)) {
      if (depth(inner, box(other)) > SLACK) faults.push(`"${text.textContent}" covers "${other.textContent}"`);
    }
  }
  return { faults, texts: texts.length };
}

test("in DejaVu Sans no text of the cluster leaves its shape or covers another, from a phone to a projector", async ({ app, page }) => {
  test.slow();
  await page.emulateMedia({ reducedMotion: "reduce" });
  const widthOfM = await page.evaluate(() => {
    document.documentElement.style.setProperty("--stopsign-sans", '"DejaVu Sans"');
    document.documentElement.style.setProperty("--stopsign-mono", '"DejaVu Sans Mono"');
    return Object.assign(document.createElement("canvas").getContext("2d"), { font: '100px "DejaVu Sans"' }).measureText("m").width;
  });
  expect(Math.round(widthOfM), "DejaVu Sans is installed").toBe(97);
  const picture = page.locator("svg.cluster");
  for (const run of RUNS) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await app.load(run);
    const last = Number(await app.field("Timeline").getAttribute("max"));
    for (const [width, height] of [[320, 600], [1024, 768], [1366, 657], [2560, 1440]]) {
      await page.setViewportSize({ width, height });
      await expect.poll(() => picture.evaluate((svg) => svg.width.baseVal.value - svg.closest(".frame").clientWidth)).toBe(0);
      for (const share of [0.2, 0.4, 0.6, 0.8, 1]) {
        const step = Math.round(last * share);
        await page.locator(".timeline input").evaluate((slider, value) => {
          slider.value = value;
          slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
        }, step);
        await app.atRest();
        const { faults, texts } = await picture.evaluate(survey);
        expect(faults, `step ${step} at ${width}×${height} of\n${run}`).toEqual([]);
        expect(texts).toBeGreaterThan(3);
      }
    }
  }
});
