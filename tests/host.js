// Somebody else's site, with players in it. It is a real server, for its origin, policy and 404s.
import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";

export { expect };

export const STORY = "title Story\ncampaign 1\nsettle\npropose 1 x\nsettle\n";
export const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Serves `files` by path, and the built site under /docs/stopsign/. */
async function serve(files, headers) {
  const site = sirv("dist", { dev: true });
  const server = createServer((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    Object.entries(headers).forEach(([name, value]) => response.setHeader(name, value));
    const path = request.url.split("?")[0];
    if (path in files) {
      const type = { html: "text/html; charset=utf-8", css: "text/css", js: "text/javascript" }[path.split(".").at(-1)];
      return response.writeHead(200, { "Content-Type": type ?? "application/octet-stream" }).end(files[path]);
    }
    request.url = request.url.replace("/docs/stopsign/", "/");
    site(request, response, () => response.writeHead(path === "/favicon.ico" ? 204 : 404).end());
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return server;
}

export class Host {
  trouble = [];
  requests = [];
  servers = [];

  constructor(page) {
    this.page = page;
    this.player = page.locator("stopsign-player").first();
    page.on("console", (message) => message.type() === "error" && this.trouble.push(message.text()));
    page.on("pageerror", (error) => this.trouble.push(error.message));
    page.on("request", (request) => this.requests.push(request.url()));
  }

  async origin(files = {}, headers = {}) {
    this.servers.push(await serve(files, headers));
    return `http://127.0.0.1:${this.servers.at(-1).address().port}`;
  }

  async open(body, { files = {}, policy, script = "stopsign/stopsign.js" } = {}) {
    const html = `<!doctype html><html lang="en"><title>Host</title><script type="module" src="${script}"></script><main><h1 id="stopsign">Host</h1>${body}</main>`;
    const beside = Object.entries({ "page.html": html, "story.scenario": STORY, ...files }).map(([name, text]) => [`/docs/${name}`, text]);
    const origin = await this.origin(Object.fromEntries(beside), policy ? { "Content-Security-Policy": policy } : {});
    await this.page.addInitScript(() => {
      window.heard = [];
      for (const kind of ["ready", "step", "violation", "error"]) {
        addEventListener(`stopsign-${kind}`, ({ detail }) => window.heard.push({ kind, ...detail }));
      }
    });
    await this.page.goto(`${origin}/docs/page.html`);
  }

  wasm() {
    return this.requests.filter((url) => url.endsWith(".wasm")).map((url) => url.split("/").at(-1));
  }

  heard(kind) {
    return this.page.evaluate((kind) => window.heard.filter((it) => it.kind === kind), kind);
  }

  press(name, player = this.player) {
    return player.getByRole("button", { name, exact: true }).click();
  }

  set(name, value, player = this.player) {
    return player.evaluate((it, [name, value]) => (value === null ? it.removeAttribute(name) : it.setAttribute(name, value)), [name, value]);
  }

  step(player = this.player) {
    return expect.poll(() => player.evaluate((it) => (it.steps ? it.step : undefined)));
  }
}

export const test = base.extend({
  host: async ({ page }, use) => {
    const host = new Host(page);
    await use(host);
    host.servers.forEach((server) => server.close().closeAllConnections());
    expect(host.trouble).toEqual([]);
  },
});
