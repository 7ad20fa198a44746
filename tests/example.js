// The examples, built by their own scripts with the real tools, and the tags that authors paste into them.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";

import { ELECTED, STOPSIGN, expect, test } from "./app.js";

/** @import { Locator } from "@playwright/test" */
/** @typedef {(folder: string) => void} Edit */

const PATH = resolve(dirname(STOPSIGN)) + delimiter + process.env.PATH;

/** What HTML, Markdown, JSX or a template would act on. */
const SAID = "</script><!-- <b>&amp; \"{x} {{y}}\" _a_ *b* [c](d) $e$ | \\";
const SHARED_STEP = 3;

/**
 * Builds a copy of an example, after `edit` has had its folder. It is served from a sub-path.
 * @param {string} name
 * @param {Edit} edit
 */
export function build(name, edit = () => {}) {
  const folder = test.info().outputPath(name);
  cpSync(join("examples", name), folder, { recursive: true });
  edit(folder);
  const address = new URL(`/${relative(".", folder)}/site/`, test.info().project.use.baseURL).href;
  const env = { ...process.env, PATH, STOPSIGN_DIST: resolve("dist"), SITE_URL: address };
  const { status, stderr } = spawnSync(join(folder, "build"), { env, encoding: "utf8" });
  return { status, stderr, address };
}

/** @type {(name: string, edit?: Edit) => string} */
export function built(name, edit) {
  const { status, stderr, address } = build(name, edit);
  expect(status, stderr).toBe(0);
  return address;
}

/** @type {(folder: string, file: string, before: string | RegExp, after: string) => void} */
export function replaceIn(folder, file, before, after) {
  const text = readFileSync(join(folder, file), "utf8");
  expect(text).toMatch(before);
  writeFileSync(join(folder, file), text.replace(before, () => after));
}

/**
 * One run, in each form that Share writes: baked, as text, and as a link.
 * @param {import("./app.js").App} app
 */
export async function sharedTags(app) {
  const tag = async (/** @type {string} */ source) => {
    await expect(app.field("Tag")).toHaveValue(new RegExp(` ${source}="`));
    return app.field("Tag").inputValue();
  };
  await app.load(`say ${SAID}\n${ELECTED}`);
  await app.seek(SHARED_STEP);
  await app.press("Share");
  const baked = await tag("figure");
  await app.page.getByLabel("Bake the pictures in").uncheck();
  const text = await tag("scenario");
  await app.node(2).locator(".id").click();
  return [baked, text, await tag("link")];
}

/** @param {Locator} player */
export async function expectSharedRun(player) {
  await expect(player.locator(".narration")).toHaveText(SAID);
  await expect(player.locator("svg.cluster")).toBeVisible();
  await expect(player).toHaveJSProperty("step", SHARED_STEP);
  await player.getByRole("button", { name: "Step", exact: true }).click();
  await expect(player).toHaveJSProperty("step", SHARED_STEP + 1);
}

/** Whether the player's text is light, as it is on a dark card. @param {Locator} player */
export function isDark(player) {
  return player.locator(".sentence").evaluate((it) => parseInt(getComputedStyle(it).color.slice("rgb(".length)) > 128);
}
