// Playwright drives only its own build of Firefox, so the installed one goes through Puppeteer.
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";

/** Gives `use` a Puppeteer page, and fails on an error in its console. */
export async function inFirefox(use) {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    const page = await browser.newPage();
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    await page.setViewport({ width: 1280, height: 720 });
    await use(page);
    expect(trouble).toEqual([]);
  } finally {
    await browser.close();
  }
}
