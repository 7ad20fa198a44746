// Baked figures, what a reader's press loads, and the author's attributes.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { STOPSIGN } from "./app.js";
import { STRICT, expect, test } from "./host.js";

const TOUR = "www/stories/tour.scenario";
const LESSON = "title Small\nsay n1 leads.\ncampaign 1\nsettle\nsay It proposes.\npropose 1 x\nsettle\nask Is x chosen?\nright Yes | Two voted.\nwrong No | Two voted.\n";
const bake = (...flags) => String(execFileSync(STOPSIGN, ["render", TOUR, "--format", "figure", ...flags]));
const tag = (attributes) => `<stopsign-player ${attributes}></stopsign-player>`;
const files = { "tour.scenario": readFileSync(TOUR), "lesson.scenario": LESSON };
const packedSize = (bytes) => gzipSync(bytes, { level: 9 }).length;
const boxOf = (host, selector) => host.player.locator(selector).boundingBox();

test("a baked figure steps and plays under a strict policy, in under 49 kB and with no wasm", async ({ host, page }) => {
  const figure = bake();
  await host.open(tag('figure="tour.json" speed="16"'), { files: { "tour.json": figure }, policy: STRICT });
  await expect(host.player.locator(".sentence")).toContainText("Three nodes keep one log");
  await host.press("Next");
  await expect(host.player.locator(".node.leader")).toHaveCount(1);
  await host.press("Play");
  await expect(host.player.locator(".bubble")).toContainText("Configuration_Mismatch");
  await expect(host.player.locator(".count")).toHaveText("7 of 7");
  expect(host.wasm()).toEqual([]);
  const scripts = host.requests.filter((url) => url.endsWith(".js")).map((url) => packedSize(readFileSync(`dist/${url.split("/").at(-1)}`)));
  const script = scripts.reduce((sum, bytes) => sum + bytes);
  expect(script).toBeLessThan(15_000);
  expect(script + packedSize(figure)).toBeLessThan(49_000);

  await page.setViewportSize({ width: 375, height: 800 });
  const scale = () => host.player.locator("svg.cluster").evaluate((svg) => svg.getScreenCTM().a);
  await expect.poll(scale).toBeCloseTo(1, 1);
  expect(host.wasm()).toEqual([]);
});

test("a baked figure has the very pictures that the wasm draws", async ({ host, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.setViewportSize({ width: 736, height: 900 });
  await host.open(tag('figure="tour.json"') + tag('src="tour.scenario"'), { files: { ...files, "tour.json": bake("--by", "step") } });
  await expect(page.locator("svg.cluster")).toHaveCount(2);
  const [baked, live] = await page.locator("stopsign-player").evaluateAll((players) => {
    const describe = (element) => [element.localName, ...[...element.attributes].map(({ name, value }) => `${name}=${value}`).sort(), element.textContent].join(" ");
    const stepThrough = ({ shadowRoot }) => {
      const frames = [];
      for (let button; (button = shadowRoot.querySelector(".forward:not([aria-disabled])")); ) {
        button.click();
        frames.push([...shadowRoot.querySelectorAll(".headline *, svg.cluster :not(animateTransform)")].map(describe).join("\n"));
      }
      return frames;
    };
    return players.map(stepThrough);
  });
  expect(baked.length).toBeGreaterThan(40);
  expect(baked).toEqual(live);
});

test("a pick, or an attribute that was not baked, loads the lean wasm and stays at the step", async ({ host, page }) => {
  await host.open(tag('figure="tour.json"').repeat(2), { files: { "tour.json": bake("--by", "step", "--step", "12") } });
  const other = page.locator("stopsign-player").last();
  await host.player.locator('svg.cluster [data-pick="node-2"] .body').click({ force: true });
  await expect(host.player.locator(".node.selected")).toHaveAttribute("data-pick", "node-2");
  await host.set("views", "sequence", other);
  await expect(other.locator("svg.picture")).toHaveClass([/sequence/]);
  for (const player of [host.player, other]) await host.step(player).toBe(12);
  expect(await host.heard("ready")).toHaveLength(2);
  expect(host.wasm()).toEqual(["stopsign-lean_bg.wasm"]);
});

test("a figure of another format is run from its link, and one that is damaged or holds a script is refused", async ({ host, page }) => {
  const figure = JSON.parse(bake());
  const heads = { svg: "script", p: "p onclick" };
  const kinds = figure.trees.kinds.map((kind) => ({ ...kind, head: heads[kind.head.split(" ")[0]] ?? kind.head }));
  const changes = [{ trees: { ...figure.trees, kinds } }, { trees: { ...figure.trees, nodes: figure.trees.nodes.slice(0, 300) } }, { trees: null }, { layouts: [] }, { words: [] }, { stops: null }, { settings: null }];
  const texts = [JSON.stringify({ format: 99, link: figure.link }), bake().slice(0, 500), '{"link":"elsewhere"}', ...changes.map((change) => JSON.stringify({ ...figure, ...change }))];
  await host.open(texts.map((_, index) => tag(`figure="${index}.json"`)).join(""), { files: Object.fromEntries(texts.map((text, index) => [`${index}.json`, text])) });
  const [later, ...damaged] = await page.locator("stopsign-player").all();
  await expect(later.locator("svg.cluster")).toBeVisible();
  for (const player of damaged) await expect(player.getByRole("alert")).toContainText("damaged");
  expect(await host.heard("error")).toHaveLength(damaged.length);
});

test("an empty address counts as none, and a speed that is not understood as the usual", async ({ host, page }) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(1000);
  const speeds = ["1", "99", "2", "2x"];
  await page.setViewportSize({ width: 1440, height: 3200 });
  await host.open(speeds.map((speed) => tag(`figure="" lesson="" src="tour.scenario" speed="${speed}"`)).join(""), { files });
  await expect(page.locator("svg.cluster")).toHaveCount(speeds.length);
  const players = page.locator("stopsign-player");
  await players.evaluateAll((all) => all.forEach((player) => player.setAttribute("autoplay", "")));
  await page.clock.runFor(6000);
  const [usual, refused, double, spelt] = await players.evaluateAll((all) => all.map((player) => player.step));
  expect([refused, spelt, 0 < usual && usual < double]).toEqual([usual, double, true]);
});

