// The npm package, packed and then used from a folder outside the checkout.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { build, createServer, preview } from "vite";

test.describe.configure({ mode: "serial" });

let folder;
const run = (command, ...args) => execFileSync(command, args, { cwd: folder, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(folder, name), text);

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "stopsign-"));
  write("package.json", '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", run("npm", "pack", "--silent", resolve("dist")).trim());
});

test.afterAll(() => rmSync(folder, { recursive: true }));

test("the examples in the manual run in Node, and pass the type checker", () => {
  const manual = ["docs/embedding.md", "www/package/README.md"].map((file) => readFileSync(file, "utf8")).join("");
  const examples = [...manual.matchAll(/^```js\n(import .*?)^```/gms)].map(([, code]) => code);
  expect(examples.length).toBeGreaterThan(1);
  for (const [index, code] of examples.entries()) {
    write(`example${index}.ts`, code);
    expect(run("node", "--input-type=module", "--eval", code)).toContain("<svg");
  }
  const busy = "campaign 1\nsettle\ncall a at 2 put k v\nrun 1s\nreconfigure 1 to 2 3\nrun 1s\npropose 2 x\ncall b at 2 get k";
  const states = [busy, readFileSync("scenarios/checks/agreement.scenario", "utf8")].map((text) =>
    run("node", "--input-type=module", "--eval", 'import { simulate } from "stopsign"; console.log(JSON.stringify((await simulate(process.argv[1])).state()))', "--", text),
  );
  write("states.ts", `import type { State } from "stopsign";\nexport default [${states}] satisfies State[];`);
  write("tsconfig.json", JSON.stringify({ compilerOptions: { strict: true, noEmit: true, module: "nodenext", target: "esnext" } }));
  expect(run(resolve("node_modules/.bin/tsc"))).toBe("");
  expect(readFileSync(join(folder, "node_modules/stopsign/stopsign.d.ts"), "utf8")).not.toMatch(/\bany\b/);
});

test("the API runs a node class, as in the manual, and its recording plays without it", () => {
  const [, example] = readFileSync("docs/your-node.md", "utf8").match(/^```ts\n(.*?)^```/ms);
  write("own-node.ts", example);
  write("tsconfig.json", JSON.stringify({ compilerOptions: { strict: true, module: "nodenext", target: "esnext" }, files: ["own-node.ts"] }));
  expect(run(resolve("node_modules/.bin/tsc"))).toBe("");
  expect(run("node", "own-node.js")).toContain("<svg");

  const script = `import { simulate } from "stopsign";
    import Raft from "stopsign/raft.js";
    const sim = await simulate("campaign 1\\nsettle", { node: Raft });
    // So many that the first is parked, and must be run again.
    for (let count = 0; count < 300; count++) await simulate("tick 1");
    sim.apply("propose 1 x\\nrun 1s\\nexpect node 3 applied 2");
    const refusal = await simulate("tick 1", { node: class {} }).catch(String);
    console.log(String((await simulate(sim.scenario())).digest() === sim.digest()), refusal);`;
  expect(run("node", "--input-type=module", "--eval", script)).toMatch(/^true TypeError: the option `node` is a class that extends/);
});

test("a Vite project runs the API and the player, while developing and once built", async ({ page }) => {
  write("index.html", '<!doctype html><script type="module" src="main.js"></script><output></output><stopsign-player lesson="quorums"></stopsign-player>');
  write("main.js", 'import { simulate } from "stopsign";\nsimulate("campaign 1\\nsettle").then((sim) => (document.querySelector("output").value = sim.state().nodes[0].standing));');
  const local = { host: "127.0.0.1", port: 0 };
  const config = { root: folder, logLevel: "error", server: local, preview: local };
  await build(config);
  for (const server of [await preview(config), await (await createServer(config)).listen()]) {
    await page.goto(server.resolvedUrls.local[0]);
    await expect(page.locator("output")).toHaveText("leader");
    await expect(page.locator("stopsign-player .place")).toContainText("1 of");
    await expect(page.getByRole("link", { name: "Open in Stopsign" })).toHaveCount(0);
    await server.close();
  }
});
