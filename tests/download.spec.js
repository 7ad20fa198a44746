// What a reader is told when a server misbehaves.
import { createServer } from "node:http";

import { expect, test } from "./host.js";

test("a wasm that is missing or is answered with a web page is named, and can be tried again", async ({ host, page }) => {
  await host.open("");
  const load = () => page.evaluate(async () => (await import("./stopsign/builds.js")).playbackBuild().then(() => "loaded", (error) => error.message));
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }), { times: 1 });
  expect(await load()).toMatch(/stopsign-lean_bg.wasm` cannot be loaded: the server answers with a web page/);
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  expect(await load()).toMatch(/stopsign-lean_bg.wasm` cannot be loaded: the server answers 404/);
  expect(await load()).toBe("loaded");
  expect(host.trouble.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("a download gives up on a server that falls silent, before its answer or within it", async ({ host, page }) => {
  const server = createServer((request, response) => {
    if (request.url === "/within") response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "application/octet-stream" }).write("campaign 1\n");
  });
  host.servers.push(server);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  await page.clock.install();
  await host.open("");
  for (const path of ["before", "within"]) {
    await page.evaluate(async (address) => {
      const { download } = await import("./stopsign/download.js");
      window.outcome = "waiting";
      download(address, new AbortController().signal).catch((error) => (window.outcome = error.message));
    }, `http://127.0.0.1:${server.address().port}/${path}`);
    await page.clock.fastForward(10_000);
    expect(await page.evaluate(() => window.outcome)).toBe("waiting");
    const later = () => page.clock.fastForward(15_000).then(() => page.evaluate(() => window.outcome));
    await expect.poll(later).toContain(`${path}\` cannot be loaded: the server has sent nothing for 15 seconds.`);
  }
});
