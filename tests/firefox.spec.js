import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { STOPSIGN } from "./app.js";
import { inFirefox } from "./firefox.js";

test("the story, the search, a lesson and the player work in Firefox", ({ baseURL }) =>
  inFirefox(async (page) => {
    const press = (name) => page.locator(`::-p-xpath(//button[.="${name}"])`).click();
    const textOf = (selector) => expect.poll(() => page.$eval(selector, (it) => it.textContent).catch(() => ""), { timeout: 60_000 });

    await page.goto(baseURL);
    await textOf(".transport").toContain("Pause");
    await press("Reset");
    await press("Step");
    await textOf("svg.cluster").toContain("prepare 1.1");
    await page.keyboard.press("End");
    await textOf("svg.cluster .bubble").toContain("Configuration_Mismatch");
    await press("Break a rule");
    await press("Find what goes wrong");
    await textOf(".sentence").toContain("is violated");
    await press("Lessons");
    await page.locator("a.row").click();
    await press("Next");
    await textOf(".lesson").toContain("2 of");

    // This page has the strict content security policy.
    const link = String(execFileSync(STOPSIGN, ["link", "www/stories/tour.scenario"])).trim();
    await page.goto(`${baseURL}embed.html?step=1#${link.split("#")[1]}`);
    await page.evaluate(() => addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective)));
    await page.locator("stopsign-player >>> .forward").click();
    await textOf("stopsign-player >>> svg.cluster").toContain("promise");
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  }));
