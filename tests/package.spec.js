// The npm package, packed and then used from a folder outside the checkout.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import * as esbuild from "esbuild";

import { STRICT, expect, test } from "./host.js";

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

test("the types need no DOM under Node, and describe the player where there is one", () => {
  const check = (code, more) => {
    write("typed.ts", code);
    const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "esnext", types: [], ...more };
    write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["typed.ts"] }));
    expect(spawnSync(resolve("node_modules/.bin/tsc"), { cwd: folder, encoding: "utf8" }).stdout).toBe("");
  };
  const api = 'import { simulate } from "stopsign";\nimport "stopsign/node";\nexport const steps: number = (await simulate("tick 1")).steps;\n';
  const signal = 'await simulate("tick 1", { signal: AbortSignal.timeout(9) });\n';
  check(api, { lib: ["esnext"] });
  check(api + signal, { lib: ["esnext"], types: ["node"], typeRoots: [resolve("node_modules/@types")] });
  const player = `const player = document.createElement("stopsign-player");
    document.body.append(player);
    player.step = "last";
    player.addEventListener("stopsign-step", (event) => event.detail.sentence.length);
    // @ts-expect-error
    player.addEventListener("stopsign-ready", (event) => event.detail.sentence);`;
  check(api + signal + player, { lib: ["esnext", "dom"] });
});

const PROJECT = `import { simulate } from "stopsign";
  import Raft from "stopsign/raft.js";
  const leads = async (options) => (await simulate("campaign 1\\nsettle", options)).state().nodes[0].standing;
  document.querySelector("button").onclick = async () => (document.querySelector("output").value = [await leads(), await leads({ node: Raft })]);`;

function writeProject() {
  mkdirSync(join(folder, "public"), { recursive: true });
  write("public/favicon.ico", "");
  write("index.html", '<!doctype html><script type="module" src="main.js"></script><button>Run</button><output></output><stopsign-player lesson="quorums"></stopsign-player>');
  write("main.js", PROJECT);
}

/** The player comes first, so that it loads the lean build and the API the full one. */
async function expectProjectToRun(host, address) {
  const { page } = host;
  await page.goto(address);
  await expect(page.locator("stopsign-player svg.cluster")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open in Stopsign" })).toHaveCount(0);
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.locator("output")).toHaveText("leader,leader");
}

for (const [version, name] of [[5, "vite5"], [6, "vite6"], [7, "vite7"], [8, "vite"]]) {
  test(`Vite ${version} runs the API and a lesson with no configuration, while developing and once built`, async ({ host }) => {
    const vite = await import(name);
    expect(parseInt(vite.version)).toBe(version);
    writeProject();
    const local = { host: "127.0.0.1", port: 0 };
    const config = () => ({ root: folder, cacheDir: `node_modules/.${name}`, logLevel: "error", server: local, preview: { ...local, headers: { "Content-Security-Policy": STRICT } } });
    await vite.build(config());
    for (const start of [() => vite.preview(config()), async () => (await vite.createServer(config())).listen()]) {
      const server = await start();
      await expectProjectToRun(host, server.resolvedUrls.local[0]);
      await host.page.goto("about:blank");
      await server.close();
    }
  });
}

test("esbuild bundles the API and a lesson for a browser, in one file or in several", async ({ host }) => {
  writeProject();
  for (const options of [{}, { format: "esm", splitting: true }]) {
    const { outputFiles, warnings } = await esbuild.build({ entryPoints: [join(folder, "main.js")], bundle: true, outdir: "/", write: false, ...options });
    expect(warnings).toEqual([]);
    const files = Object.fromEntries(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]));
    files["/index.html"] = readFileSync(join(folder, "index.html"), "utf8");
    await expectProjectToRun(host, `${await host.origin(files, { "Content-Security-Policy": STRICT })}/index.html`);
  }
  expect(host.requests.filter((address) => /\.(wasm|scenario)$/.test(address))).toEqual([]);
});

test("esbuild bundles the API for Node", async () => {
  write("script.js", 'import { simulate } from "stopsign";\nsimulate("campaign 1\\nsettle").then((sim) => console.log(sim.state().nodes[0].standing));');
  for (const [format, outfile] of [["cjs", "elsewhere/script.cjs"], ["esm", "elsewhere/script.mjs"]]) {
    await esbuild.build({ absWorkingDir: folder, entryPoints: ["script.js"], bundle: true, platform: "node", format, outfile });
    expect(run("node", outfile)).toBe("leader\n");
  }
});
