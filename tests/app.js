// The page as a user meets it. Every test fails on a console error or a request to another origin.
import { test as base, expect } from "@playwright/test";

export { expect };

const IN_MENU = /^(Lessons|Open|New cluster|Break a rule|Your code|Share|Explore freely|Lesson view|Help and keys)$/;

/** After quick moves the shapes are behind a canvas, and the words are behind the pictures. */
export const caughtUp = (page) => page.waitForFunction(() => !document.querySelector(".drawing canvas, main[aria-busy]"));

export class App {
  constructor(page) {
    this.page = page;
    this.sentence = page.locator(".headline .sentence");
    this.notice = page.locator(".notice");
    this.clock = page.locator(".clock");
    this.details = page.getByRole("region", { name: "Details" });
    this.card = page.getByRole("region", { name: "Picked" });
    this.task = page.getByRole("region", { name: "Task" });
    this.inFlight = page.getByRole("region", { name: "In flight" });
    this.calls = page.getByRole("region", { name: "Calls" });
    this.editor = page.getByLabel("Scenario text");
    this.bubble = page.locator("svg.cluster .bubble");
  }

  /** With no address, it stops the opening story at its first step. */
  async open(address) {
    await this.page.goto(address ?? "./");
    await expect(this.page.locator("#stopsign .headline .sentence")).toBeVisible();
    if (address === undefined) await this.page.keyboard.press("Home");
    await this.drawn();
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  async press(...names) {
    for (const name of names) {
      if (IN_MENU.test(name) && (await this.button("Menu").isVisible())) await this.button("Menu").click();
      await this.button(name).click();
      await this.drawn();
    }
  }

  /** Opens a tab of the dock, in place of whatever is there. */
  async panel(name) {
    if (!(await this.button(name, this.details).isVisible())) await this.press("Details");
    await this.button(name, this.details).click();
    await this.drawn();
  }

  /** Yew can put off a render to a later task, and what comes next must meet the new page. */
  drawn() {
    return this.page.evaluate(() => new Promise((done) => setTimeout(() => setTimeout(() => setTimeout(done)))));
  }

  async atRest() {
    await this.drawn();
    await caughtUp(this.page);
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  node(id) {
    return this.page.locator(`svg.cluster [data-pick="node-${id}"]`);
  }

  cell(slot, id) {
    return this.page.locator(`svg.slots .cell[data-pick="slot-${slot}${id ? `-${id}` : ""}"]`).first();
  }

  envelope(text) {
    return this.inFlight.getByRole("listitem").filter({ hasText: text }).first();
  }

  async onEnvelope(text, action) {
    await this.panel("In flight");
    await this.envelope(text).getByRole("button").first().click();
    await this.button(action, this.inFlight).click();
  }

  async pickNode(id) {
    // The card of another may lie over it.
    if (await this.card.isVisible()) await this.press("Close the card");
    await this.node(id).locator(".id").click();
    await expect(this.card.getByRole("heading")).toHaveText(`n${id}`);
  }

  async onNode(id, action) {
    await this.pickNode(id);
    if (!(await this.button(action, this.card).isVisible())) await this.card.getByText("More actions").click();
    await this.button(action, this.card).click();
    await this.drawn();
  }

  /** Starts the cluster of the open form with no clients, and stops it at its first step. */
  async startIdleCluster() {
    await this.field("Clients").selectOption("none");
    await this.press("Start", "Pause");
    await this.seek(0);
  }

  async stepUntil(pattern, most = 60) {
    for (let presses = 0; presses < most && !pattern.test(await this.sentence.innerText()); presses++) {
      await this.press("Step");
    }
    await expect(this.sentence).toHaveText(pattern);
  }

  async seek(step) {
    await this.field("Timeline").fill(String(step));
    await this.atRest();
  }

  async pickFile(name, contents) {
    if (await this.button("Explore freely").isVisible()) await this.press("Explore freely");
    await this.press("Open");
    await this.field("A scenario or trace file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  }

  /** Opens scenario text, and goes to its end. */
  async load(text) {
    const title = `Test ${++App.loads}`;
    await this.pickFile("test.scenario", `title ${title}\n${text}`);
    await expect(this.page.locator("header .title")).toHaveText(title, { timeout: 60_000 });
    await this.seek(await this.field("Timeline").getAttribute("max"));
  }

  async text() {
    if (await this.button("Explore freely").isVisible()) await this.press("Explore freely");
    await this.press("Scenario");
    return this.editor.inputValue();
  }

  static loads = 0;
}

export const test = base.extend({
  app: async ({ context, page, baseURL }, use) => {
    const trouble = [];
    context.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    context.on("weberror", (error) => trouble.push(error.error().message));
    context.on("request", (request) => !request.url().startsWith("blob:") && new URL(request.url()).origin !== new URL(baseURL).origin && trouble.push(request.url()));
    const app = new App(page);
    await app.open();
    await use(app);
    expect(trouble).toEqual([]);
  },
});

export const ELECTED = "campaign 1\nsettle\n";
export const STOPSIGN = `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/stopsign`;
