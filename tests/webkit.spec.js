// Safari's engine, and what the oldest Safari that is supported can compile.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { By, Key, until } from "selenium-webdriver";
import loadWabt from "wabt";
import { STOPSIGN } from "./app.js";
import { inWebKit } from "./webkit.js";

const SAFARI_16_4 = { bulk_memory: true, multi_value: true, mutable_globals: true, reference_types: true, sat_float_to_int: true, sign_extension: true, simd: true };

test("the wasm needs no feature that Safari 16.4 lacks", async () => {
  const wabt = await loadWabt();
  const check = (bytes) => wabt.readWasm(new Uint8Array(bytes), { ...SAFARI_16_4, check: true }).validate(SAFARI_16_4);
  for (const build of ["full", "lean"]) check(readFileSync(`dist/stopsign-${build}_bg.wasm`));
  const tailCall = wabt.parseWat("", "(module (func $again return_call $again))", { tail_call: true }).toBinary({}).buffer;
  expect(() => check(tailCall)).toThrow();
});

test("the page and the player run in WebKit, in their colours", ({ baseURL }) => {
  test.skip(process.platform !== "linux", "WebKitGTK is for Linux");
  return inWebKit(async (driver) => {
    const [, fragment] = String(execFileSync(STOPSIGN, ["link", "www/stories/tour.scenario"])).trim().split("#");
    const read = (root, selector, property) => {
      const script = `const found = ${root}?.querySelector(arguments[0]); return found && (getComputedStyle(found)[arguments[1]] ?? found.textContent)`;
      return expect.poll(async () => (await driver.executeScript(script, selector, property ?? "text")) ?? "", { timeout: 60_000 });
    };

    await driver.get(`${baseURL}#${fragment}`);
    await driver.wait(until.elementLocated(By.css("svg.cluster")));
    await driver.actions().sendKeys(Key.END).perform();
    await read("document", "svg.cluster").toContain("Configuration_Mismatch");
    await read("document", "svg.slots .applied.hue1 .box", "fill").toBe("rgb(11, 122, 107)");

    // This page has the strict content security policy.
    const player = 'document.querySelector("stopsign-player")?.shadowRoot';
    await driver.get(`${baseURL}embed.html?step=1&theme=dark#${fragment}`);
    await read(player, ".player", "backgroundColor").toBe("rgb(26, 30, 38)");
    await (await driver.executeScript(`return ${player}.querySelector(".forward")`)).click();
    await read(player, "svg.cluster").toContain("promise");
  });
});
