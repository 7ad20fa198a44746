// Your code: the editor and the sandbox. What the page does with their answers is tested natively.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import AxeBuilder from "@axe-core/playwright";
import { App, expect, test } from "./app.js";
import { inFirefox } from "./firefox.js";
import { inWebKit } from "./webkit.js";

const SKELETON = readFileSync("nodes/javascript/skeleton.js", "utf8");
const RAFT = readFileSync("nodes/javascript/raft.js", "utf8");
const PROPOSE = "  propose(value) {\n";
const lineAfter = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length + 1;

const pane = (app) => app.page.getByRole("region", { name: "Your code" });
const sandboxes = (page) => page.workers().filter((worker) => !worker.url().endsWith("painter-worker.js"));
const editor = (app) => pane(app).getByRole("textbox");

async function begin(app, starter) {
  await app.press("Your code");
  await app.page.getByRole("button", { name: starter }).click();
  await expect(editor(app)).toBeVisible({ timeout: 60_000 });
}

async function paste(app, code) {
  await editor(app).press("ControlOrMeta+a");
  await app.page.keyboard.insertText(code);
}

async function run(app, code) {
  await paste(app, code);
  await app.press("Run");
}

test("the editor is fetched on demand, and an example runs live, takes actions and rewinds", async ({ app, page }) => {
  const fetched = () => page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("code-editor")));
  expect(await fetched()).toBe(false);
  await begin(app, "A Raft to break");
  expect(await fetched()).toBe(true);
  await expect(app.node(1)).toContainText("Leader");
  await app.onNode(1, "Crash");
  await app.stepUntil(/request_vote/);
  await app.seek(3);
  await expect(app.node(1)).toContainText("Follower");
  expect((await new AxeBuilder({ page }).include(".code").analyze()).violations).toEqual([]);
});