test("the narration keeps its place while the steps under it change", async ({ host, page }) => {
  await page.setViewportSize({ width: 375, height: 900 });
  await host.open(tag('src="tour.scenario" by="sentence"') + tag('src="tour.scenario"'), { files });
  await expect(page.locator("svg.cluster")).toHaveCount(2);
  const places = await page.locator("stopsign-player").evaluateAll((players) =>
    players.map((player) => {
      const seen = new Set();
      for (let step = 1; step <= player.steps; step++) {
        player.step = step;
        const narration = player.shadowRoot.querySelector(".step + .sentence, .narration:not(.step)");
        seen.add(`${Math.round((narration.getBoundingClientRect().y - player.getBoundingClientRect().y) / 4)} ${narration.textContent}`);
      }
      return seen.size;
    }),
  );
  expect(places).toEqual([7, 7]);
});

test("a figure whose wasm does not come says so, and still steps", async ({ host, page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Home" }));
  await host.open(tag('figure="tour.json"'), { files: { "tour.json": bake("--by", "step") } });
  await host.player.locator('svg.cluster [data-pick="node-2"] .body').click({ force: true });
  await expect(host.player.getByRole("alert")).toContainText("answers with a web page");
  await host.press("Step");
  await host.step().toBe(1);
});

test("at a question the full player takes over, with the press and the keys", async ({ host, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await host.open(tag('src="lesson.scenario"'), { files });
  await host.press("Next");
  await expect(host.player.locator(".sentence")).toHaveText("It proposes.");
  expect(host.wasm()).toEqual(["stopsign-lean_bg.wasm"]);
  await page.keyboard.press("PageDown");
  await expect(host.player.getByRole("button", { name: "Yes" })).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(host.player.locator(".answers .right")).toContainText("Two voted.");
  expect(await host.heard("ready")).toHaveLength(1);
  await page.evaluate(() => addEventListener("keydown", ({ key }) => window.heard.push({ kind: "key", key })));
  for (const key of ["PageDown", "PageUp"]) await page.keyboard.press(key);
  expect(await host.heard("key")).toEqual([{ kind: "key", key: "PageDown" }]);
});

test("`from`, `to`, `loop` and `speed` choose what plays, and `hide` what is drawn", async ({ host }) => {
  await host.open(tag('src="tour.scenario" from="sentence-2" to="sentence-2" loop autoplay speed="8" hide="accepted"'), { files });
  await expect.poll(async () => (await host.heard("step")).length).toBeGreaterThan(15);
  const steps = (await host.heard("step")).map(({ step }) => step);
  const [from, to] = await host.player.getByLabel("Timeline").evaluate(({ min, max }) => [+min, +max]);
  expect([steps[0], Math.min(...steps), Math.max(...steps), steps[steps.indexOf(to) + 1]]).toEqual([from, from, to, from]);
  expect(from).toBeGreaterThan(0);
  expect(to).toBeLessThan(30);
  await host.set("hide", "acept");
  await expect(host.player.getByRole("alert")).toContainText("no acept envelopes");
});

test("the full player also loops from `from` to `to`, and follows `select` and `heartbeats`", async ({ host }) => {
  await host.open(tag('src="tour.scenario" controls="full" from="sentence-2" to="sentence-2" loop autoplay speed="16" select="node-3"'), { files });
  const steps = async () => (await host.heard("step")).map(({ step }) => step);
  await expect.poll(async () => (await steps()).filter((step) => step === 6).length).toBeGreaterThan(2);
  // It opens on step 5, which a slow start may pass before it is drawn.
  expect(Math.min(...(await steps()))).toBeGreaterThanOrEqual(5);
  expect(Math.max(...(await steps()))).toBe(13);
  await expect(host.player.locator(".node.selected")).toHaveAttribute("data-pick", "node-3");
  await host.set("select", null);
  await expect(host.player.locator(".node.selected")).toHaveCount(0);
  await host.set("step", "50");
  await expect(host.player.locator(".sentence")).toContainText("Time passes");
  await host.set("heartbeats", "");
  await expect(host.player.locator(".sentence")).toContainText(/heartbeat|status/);
});

test("the full player also goes by sentence, and hides envelopes", async ({ host, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await host.open(tag('src="tour.scenario" controls="full" by="sentence" views="cluster sequence"'), { files });
  await host.press("Next");
  await host.press("Next");
  await host.step().toBe(13);
  await expect(host.player.locator(".sentence")).toContainText("proposes x");
  await host.set("step", "7");
  const pictures = host.player.locator("svg.picture").filter({ hasText: "accepted" });
  await expect(pictures).toHaveCount(2);
  await host.set("hide", "accepted");
  await expect(pictures).toHaveCount(0);
  await host.set("hide", "acept");
  await expect(host.player.getByRole("alert")).toContainText("no acept envelopes");
});

test("at either end, arrow and clicker keys go on to the page", async ({ host, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await host.open(tag('src="tour.scenario" by="sentence" to="sentence-2"'), { files });
  await host.player.evaluate((player) => player.focus());
  await host.step().toBe(0);
  await page.evaluate(() => addEventListener("keydown", ({ key, defaultPrevented }) => window.heard.push({ kind: "key", key, defaultPrevented })));
  for (const key of ["PageUp", "ArrowRight", "PageDown", "ArrowRight", "ArrowLeft", "b", "s"]) await page.keyboard.press(key);
  await expect(host.player.locator(".count")).toHaveText("1 of 2");
  expect(await host.heard("key")).toEqual(["PageUp", "ArrowRight", "b"].map((key) => ({ kind: "key", key, defaultPrevented: false })));
});

test("it fits a ratio with its views side by side, and stacks them on a phone", async ({ host, page }) => {
  await page.setViewportSize({ width: 976, height: 900 });
  await host.open(tag('src="tour.scenario" fit="16:9" layout="side-by-side"'), { files });
  await expect(host.player.locator("svg.picture")).toHaveCount(2);
  expect(await boxOf(host, ".player")).toMatchObject({ width: 960, height: 540 });
  expect((await boxOf(host, "svg.slots")).x).toBeGreaterThan(480);
  await page.setViewportSize({ width: 375, height: 900 });
  await expect.poll(async () => (await boxOf(host, "svg.slots")).x).toBeLessThan(30);
  expect((await boxOf(host, "svg.cluster")).height).toBe(380);
});

test("a small iframe shows the whole grid, and is dark in a dark page", async ({ host, page }) => {
  const [, fragment] = String(execFileSync(STOPSIGN, ["link", TOUR])).trim().split("#");
  const frame = (width, height) => `<iframe src="stopsign/embed.html#${fragment}" width="${width}" height="${height}"></iframe>`;
  await page.emulateMedia({ colorScheme: null });
  await page.setViewportSize({ width: 1440, height: 1100 });
  await host.open(`<meta name="color-scheme" content="dark">${frame(360, 560)}${frame(760, 400)}${frame(560, 315)}${frame(640, 360)}`);
  for (const each of await page.locator("iframe").all()) {
    const inside = each.contentFrame();
    await expect(inside.locator("svg.slots")).toBeInViewport({ ratio: 0.99 });
    const [grid, foot] = await Promise.all(["svg.slots", ".foot"].map((selector) => inside.locator(selector).boundingBox()));
    expect(grid.y + grid.height).toBeLessThanOrEqual(foot.y);
    await expect(inside.locator(".player")).toHaveCSS("background-color", "rgb(26, 30, 38)");
  }
});

for (const controls of ["playback", "full"]) {
  test(`with ${controls} controls, a player that moves to another document keeps its styles and its step`, async ({ host, page }) => {
    await host.open(`${tag(`src="story.scenario" step="3" controls="${controls}"`)}<iframe width="700" height="800"></iframe>`);
    await host.step().toBe(3);
    await host.player.evaluate((player) => document.querySelector("iframe").contentDocument.body.append(player));
    const moved = page.frameLocator("iframe").locator("stopsign-player");
    await expect(moved.locator(".player")).toHaveCSS("border-radius", "12px");
    await host.press("Step", moved);
    await host.step(moved).toBe(4);
  });

  test(`with ${controls} controls, a recorded node's log shows beside each step`, async ({ host }) => {
    const recorded = test.info().outputPath("recorded.scenario");
    execFileSync(STOPSIGN, ["run", "-", "--node", "node nodes/javascript/raft.js", "--record", recorded], { input: "campaign 1\nsettle\n" });
    const text = readFileSync(recorded, "utf8").replace(/("type":"campaign".*),""\]$/m, '$1,"<b>standing</b>\\nfor election"]');
    await host.open(tag(`src="own.scenario" step="3" controls="${controls}"`), { files: { "own.scenario": text } });
    const log = host.player.getByRole("group", { name: "What the node logged" });
    await host.step().toBe(3);
    await expect(log).toHaveCount(0);
    const before = await boxOf(host, ".pictures");
    await host.press("Step");
    await expect(log).toHaveText("<b>standing</b> for election");
    expect((await boxOf(host, ".pictures")).y).toBe(before.y);
  });
}
