// The JavaScript API, in Node and in the browser.
import { execFileSync, spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { ELECTED, STOPSIGN, expect, test } from "./app.js";

const { ScenarioError, pooledStats, simulate } = await import("../dist/stopsign.js");

const STORY = `${ELECTED}propose 1 x\nsettle\ncall ann at 2 put k v\nrun 200ms\nreconfigure 1 to 2 3 4\nrun 1s`;
const cli = (input, ...args) => execFileSync(STOPSIGN, [...args, "-"], { input, encoding: "utf8" });
const thrownBy = async (call) => Promise.resolve().then(call).then(() => undefined, (error) => error);

test("wasm and the command line compute the same digests", async ({ app }) => {
  const chaos = ["leader", "rotating"].map((mode) => `nodes 1 2 3 4 5\nmode ${mode}\nseed 18446744073709551615\nlatency 1ms..40ms\nchaos 30s`);
  const files = globSync(["scenarios/**/*.scenario", "www/**/*.scenario"]);
  expect(files.length).toBeGreaterThan(10);
  const texts = [...chaos, ...files.map((file) => readFileSync(file, "utf8"))];
  const inBrowser = await app.page.evaluate(async (texts) => {
    const { simulate } = await import(new URL("stopsign.js", location.href).href);
    return (await Promise.all(texts.map((text) => simulate(text)))).map((sim) => ({ events: sim.steps, digest: sim.digest() }));
  }, texts);
  expect(texts.map((text) => JSON.parse(cli(text, "run", "--json")))).toMatchObject(inBrowser);
});

test("the figures and the events are those of the command line", async () => {
  const chaos = "nodes 1 2 3 4 5\nchaos 3s";
  const printed = cli(chaos, "run", "--stats", "--events").split(/(?<=\n)/);
  const sim = await simulate(chaos);
  sim.seek(3);
  expect(sim.stats()).toEqual(JSON.parse(printed.pop()).stats);
  expect([...sim.eventLines()].join("")).toBe(printed.join(""));
  const events = sim.events();
  sim.free();
  expect(events.next().value).toEqual(JSON.parse(printed[0]));

  const pool = JSON.parse(cli(chaos, "run", "--stats", "--json", "--seeds", "1..3").trimEnd().split("\n").pop());
  expect(await pooledStats([1, 2, 3].map((seed) => simulate(chaos, { seed })))).toEqual(pool.stats);
  expect(await thrownBy(() => pooledStats([chaos]))).toBeInstanceOf(TypeError);
});

test("a call tells how long it took, once it has ended", async () => {
  const sim = await simulate(`${ELECTED}run 100ms\ncall ann at 2 put k v`);
  expect(sim.state().calls).toMatchObject([{ openedAt: 100, took: null }]);
  sim.apply("run 1s");
  expect(sim.state().calls).toMatchObject([{ openedAt: 100, took: 40 }]);
});

test("the state tells of nodes, the log, calls and configurations at any step", async () => {
  const sim = await simulate(STORY);
  expect(sim.state()).toMatchObject({
    step: sim.steps,
    digest: sim.digest(),
    nodes: [{ id: 1, standing: "removed" }, { configuration: 2, store: [{ key: "k", value: "v" }] }, {}, { id: 4 }],
    log: [{ slot: 1, kind: "command", value: "x" }, { kind: "call" }, { kind: "stop", configuration: 1 }],
    calls: [{ client: "ann", operation: "put", state: "ok", result: "v" }],
    configurations: [{ voters: [1, 2, 3], stopSlot: 3 }, { id: 2, firstSlot: 4, stopSlot: null }],
  });
  expect(sim.state({ latest: 1 })).toMatchObject({ log: [{ slot: 3 }], configurations: [{ id: 2 }] });
  sim.seek(1);
  expect(sim.state()).toMatchObject({ step: 1, log: [] });
  expect(sim.state().envelopes).toContainEqual(expect.objectContaining({ kind: "prepare", from: 1, to: 2 }));
  expect(sim.state().digest).not.toBe(sim.digest());
});

test("what is applied, also in the past, replays to the same digest", async () => {
  const sim = await simulate(STORY);
  for (const [step, statements] of [["last", "crash 2"], [20, "crash 3"], ["last", "restart 3 # again\nrun 1s\nexpect log 1 x"], [0, "seed 7\nchaos 1s"]]) {
    const before = sim.digest();
    sim.seek(step);
    sim.apply(statements);
    expect(sim.digest()).not.toBe(before);
    expect(JSON.parse(cli(sim.scenario(), "run", "--json"))).toMatchObject({ passed: true, events: sim.step, digest: sim.digest() });
  }
});

test("bad input throws with its place, and changes nothing", async () => {
  const sim = await simulate(ELECTED);
  sim.seek(3);
  const before = [sim.scenario(), sim.state()];
  const cases = [
    ["crsh 2", { line: 1, column: 1, help: expect.stringContaining("crash") }],
    ["crash 9", { line: 1, kind: "unusable" }],
    ["crash 2\n  campaign 2", { line: 2, column: 3, message: expect.stringContaining("down") }],
    ["expect log 1 x", { line: 1, kind: "failed" }],
  ];
  for (const [statements, fields] of cases) {
    const error = await thrownBy(() => sim.apply(statements));
    expect(error).toBeInstanceOf(ScenarioError);
    expect(error).toMatchObject(fields);
  }
  for (const step of [-1, 0.5, 1e9]) expect(() => sim.seek(step)).toThrow(RangeError);
  for (const misuse of [() => sim.apply(2), () => sim.seek("3"), () => sim.svg({ theme: "dark" }), () => sim.svg("slots", { widht: 500 })]) expect(misuse).toThrow(TypeError);
  expect(() => sim.svg("slot")).toThrow(/cluster, slots and sequence/);
  expect([sim.scenario(), sim.state()]).toEqual(before);

  expect(await thrownBy(() => simulate(Buffer.from("\nsay caf\xe9", "latin1")))).toMatchObject({ line: 2, message: expect.stringContaining("UTF-8") });
  const failed = await thrownBy(() => simulate(`${ELECTED}expect node 2 leader`));
  expect([failed.line, failed.simulation.state().nodes[0].standing]).toEqual([3, "leader"]);
});

test("acting after a violation needs the violation to be expected", async () => {
  const sim = await simulate(readFileSync("scenarios/checks/agreement.scenario", "utf8").replace(/^expect violation agreement$/m, "run 1s\n$&"));
  sim.seek(sim.state().violations[0].step);
  expect(() => sim.apply("run 1ms")).toThrow(/earlier in the run.*expect violation/);
  sim.apply("run 1ms\nexpect violation agreement");
  expect(JSON.parse(cli(sim.scenario(), "run", "--json"))).toMatchObject({ passed: true, digest: sim.digest() });
});

test("a seed takes the place of the scenario's, as on the command line", async () => {
  for (const seed of [5, 2n ** 64n - 1n]) {
    const sim = await simulate("seed 2\nchaos 2s", { seed });
    expect(sim.digest()).toBe(JSON.parse(cli("seed 2\nchaos 2s", "run", "--json", "--seed", String(seed))).digest);
    expect(sim.scenario()).toBe(`format 2\nseed ${seed}\nchaos 2s`);
  }
});

test("every call refuses an option that it would ignore", async () => {
  for (const options of [5, null, [], { sead: 5 }, { seed: "5" }, { seed: -1 }, { seed: 0.5 }, { seed: 2 ** 53 }, { seed: 2n ** 64n }, { signal: true }, { onProgress: 1 }]) {
    expect(await thrownBy(() => simulate(ELECTED, options))).toBeInstanceOf(TypeError);
  }
  const sim = await simulate(ELECTED, { seed: undefined });
  const misuses = [
    [() => sim.state({ last: 1 }), "`state` has no option `last`: it has latest"],
    [() => sim.state({ latest: "1" }), "`latest` is a whole number"],
    [() => sim.state(1), "are an object"],
    [() => sim.svg("slots", "dark"), "are an object"],
    [() => sim.svg("slots", { caption: "no" }), "true or false"],
    [() => sim.frames("slots", { width: "700" }), "pixels"],
    [() => sim.mermaid({ theme: "dark" }), "no option `theme`"],
    [() => sim.apply("crash 1", { at: 3 }), "takes no options"],
    [() => sim.seek(1, {}), "takes no options"],
    [() => sim.digest({ step: 1 }), "takes no options"],
    [() => sim.scenario({ seed: 1 }), "takes no options"],
  ];
  for (const [misuse, message] of misuses) expect(await thrownBy(misuse)).toMatchObject({ name: "TypeError", message: expect.stringContaining(message) });
});

test("simulate throws wherever the command line fails", async () => {
  for (const text of ["", "# soon", "block to 9", "nodes 5", readFileSync("scenarios/checks/agreement.scenario", "utf8").replace(/^expect violation.*$/gm, "")]) {
    expect(spawnSync(STOPSIGN, ["run", "-"], { input: text }).status).toBeGreaterThan(0);
    expect(await thrownBy(() => simulate(text))).toBeInstanceOf(ScenarioError);
  }
});

test("7,000 simulations that are never freed take little memory, and all stay usable", async () => {
  const { memory } = await (await (await import("../dist/builds.js")).fullBuild()).default();
  const first = await simulate(STORY);
  first.apply("crash 2");
  first.seek(20);
  const [before, all] = [[first.state(), first.digest(), first.scenario()], []];
  const bytes = memory.buffer.byteLength;
  for (let seed = 0; seed < 7000; seed++) all.push(await simulate("campaign 1", { seed }));
  expect(memory.buffer.byteLength - bytes).toBeLessThan(100e6);
  expect([first.state(), first.digest(), first.scenario()]).toEqual(before);
  expect(all[17].scenario()).toContain("seed 17\n");
  all[18].free();
  expect(() => all[18].state()).toThrow("freed");
});

test("a long run reports progress and can be cancelled", async () => {
  const cancel = new AbortController();
  const onProgress = (share) => cancel.abort(share);
  const share = await thrownBy(() => simulate("nodes 1 2 3 4 5\nchaos 6000s", { signal: cancel.signal, onProgress }));
  expect(share).toBeGreaterThan(0);
  expect(share).toBeLessThan(1);
});

test("pictures equal those of the command line", async () => {
  const sim = await simulate(STORY);
  expect(sim.svg()).toBe(cli(STORY, "render"));
  sim.seek(12);
  for (const view of ["cluster", "slots", "sequence"]) {
    expect(sim.svg(view, { theme: "dark", width: 700 })).toBe(cli(STORY, "render", "--view", view, "--step", "12", "--theme", "dark", "--width", "700"));
  }
  expect(sim.mermaid()).toBe(cli(STORY, "render", "--format", "mermaid", "--step", "12"));
  expect(sim.svg("slots", { step: 3, fit: "4:3", select: "slot-1" })).toBe(cli(STORY, "render", "--view", "slots", "--step", "3", "--fit", "4:3", "--select", "slot-1"));
  const moving = sim.animation(["cluster", "sequence"], { from: 2, to: "last", speed: 1.5, loop: false, hide: ["commit", "promise"], layout: "side-by-side", by: "step" });
  expect(moving).toBe(cli(STORY, "render", "--animate", "--view=cluster,sequence", "--from=2", "--speed=1.5", "--loop=false", "--hide=commit,promise", "--layout=side-by-side", "--by=step"));
  expect(() => sim.animation([], { speed: 99 })).toThrow("from 0.25 to 16");
  expect(() => sim.animation([], { hide: "comit" })).toThrow("no `comit` envelopes");
});

test("a challenge that was applied is still judged afterwards", async () => {
  const sim = await simulate("campaign 1");
  sim.apply("challenge Take n3 down.\ngoal node 3 down\ncrash 3");
  expect(() => sim.apply("restart 3")).toThrow(/goal/);
});
