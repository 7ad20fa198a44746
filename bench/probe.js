// Measuring a page in Chromium. Times are all the CPU time of its main thread, paint included.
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
    if (page) response.writeHead(200, { "Content-Type": { js: "text/javascript", json: "application/json", svg: "image/svg+xml" }[request.url?.split(".")[1] ?? ""] ?? "text/html" }).end(page);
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

  /** Milliseconds so far, of the main thread and of its whole process, and how often styles were worked out. */
  async spent() {
    const { metrics } = await this.devtools.send("Performance.getMetrics");
    const of = (/** @type {string} */ name) => metrics.find((metric) => metric.name === name)?.value ?? NaN;
    return { millis: 1000 * of("ThreadTime"), allThreads: 1000 * of("ProcessTime"), styles: of("RecalcStyleCount") };
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  async during(work) {
    const before = await this.spent();
    const result = await work();
    const after = await this.spent();
    return { result, millis: after.millis - before.millis, allThreads: after.allThreads - before.allThreads, styles: after.styles - before.styles };
  }

  /** What each frame costs over the next seconds, and how many come in a second. */
  async frames(seconds = 5) {
    const { result: count, millis } = await this.during(() =>
      this.page.evaluate(async (until) => {
        let frames = 0;
        for (const end = performance.now() + until; performance.now() < end; frames++) await new Promise(requestAnimationFrame);
        return frames;
      }, seconds * 1000),
    );
    return { millis: millis / count, rate: count / seconds };
  }
}

/**
 * A page, and an element that shows that it has been drawn.
 * @typedef {{ name: string, url: string, selector: string }} Start
 */

/**
 * From an empty cache to the end of the first paint that has the element. Loading goes on after that,
 * so the time is read off a trace.
 * @param {import("@playwright/test").Browser} browser
 * @param {Start} start
 */
async function coldStart(browser, { url, selector }) {
  const { page } = await Probe.open(browser);
  // Looking on each frame would itself call for frames, and see an element that came during one only in the next.
  await page.addInitScript((selector) => {
    const watch = (/** @type {Document | ShadowRoot} */ root) => {
      const look = () => {
        const element = root.querySelector(selector);
        if (!element || (element instanceof HTMLImageElement && !element.complete)) return;
        observer.disconnect();
        root.removeEventListener("load", look, true);
        console.timeStamp("drawn");
        const files = performance.getEntriesByType("resource").map((entry) => entry.name);
        requestAnimationFrame(() => setTimeout(() => console.debug(JSON.stringify({ elapsed: performance.now(), files }))));
      };
      const observer = new MutationObserver(look);
      observer.observe(root, { childList: true, subtree: true });
      root.addEventListener("load", look, true);
    };
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function (options) {
      const root = attachShadow.call(this, options);
      watch(root);
      return root;
    };
    watch(document);
  }, selector);
  await browser.startTracing(page, { categories: ["devtools.timeline", "toplevel"] });
  const [message] = await Promise.all([page.waitForEvent("console", (message) => message.type() === "debug"), page.goto(url)]);
  /** @type {{ name: string, pid: number, tid: number, tts: number, tdur?: number, args: { data?: { message?: string } } }[]} */
  const events = JSON.parse(String(await browser.stopTracing())).traceEvents;
  await page.close();

  const drawn = events.find((event) => event.args.data?.message === "drawn");
  const own = events.filter((event) => event.pid === drawn?.pid && event.tid === drawn.tid && event.tts).toSorted((one, other) => one.tts - other.tts);
  const asked = own.find((event) => event.name === "ResourceSendRequest");
  const paint = own.find((event) => drawn && event.name === "Paint" && event.tts > drawn.tts);
  const frame = own.find((event) => paint && event.tts <= paint.tts && paint.tts <= event.tts + (event.tdur ?? 0));
  if (!asked || !frame?.tdur) throw new Error(`The trace of ${url} lacks its request or its frame.`);
  /** @type {{ elapsed: number, files: string[] }} */
  const { elapsed, files } = JSON.parse(message.text());
  return { millis: (frame.tts + frame.tdur - asked.tts) / 1000, elapsed, files: [url, ...files] };
}

/**
 * Reports the median of nine for each. They take turns.
 * @param {import("@playwright/test").Browser} browser
 * @param {Start[]} starts
 */
export async function coldStarts(browser, starts) {
  const runs = starts.map(() => /** @type {Awaited<ReturnType<typeof coldStart>>[]} */ ([]));
  for (let round = 0; round < 9; round++) {
    for (const [index, start] of starts.entries()) runs[index].push(await coldStart(browser, start));
  }
  for (const [index, { name }] of starts.entries()) {
    const sizes = new Map();
    for (const url of new Set(runs[index].flatMap((run) => run.files))) {
      const response = await fetch(url);
      sizes.set(url, response.ok ? gzipSync(await response.arrayBuffer(), { level: 9 }).length : 0);
    }
    const [millis, elapsed, bytes] = [
      runs[index].map((run) => run.millis),
      runs[index].map((run) => run.elapsed),
      runs[index].map((run) => run.files.reduce((sum, url) => sum + sizes.get(url), 0)),
    ].map(median);
    report(name, `${millis.toFixed(1)} ms of CPU, ${elapsed.toFixed(0)} ms elapsed, after ${(bytes / 1000).toFixed(0)} kB gzipped`);
  }
}