test("without the editor, code is typed into a plain box and still runs", async ({ app, page }) => {
  await page.route("**/code-editor.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await begin(app, "A skeleton");
  await expect(editor(app)).toHaveValue(SKELETON);
  await run(app, SKELETON.replace(PROPOSE, `${PROPOSE}    throw new Error("not yet");\n`));
  await expect(pane(app).getByRole("status")).toContainText("not yet");
});

test("typing presses none of the page's keys, and outlives a reload", async ({ app, page }) => {
  await begin(app, "A skeleton");
  const clock = await app.clock.innerText();
  await editor(app).press("ControlOrMeta+Home");
  await page.keyboard.type("// up hop? \n");
  expect(await app.clock.innerText()).toBe(clock);
  await page.reload();
  await expect(editor(app).locator(".cm-line").first()).toHaveText("// up hop? ", { timeout: 60_000 });
  expect(await app.clock.innerText()).toBe(clock);
});

test("Find a bug opens the run that breaks the code, and the mended code passes it", async ({ app, page }) => {
  test.slow();
  await begin(app, "A Raft to break");
  await paste(app, RAFT.replace("&& free && upToDate", "&& free"));
  await app.press("Find a bug");
  await expect(pane(app)).toContainText("Found a bug", { timeout: 200_000 });
  await expect(page.locator("header .badges")).toContainText("violated");
  await run(app, RAFT);
  await expect(page.locator("header .badges")).not.toContainText("violated");
});

test("a long run that breaks the code is shrunk over it", async ({ app }) => {
  await begin(app, "A skeleton");
  await app.text();
  await app.editor.fill("format 2\nisolate 2\nrun 1s\npropose 1 x\nrun 1s\ncrash 3\nrun 1s\npropose 2 y\nrun 1s\nexpect violation");
  await expect(app.field("Timeline")).not.toHaveAttribute("max", "10");
  await app.panel("Checks");
  await app.press("Shrink my run");
  await expect(app.details).toContainText(/Shrunk to [2-4] statements/, { timeout: 60_000 });
  await expect(app.sentence).toContainText("is violated");
});

test("an exception and a syntax error point at their lines", async ({ app }) => {
  await begin(app, "A skeleton");
  for (const [line, error] of [["this.nothing();", "TypeError"], ["let = = 1;", "SyntaxError"]]) {
    await run(app, SKELETON.replace(PROPOSE, `${PROPOSE}${line}\n`));
    await expect(pane(app).locator(".fault")).toContainText(new RegExp(`Line ${lineAfter(SKELETON, PROPOSE)}\\b.*${error}`));
    await expect(pane(app).locator(".cm-faulty")).toHaveText(line);
  }
  await run(app, SKELETON);
  await expect(pane(app).locator(".fault, .cm-faulty")).toHaveCount(0);
});

test("what a node logs is shown at its step, as text", async ({ app }) => {
  await begin(app, "A skeleton");
  await run(app, SKELETON.replace(PROPOSE, `${PROPOSE}console.log("<b>", value, new Set([1]));\n`));
  await expect(pane(app)).not.toContainText("as it last ran");
  await app.seek(5);
  await expect(pane(app).getByLabel("Log")).toHaveText("Logged at step 5 <b> x [1]");

  // With no code in sight, as in a recorded run, it stands beside the sentence.
  const beside = app.field("What the node logged");
  await expect(beside).toHaveCount(0);
  await app.press("Your code");
  await expect(beside).toHaveText("<b> x [1]");
  await app.seek(0);
  await expect(beside).toHaveCount(0);
});

test("an endless loop can be stopped, and the code that ran before goes on", async ({ app, page }) => {
  await begin(app, "A skeleton");
  await run(app, SKELETON.replace(PROPOSE, `${PROPOSE}for (;;);\n`));
  await expect(app.button("Stop")).toBeVisible();
  await expect.poll(() => sandboxes(page).length).toBeGreaterThan(0);
  await app.press("Stop");
  await expect.poll(() => sandboxes(page).length).toBe(0);
  await expect(pane(app)).toContainText("a loop that never ends");
  await expect(page.locator("iframe")).toHaveCount(0);
  await app.onNode(2, "Campaign");
  await expect(app.sentence).toContainText("n2");
});

test("code from a link or a file waits for consent, also after a reload", async ({ app, context }) => {
  await begin(app, "A Raft to break");
  await app.press("Share");
  const reader = new App(await context.newPage());
  await reader.open(await app.field("Link").inputValue());
  await expect(reader.node(1)).toContainText("Leader");
  await app.pickFile("theirs.js", RAFT.replaceAll("\n", "\r\n"));
  await reader.page.reload();
  await app.press("Start over");
  await expect(app.details).toContainText("A skeleton");
  await expect(app.node(1)).toBeHidden();
  for (const user of [reader, app]) {
    await expect(pane(user)).toContainText("has not been run");
    await expect(user.button("Find a bug")).toBeDisabled();
    await expect(user.page.locator("iframe")).toHaveCount(0);
    await user.press("Run this code");
    await expect(user.button("Find a bug")).toBeEnabled({ timeout: 60_000 });
    await expect(user.node(1)).toContainText("Leader");
  }
});

/** Gives `use` code that tries a server of this test's own and the browser's storage, and throws what came of it; then the same with no inner worker. */
async function withProbe(use) {
  const hits = [];
  const server = createServer((request, response) => {
    hits.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript" }).end();
  });
  server.on("upgrade", (request, socket) => (hits.push(request.url), socket.destroy()));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const place = `127.0.0.1:${server.address().port}`;
  const inWorker = `fetch("http://${place}/worker").then(() => postMessage(true), () => postMessage(false))`;
  const tries = [
    `fetch("http://${place}/fetch", { mode: "no-cors" })`,
    `import("http://${place}/import")`,
    `importScripts("http://${place}/script")`,
    `new Promise((onopen, onerror) => Object.assign(new WebSocket("ws://${place}/socket"), { onopen, onerror }))`,
    `new Promise((yes, no) => new Worker(URL.createObjectURL(new Blob([${JSON.stringify(inWorker)}]))).onmessage = ({ data }) => data ? yes() : no())`,
    `indexedDB.open("stopsign")`,
    // WebKit gives the sandbox a cache of its own, which must not be the page's.
    `caches.has("of the page").then((has) => has || Promise.reject())`,
    `caches.open("own").then((cache) => cache.add("http://${place}/cache"))`,
    `localStorage.length`,
  ];
  const probeOf = (texts) => [
    `const all = await Promise.allSettled([${texts.map((text) => `async () => ${text}`)}].map((attempt) => attempt()));
      throw new Error(all.map(({ status }) => status) + " in origin " + origin);`,
    `${texts.map(() => "rejected")} in origin null`,
  ];
  try {
    await use(...probeOf(tries), probeOf(tries.filter((text) => !text.includes("new Worker"))));
    expect(hits).toEqual([]);
  } finally {
    server.close();
  }
}

// Without the `app` fixture, since the browser reports each refusal in its console.
test("the code reaches neither the network nor storage", ({ page }) =>
  withProbe(async (code, verdict) => {
    const app = new App(page);
    await app.open();
    await page.evaluate(dropFile, code);
    await app.press("Run this code");
    await expect(pane(app).locator(".fault")).toContainText(verdict, { timeout: 60_000 });
  }));

/** Runs in the page, and first leaves something there for the probe to look for. */
async function dropFile(code) {
  await caches.open("of the page");
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([code], "probe.js"));
  document.querySelector("header").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}

