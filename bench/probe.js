// Measuring a page in Chromium. Times are the main thread's CPU time, which other load does not add to.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import sirv from "sirv";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {number[]} values */
export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1] ?? NaN;

/**
 * @param {string} name
 * @param {string} figures
 */
export const report = (name, figures) => console.log(`  ${name.padEnd(58)}${figures}`);

/**
 * Serves `folder`, and `pages` by path beside it.
 * @param {string} folder
 * @param {Record<string, string>} pages
 */
export async function serve(folder, pages = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    const page = pages[request.url ?? ""];
    if (page) response.writeHead(200, { "Content-Type": "text/html" }).end(page);
    else files(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)).unref());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-background-networking", "--disable-component-update"] });
}

export class Probe {
  /**
   * A tab with nothing cached.
   * @param {import("@playwright/test").Browser} browser
   */
  static async open(browser) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    return new Probe(page, devtools);
  }

  /**
   * @param {Page} page
   * @param {import("@playwright/test").CDPSession} devtools
   */
  constructor(page, devtools) {
    this.page = page;
    this.devtools = devtools;
  }

  /** Milliseconds so far: of all tasks on the main thread, and of their script, style and layout. And how often styles were worked out. */
  async spent() {
    const { metrics } = await this.devtools.send("Performance.getMetrics");
    const of = (/** @type {string} */ name) => 1000 * (metrics.find((metric) => metric.name === name)?.value ?? NaN);
    return { tasks: of("TaskDuration"), work: of("ScriptDuration") + of("RecalcStyleDuration") + of("LayoutDuration"), styles: of("RecalcStyleCount") / 1000 };
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  async during(work) {
    const before = await this.spent();
    const result = await work();
    const after = await this.spent();
    return { result, tasks: after.tasks - before.tasks, work: after.work - before.work, styles: Math.round(after.styles - before.styles) };
  }

  /** What each frame costs over the next seconds. */
  async frames(seconds = 5) {
    const { result: count, tasks, work } = await this.during(() =>
      this.page.evaluate(async (until) => {
        let frames = 0;
        for (const end = performance.now() + until; performance.now() < end; frames++) await new Promise(requestAnimationFrame);
        return frames;
      }, seconds * 1000),
    );
    return `${(work / count).toFixed(2)} ms a frame (${(tasks / count).toFixed(2)} with paint), ${(count / seconds).toFixed(0)} frames/s`;
  }
}

/**
 * From an empty cache until the page has drawn `selector`.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string} folder What is served there.
 * @param {string} selector
 */
export async function coldStart(browser, url, folder, selector) {
  const runs = /** @type {{ tasks: number, elapsed: number }[]} */ ([]);
  const paths = new Set();
  for (let run = 0; run < 9; run++) {
    const probe = await Probe.open(browser);
    probe.page.on("response", (response) => response.ok() && paths.add(new URL(response.url()).pathname.replace(/\/$/, "/index.html")));
    await probe.page.goto(url, { waitUntil: "commit" });
    // Playwright's own waiting would bring a large script into the page.
    const elapsed = await probe.page.evaluate(async (selector) => {
      const isDrawn = () => (document.querySelector("stopsign-player")?.shadowRoot ?? document).querySelector(selector);
      while (!isDrawn()) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now();
    }, selector);
    runs.push({ elapsed, ...(await probe.spent()) });
    await probe.page.close();
  }
  const files = [...paths].filter((path) => !path.startsWith("/host/"));
  const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(folder + path), { level: 9 }).length, 0);
  const middle = (/** @type {"tasks" | "elapsed"} */ key) => median(runs.map((run) => run[key])).toFixed(0);
  return `${middle("tasks")} ms of CPU, ${middle("elapsed")} ms elapsed, ${(bytes / 1000).toFixed(0)} kB gzipped`;
}
