import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { STORY, STRICT, expect, test } from "./host.js";

const TOUR = readFileSync("www/stories/tour.scenario", "utf8");
const FORK = readFileSync("scenarios/checks/agreement.scenario", "utf8");
const inline = (text, attributes = "") => `<stopsign-player ${attributes}><script type="text/plain">${text}</script></stopsign-player>`;
const cardColour = (player) => expect(player.locator(".player"));

test("a file, inline text and a lesson play apart, on one download, under a strict policy", async ({ host, page }) => {
  await host.open(`<stopsign-player src="story.scenario"></stopsign-player>${inline(TOUR, 'step="last"')}<stopsign-player lesson="quorums"></stopsign-player>`, { policy: STRICT });
  const [file, text, lesson] = await page.locator("stopsign-player").all();
  await expect(text.locator(".bubble")).toContainText("Configuration_Mismatch");
  await host.press("Step", file);
  await expect(file.locator("svg.cluster")).toContainText("prepare 1.1");
  await host.press("Next", lesson);
  await expect(lesson.locator(".place")).toContainText("2 of");
  await host.step(file).toBe(1);
  await host.step(text).toBe(74);
  expect(host.wasm()).toEqual(["stopsign-lean_bg.wasm"]);
});

test("full controls act on the run, also from another origin, and the others share their download", async ({ host, page }) => {
  const origin = await host.origin();
  await host.open(`${inline(STORY, 'controls="full" step="1"')}${inline(STORY)}`, { script: `${origin}/docs/stopsign/stopsign.js`, policy: STRICT.replaceAll("'self'", `'self' ${origin}`) });
  for (const name of ["Details", "In flight", "Drop"]) await host.press(name);
  await expect(host.player.locator(".sentence")).toContainText("is dropped");
  await host.press("Propose a command");
  await expect(host.player.getByRole("group", { name: "Propose a command" })).toBeFocused();
  await host.step(page.locator("stopsign-player").last()).toBe(0);
  await expect(page.locator("h1")).toHaveText("Host");
  expect(host.wasm()).toEqual(["stopsign-full_bg.wasm"]);
});

test("changing an attribute takes effect", async ({ host }) => {
  await host.open('<stopsign-player src="story.scenario" theme="light"></stopsign-player>', { files: { "tour.scenario": TOUR } });
  const { player } = host;
  await host.step().toBe(0);
  await host.set("step", "5");
  await host.step().toBe(5);
  await host.set("views", "Sequence, slots");
  await expect(player.locator("svg.picture")).toHaveClass([/sequence/, /slots/]);
  await cardColour(player).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await host.set("theme", "dark");
  await cardColour(player).toHaveCSS("background-color", "rgb(26, 30, 38)");
  await host.press("Step");
  await host.set("controls", "full");
  await expect(player.getByRole("button", { name: "Details" })).toBeVisible();
  await host.step().toBe(6);
  await host.set("controls", "none");
  await expect(player.getByRole("button")).toHaveCount(0);
  await host.set("src", "tour.scenario");
  await expect(player.getByRole("group", { name: "A stop sign, start to finish" })).toBeVisible();
  await host.set("autoplay", "");
  await host.step().toBeGreaterThan(5);
  await host.set("step", "soon");
  await expect(player.getByRole("alert")).toContainText("a step’s number, last, or a sentence");
});