test("it runs, and is as closed, in Firefox", ({ baseURL }) =>
  withProbe((code, verdict, [flatCode, flatVerdict]) =>
    inFirefox(async (page) => {
      const press = (name) => page.locator(`::-p-xpath(//button[starts-with(., "${name}")])`).click();
      const textOf = (selector, timeout = 60_000) => expect.poll(() => page.$eval(selector, (element) => element.textContent).catch(() => ""), { timeout });
      await page.goto(baseURL);
      await press("Your code");
      await press("A Raft");
      await textOf(".code-editor").toContain("figure 2");
      await textOf("svg.cluster").toContain("Leader");
      page.removeAllListeners("console").removeAllListeners("pageerror");
      await page.evaluate(dropFile, flatCode);
      await press("Run this code");
      await textOf(".fault").toContain(flatVerdict);

      // Here a worker that starts a worker now and then hangs, in a sandbox or not, so only this is tried again.
      await page.evaluate(dropFile, code);
      await textOf(".code").toContain("has not been run");
      await expect(async () => {
        await press("Run this code");
        await textOf(".fault", 15_000).toContain(verdict);
      }).toPass({ timeout: 60_000 });
    }),
  ));

test("it runs, points at lines and is as closed in WebKit", ({ baseURL }) => {
  test.skip(process.platform !== "linux", "WebKitGTK is for Linux");
  return withProbe((probe, verdict) =>
    inWebKit(async (driver) => {
      const textOf = (selector) => expect.poll(() => driver.executeScript("return document.querySelector(arguments[0])?.textContent ?? ''", selector), { timeout: 40_000 });
      await driver.get(baseURL);
      await textOf("header").toContain("Your code");
      const line = lineAfter(SKELETON, PROPOSE);
      const faulty = (text) => SKELETON.replace(PROPOSE, `${PROPOSE}${text}\n`);
      for (const [code, fault] of [[faulty("this.nothing();"), `Line ${line} `], [faulty("let = = 1;"), "SyntaxError"], [probe, verdict]]) {
        await driver.executeScript(dropFile, code);
        await textOf(".code").toContain("has not been run");
        await driver.findElement({ css: ".code button" }).click();
        await textOf(".fault").toContain(fault);
      }
    }),
  );
});
