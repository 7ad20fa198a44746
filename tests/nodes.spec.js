// The helpers, examples and adapters under nodes/. These need no browser.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { STOPSIGN } from "./app.js";

const ADAPTERS = resolve(dirname(STOPSIGN), "../nodes/debug");
const EXAMPLES = ["python3 nodes/python/paxos.py", "node nodes/javascript/paxos.js", "node nodes/javascript/raft.js"];
const stopsign = (args, input) => spawnSync(STOPSIGN, args, { input, encoding: "utf8" });

// The same node in each language, with the failing call on line 9.
const PROBES = {
  python: [
    "python3",
    "probe.py",
    `from stopsign_node import Node, serve
class Probe(Node):
    ordered_links = True
    def start(self):
        if not self.peers: return self.refuse("alone")
        self.seen = self.disk["seen"]
    def propose(self, value):
        print("é", value); self.seen.append(value); self.save("seen", self.seen); self.save("old", None); self.decide(1, value)
    def campaign(self): self.nothing()
    def on_say_hello(self, sender, slot): self.broadcast("hello", slot=slot + sender)
    def show(self): return {"seen": self.seen}
serve(Probe)`,
  ],
  javascript: [
    "node",
    "probe.mjs",
    `import { Node, serve } from "./stopsign-node.js";
class Probe extends Node {
  orderedLinks = true;
  start() {
    if (!this.peers.length) return this.refuse("alone");
    this.seen = this.disk.seen; }
  propose(value) {
    console.log("é", value); this.seen.push(value); this.save("seen", this.seen); this.save("old", null); this.decide(1, value); }
  campaign() { this.nothing(); }
  onSayHello(from, { slot }) { this.broadcast("hello", { slot: slot + from }); }
  show() { return { seen: this.seen }; } }
serve(Probe, import.meta);`,
  ],
};

for (const [language, [program, file, code]] of Object.entries(PROBES)) {
  test(`the ${language} helper speaks the wire`, () => {
    const cwd = test.info().outputPath("a folder");
    cpSync(`nodes/${language}`, cwd, { recursive: true });
    writeFileSync(`${cwd}/${file}`, code);
    const start = { type: "start", node: 1, members: [1, 2], seed: 2 ** 32 - 1, disk: { seen: [] } };
    const hello = (to) => ({ to, body: { type: "hello", slot: 5 } });
    const exchanges = [
      [start, { links: "ordered", show: { seen: [] } }],
      [{ ...start, instance: 2, members: [1] }, expect.objectContaining({ refused: "alone" })],
      // More than one read takes at once.
      ...Array(5000).fill([{ type: "tick", unknown: "é" }, {}]),
      [{ type: "sing", instance: 9 }, {}],
      [{ type: "propose", value: "ü" }, { save: { seen: ["ü"], old: null }, decided: [{ slot: 1, value: "ü" }], show: { seen: ["ü"] } }],
      [{ type: "message", from: 2, body: { type: "say_hello", slot: 3 } }, { send: [hello(1), hello(2)] }],
      [{ type: "campaign" }, { error: expect.stringMatching(`^${file}:9: \\w+Error: .*nothing`) }],
      [{ type: "stop" }, {}],
      [start, expect.anything()],
      [{ type: "message", from: 2, body: { type: "odd" } }, { error: expect.stringMatching(/^\w+Error: .*on_?odd/i) }],
    ];
    const input = exchanges.map(([request]) => `${JSON.stringify({ instance: 1, ...request })}\n`).join("");
    const { status, stdout, stderr } = spawnSync(program, [file], { cwd, input, encoding: "utf8" });
    expect(stdout.trimEnd().split("\n").map((line) => JSON.parse(line))).toEqual(exchanges.map(([, answer]) => answer));
    expect(stderr).toContain("é ü\n");
    expect(status).toBe(0);
  });
}

const HANDOVER = `nodes 1 2 3
run 2s
call a at 2 put k v
run 1s
crash 1
run 3s
restart 1
run 3s
campaign 2
run 1s
reconfigure 2 to 2 3 4
run 5s
call b at 4 get k
run 3s
expect node 2 3 4 configuration 2
expect answered
expect progress`;

for (const node of [...EXAMPLES, `${ADAPTERS}/raft-rs-node`, `${ADAPTERS}/omnipaxos-node`]) {
  test(`${node.split("/").at(-1)} lives through a restart and a handover`, () => {
    expect(stopsign(["run", "-", "--node", node], HANDOVER)).toMatchObject({ status: 0 });
  });
}

for (const node of [...EXAMPLES, `${ADAPTERS}/raft-rs-node`]) {
  test(`a short search finds nothing in ${node.split("/").at(-1)}`, () => {
    expect(stopsign(["search", "--time", "3s", "--node", node])).toMatchObject({ status: 0 });
  });
}

for (const node of ["python3 nodes/python/skeleton.py", "node nodes/javascript/skeleton.js"]) {
  test(`the search finds fault with ${node.split("/").at(-1)}`, () => {
    expect(stopsign(["search", "--node", node])).toMatchObject({ status: 1 });
  });
}

test("omnipaxos still leaves a restarted node behind", () => {
  expect(stopsign(["run", "nodes/rust/omnipaxos/left-behind.scenario", "--node", `${ADAPTERS}/omnipaxos-node`])).toMatchObject({ status: 0 });
});

test("the lesson's recording is what raft.js answers today", () => {
  const [lesson, fresh] = ["www/lessons/2-stop-signs/10-over-raft.scenario", test.info().outputPath("fresh.scenario")];
  const command = ["run", lesson, "--node", "node nodes/javascript/raft.js", "--record"];
  expect(stopsign([...command, fresh])).toMatchObject({ status: 0 });
  expect(readFileSync(fresh, "utf8"), "replace the lesson with what --record writes").toBe(readFileSync(lesson, "utf8"));
});

test("the manual's commands lead to a first bug", () => {
  test.slow();
  const cwd = test.info().outputPath("repository");
  cpSync("nodes/python", `${cwd}/nodes/python`, { recursive: true });
  const blocks = [...readFileSync("docs/your-node.md", "utf8").matchAll(/^```sh\n(.*?)^```/gms)];
  const lines = blocks.flatMap(([, block]) => block.trim().split("\n")).filter((line) => !line.startsWith("cargo install"));
  const script = lines.map((line) => `${line}\n[ $? = ${line.match(/exit status (\d)/)?.[1] ?? 0} ] || exit 9`).join("\n");
  const env = { ...process.env, PATH: `${resolve(dirname(STOPSIGN))}:${process.env.PATH}` };
  const { status, stderr } = spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  expect(readFileSync(`${cwd}/my-node/bug.scenario`, "utf8")).toMatch(/\ncrash .*\nexpect violation one-log\n$/s);
});