test("playback ends where the scenario does, and plays again from the start", async ({ host, page }) => {
  await host.open(inline(STORY, 'step="last"'));
  await expect(host.player.getByRole("button", { name: "Step" })).toBeDisabled();
  const steps = await host.player.evaluate((it) => it.steps);
  await host.player.locator(".player").focus();
  for (const key of ["ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(host.player.locator(".count")).toHaveText(`${steps - 1} of ${steps}`);
  await page.keyboard.press("End");
  await host.press("Play");
  await host.step().toBeLessThan(3);
});

test("it follows the page's colours, takes custom properties, and keeps other styles apart", async ({ host, page }) => {
  const css = "html { font-size: 10px } * { color: lime !important; letter-spacing: 4px; text-transform: uppercase } .own { --stopsign-card: rgb(1, 2, 3) }";
  await page.emulateMedia({ colorScheme: "dark" });
  await host.open(`<link rel="stylesheet" href="own.css"><button class="primary">Host's</button>${inline(STORY)}<div style="color-scheme: light">${inline(STORY)}</div>${inline(STORY, 'class="own"')}`, { files: { "own.css": css } });
  const [system, light, own] = await page.locator("stopsign-player").all();
  await cardColour(system).toHaveCSS("background-color", "rgb(26, 30, 38)");
  await cardColour(light).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await cardColour(own).toHaveCSS("background-color", "rgb(1, 2, 3)");
  for (const [property, value] of [["color", "rgb(233, 235, 240)"], ["letter-spacing", "normal"], ["text-transform", "none"], ["font-size", "17px"]]) {
    await expect(system.locator(".sentence")).toHaveCSS(property, value);
  }
  await expect(page.getByRole("button", { name: "Host's" })).toHaveCSS("border-radius", "0px");
  await light.evaluate((player) => player.parentElement?.setAttribute("style", "color-scheme: only dark"));
  await cardColour(light).toHaveCSS("background-color", "rgb(26, 30, 38)");
  await page.emulateMedia({ colorScheme: "light" });
  await cardColour(system).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("it is dark in a page that names no colour scheme but has pale text", async ({ host, page }) => {
  await host.open(`<div style="color: #eee">${inline(STORY)}</div><div style="color: #eee; color-scheme: light">${inline(STORY)}</div>`);
  await cardColour(host.player).toHaveCSS("background-color", "rgb(26, 30, 38)");
  await cardColour(page.locator("stopsign-player").last()).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("keys typed inside stay inside, and those outside stay outside", async ({ host, page }) => {
  await host.open(inline(STORY));
  await host.step().toBe(0);
  await page.evaluate(() => {
    window.keys = [];
    for (const kind of ["keydown", "keyup"]) document.addEventListener(kind, ({ key }) => window.keys.push(key));
  });
  await page.keyboard.press("ArrowRight");
  await host.player.locator("svg.cluster").click({ position: { x: 3, y: 3 } });
  for (const key of ["ArrowRight", "ArrowRight", "s"]) await page.keyboard.press(key);
  await host.step().toBe(2);
  expect(await page.evaluate(() => window.keys)).toEqual(["ArrowRight", "ArrowRight"]);
});

test("it rests off screen, survives a move, and stops when removed", async ({ host, page }) => {
  await page.clock.install();
  await host.open(`<div style="height: 3000px"></div>${inline(TOUR, "autoplay")}`);
  await host.step().toBe(0);
  await page.clock.runFor(10_000);
  await host.step().toBe(0);
  await host.player.scrollIntoViewIfNeeded();
  await host.step().toBeGreaterThan(1);
  await host.player.evaluate((it) => document.body.append(it));
  await host.player.scrollIntoViewIfNeeded();
  await host.step().toBeGreaterThan(2);
  expect(await host.heard("ready")).toHaveLength(1);
  await host.player.evaluate((it) => {
    window.removed = it;
    it.remove();
    it.addEventListener("stopsign-step", () => window.heard.push({ kind: "late" }));
  });
  await page.clock.runFor(10_000);
  expect(await host.heard("late")).toEqual([]);
  expect(await page.evaluate(() => window.removed.shadowRoot.querySelector(".player"))).toBeNull();
  await page.evaluate(() => document.body.prepend(window.removed));
  await expect(host.player.locator("svg.cluster")).toBeVisible();
});

test("it fires events for steps and violations, and marks the rule that is off", async ({ host }) => {
  await host.open(inline(FORK));
  await host.press("Step");
  await expect(host.player).toContainText("Rule off:");
  expect(await host.heard("violation")).toEqual([]);
  await host.player.evaluate((it) => (it.step = "last"));
  await expect(host.player.locator(".verdicts")).toContainText("agreement");
  const [{ steps }] = await host.heard("ready");
  expect((await host.heard("step")).map((it) => it.step)).toEqual([0, 1, steps]);
  expect(await host.heard("violation")).toContainEqual(expect.objectContaining({ check: "agreement" }));
});

test("a fallback shows until it has loaded, and in print", async ({ host, page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await host.open('<stopsign-player src="story.scenario"><p>Fallback</p></stopsign-player>');
  const [fallback, picture] = [page.getByText("Fallback"), host.player.locator("svg.cluster")];
  await expect(fallback).toBeVisible();
  release();
  await expect(picture).toBeVisible();
  await expect(fallback).toBeHidden();
  await page.emulateMedia({ media: "print" });
  await expect(fallback).toBeVisible();
  await expect(picture).toBeHidden();
});

test("what is wrong shows in place, and mending it starts the player", async ({ host, page }) => {
  const cases = [
    [inline("campaign 1\n  setle"), /Line 2, column 3: .*did you mean settle/is],
    [inline("crash 1\ncampaign 1"), /Line 2.*down/s],
    [inline("campaign 1\nexpect node 1 leader"), /Line 2.*expected/s],
    ['<stopsign-player src="missing.scenario"></stopsign-player>', /missing.scenario cannot be loaded.*404/],
    ['<stopsign-player src="page.html"></stopsign-player>', /answers with a web page/],
    ['<stopsign-player src="latin.scenario"></stopsign-player>', /UTF-8/],
    ['<stopsign-player src="huge.scenario"></stopsign-player>', /4 MB/],
    ['<stopsign-player lesson="../quorums"></stopsign-player>', /no lesson/],
    ['<stopsign-player link="run1.AAAA.00000000"></stopsign-player>', /damaged/],
    ["<stopsign-player></stopsign-player>", /no scenario/],
  ];
  const files = { "latin.scenario": Buffer.from("say caf\xe9", "latin1"), "huge.scenario": "settle\n".repeat(2e6) };
  await host.open(cases.map(([tag]) => tag).join(""), { files });
  await expect(page.getByRole("alert")).toHaveText(cases.map(([, message]) => message));
  expect(await host.heard("error")).toContainEqual(expect.objectContaining({ line: 2, column: 3 }));
  await host.player.locator("script").evaluate((it, text) => (it.textContent = text), STORY);
  await expect(host.player.locator("svg.cluster")).toBeVisible();
  expect(host.trouble.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("it fits a phone, and axe reports nothing", async ({ host, page }) => {
  await page.setViewportSize({ width: 375, height: 812 });
  await host.open(`${inline(TOUR, 'step="60" controls="full"')}${inline(STORY, 'theme="dark" views="sequence"')}`);
  await expect(page.locator("svg.picture")).toHaveCount(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  // The levels of the host's headings are its own.
  const { violations } = await new AxeBuilder({ page }).disableRules("heading-order").analyze();
  expect(violations.map(({ id, nodes }) => `${id} at ${nodes.map((it) => it.target)}`)).toEqual([]);
});

test("Share's tag and iframe, and the player's link, all open the same step with markup as text", async ({ host, page, baseURL }) => {
  const hostile = `</script><!--<img src=x onerror=alert(1)> "'&amp;`;
  await host.open(`<stopsign-player src="own.scenario" step="3"></stopsign-player>`, { files: { "own.scenario": `say ${hostile}\n${STORY}` } });
  const link = await host.player.getByRole("link", { name: "Open in Stopsign" }).getAttribute("href");
  await page.goto(link);
  await expect(page.locator(".clock")).toContainText("step 3 of");
  await page.getByRole("button", { name: "Share" }).click();
  const snippets = [await page.getByLabel("Tag").inputValue(), await page.getByLabel("Iframe").inputValue()];
  await host.open(snippets.join(""), { script: new URL("stopsign.js", link).href });
  const frame = page.frameLocator("iframe");
  await page.locator("iframe").scrollIntoViewIfNeeded();
  for (const player of [host.player, frame.locator("stopsign-player")]) {
    await host.step(player).toBe(3);
    await expect(player.locator(".narration")).toHaveText(hostile);
  }
  expect(snippets[0]).toMatch(/<stopsign-player figure="data:[^"\n]*"><\/stopsign-player>$/);
  expect(await frame.locator("html").evaluate((it) => it.scrollHeight - innerHeight)).toBeLessThanOrEqual(0);

  await page.goto(`${baseURL}embed.html?controls=none&src=secret&app=secret&${link.split("?")[1]}`);
  await host.step().toBe(3);
  await expect(host.player.getByRole("button")).toHaveCount(0);
  expect(host.requests.filter((url) => /\/(secret|x)$/.test(url))).toEqual([]);
});

test("Share's tag and iframe can go by sentence, the tag still with no wasm", async ({ host, page, baseURL }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(baseURL);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByLabel("Go by the scenario’s own sentences").check();
  await expect(page.getByLabel("Iframe")).toHaveValue(/embed.html\?by=sentence#/);
  const tag = await page.getByLabel("Tag").inputValue();
  expect(tag).toContain('<script type="module" async src=');
  host.requests.length = 0;
  await host.open(tag.split("\n")[1]);
  await expect(host.player.locator(".count")).toHaveText("1 of 7");
  expect(host.wasm()).toEqual([]);
});

test("what a script sets in one go, or before the element is defined, all takes effect", async ({ host, page }) => {
  await host.open(`${inline(TOUR)}<script>document.querySelector("stopsign-player").step = 7</script><style>.dark { color-scheme: dark }</style>`);
  await host.step().toBe(7);
  await host.player.evaluate((it) => {
    it.setAttribute("controls", "full");
    it.step = 20;
  });
  await expect(host.player.locator(".clock")).toContainText("step 20 of");
  await page.evaluate(() => document.documentElement.classList.add("dark"));
  await cardColour(host.player).toHaveCSS("background-color", "rgb(26, 30, 38)");
});

test("inline text that is still being parsed is waited for", async ({ host, page }) => {
  await host.open("");
  const errors = await page.evaluate(async (markup) => {
    const errors = [];
    document.open().addEventListener("stopsign-error", ({ detail }) => errors.push(detail.message));
    for (const piece of markup.split(/(?=<script|aign)/)) {
      document.write(piece);
      await new Promise((resume) => setTimeout(resume, 300));
    }
    document.close();
    return errors;
  }, inline(STORY));
  await host.step().toBe(0);
  expect(errors).toEqual([]);
});

test("a failed download of the wasm leaves the fallback, and can be tried again", async ({ host, page }) => {
  await page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  await host.open('<stopsign-player src="story.scenario">Fallback</stopsign-player>');
  await expect(host.player.getByRole("alert")).toContainText("stopsign-lean_bg.wasm cannot be loaded");
  await expect(page.getByText("Fallback")).toBeVisible();
  await host.set("src", "./story.scenario");
  await host.step().toBe(0);
  expect(host.trouble.splice(0)).toEqual([expect.stringContaining("ERR_FAILED")]);
});

test("it has a width in a dialog and a flex row, and Escape still closes the dialog", async ({ host, page }) => {
  await page.setViewportSize({ width: 600, height: 900 });
  await host.open(`<dialog>${inline(STORY)}</dialog><div style="display: flex"><article>${inline(STORY)}</article></div>`);
  await page.locator("dialog").evaluate((it) => it.showModal());
  await host.press("Step");
  for (const player of await page.locator("stopsign-player").all()) {
    const { width } = await player.boundingBox();
    expect([width > 500, width < 600]).toEqual([true, true]);
  }
  await page.keyboard.press("Escape");
  await expect(page.locator("dialog")).toBeHidden();
});

test("a comparison comes into sight, and the keys outlast a button that removes itself", async ({ host, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await host.open(inline(STORY, 'controls="full" step="1"'));
  for (const name of ["Details", "In flight", "Drop", "Branches · 2", "Compare"]) await host.press(name);
  await expect(page.getByRole("button", { name: "Stop comparing" })).toBeInViewport();
  await page.getByRole("button", { name: "Delete" }).last().click();
  await expect(page.getByLabel("Branch name")).toHaveCount(1);
  await page.keyboard.press("u");
  await expect(page.getByRole("button", { name: "Branches · 2" })).toBeVisible();
});

test("the step reads back as soon as it is set", async ({ host }) => {
  await host.open('<stopsign-player src="story.scenario"></stopsign-player>');
  await host.step().toBe(0);
  const [steps, read] = await host.player.evaluate((player) => {
    const read = ["last", 1e6, 3].map((step) => ((player.step = step), player.step));
    player.step++;
    player.step++;
    return [player.steps, [...read, player.step]];
  });
  expect(read).toEqual([steps, steps, 3, 5]);
  await expect(host.player.locator(".count")).toHaveText(`5 of ${steps}`);
  expect(await host.page.evaluate(() => Object.assign(document.createElement("stopsign-player"), { step: 4 }).step)).toBe(4);
});
