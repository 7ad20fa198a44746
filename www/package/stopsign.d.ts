/**
 * Runs a scenario to its end, with every check on.
 * @throws {ScenarioError} if the text cannot be run, or one of its expectations fails.
 * @throws {TypeError} for an option that is unknown or of the wrong type, as every call here does.
 */
export function simulate(scenario: string | Uint8Array, options?: SimulateOptions): Promise<Simulation>;

/** The figures of several runs together, as `stopsign run --stats --seeds` pools them. A generator need hold only one run at a time. */
export function pooledStats(simulations: Iterable<Simulation | Promise<Simulation>> | AsyncIterable<Simulation>): Promise<Stats>;

export interface SimulateOptions {
  /** In place of the scenario's own, also in `scenario()`. */
  seed?: number | bigint;
  /** Runs in place of the core, on this thread and in no sandbox. `scenario()` then ends with the recording of its answers. */
  node?: import("./stopsign-node.js").NodeClass;
  /** Cancels a long run. */
  signal?: AbortSignal;
  /** Called between the slices of a long run, with a share from 0 to 1. */
  onProgress?(share: number): void;
}

/** A recorded run, and a place in it. */
export interface Simulation {
  /** How many steps the run has. */
  readonly steps: number;
  /** The step that `state`, `apply` and the pictures refer to. At first, the last. */
  readonly step: number;
  /** @throws {RangeError} if the run has no such step. */
  seek(step: number | "last"): void;
  /**
   * Runs statements from the current step, in place of whatever followed it, and goes to their end.
   * In a lesson, the beat that this takes over keeps only its sentence.
   * @throws {ScenarioError} with a place in `statements`. Nothing has changed then.
   */
  apply(statements: string): void;
  /** With `latest`, only so many of the log, the calls and the configurations, which grow with the run. */
  state(options?: { latest?: number }): State;
  /** What the whole run cost, as `stopsign run --stats --json` gives it. It replays the run. */
  stats(): Stats;
  /** The events of the whole run as it is now, from step 1. They are made as they are read. */
  events(): IterableIterator<RunEvent>;
  /** The same as the lines of `stopsign run --events`, each with its line break. */
  eventLines(): IterableIterator<string>;
  /** Of the whole run, as `stopsign run --json` gives it for `scenario()`. */
  digest(): string;
  /** Text that replays to the whole run, with a `format` line. */
  scenario(): string;
  /** A self-contained picture, as `stopsign render` draws it. By default the cluster and the slots. */
  svg(views?: View | View[], options?: StillOptions): string;
  /** The whole run as one SVG that plays as a plain `<img>`, as `stopsign render --animate` draws it. */
  animation(views?: View | View[], options?: AnimationOptions): string;
  /** The whole run as pictures: one for each sentence of a lesson, or else for each step that is not quiet. */
  frames(views?: View | View[], options?: PictureOptions): string[];
  /** The sequence view as Mermaid text. */
  mermaid(options?: Pick<PictureOptions, "heartbeats" | "hide" | "from" | "to">): string;
  /** Releases the memory at once. Nothing needs it: memory is bounded without. */
  free(): void;
}

export type View = "cluster" | "slots" | "sequence";

/** A step, or one of the scenario's own sentences, counted from 1. */
export type Place = number | "last" | `sentence-${number}`;

export interface PictureOptions {
  /** With `auto`, the default, an animation follows its reader and a still is light. */
  theme?: "light" | "dark" | "auto";
  /** In pixels. */
  width?: number;
  /** A box to fill: a ratio such as `16:9`, or pixels such as `1280x720`. */
  fit?: `${number}:${number}` | `${number}x${number}`;
  layout?: "stacked" | "side-by-side";
  /** Whether the step's sentence stands above the picture. It does by default. */
  caption?: boolean;
  /** What to highlight, such as `node-2` or `slot-3`. */
  select?: string;
  heartbeats?: boolean;
  /** Kinds of envelope to leave out, such as `commit`. */
  hide?: string | string[];
  /** By default, after the set-up that comes before the first `say`. */
  from?: Place;
  /** By default the end, or where a challenge is set. */
  to?: Place;
  /** What gets a caption, a frame or a pause. */
  by?: "sentence" | "step";
}

export interface StillOptions extends PictureOptions {
  /** What a still shows, by default the simulation's `step`. An animation rests there under reduced motion. */
  step?: Place;
}

export interface AnimationOptions extends StillOptions {
  /** It does by default. */
  loop?: boolean;
  /** From 0.25 to 16 times the usual. */
  speed?: number;
}

export class ScenarioError extends Error {
  private constructor();
  /** From 1. */
  line: number;
  /** From 1, in characters. */
  column: number;
  /** `failed` for an expectation or a check, `unusable` for text that cannot be read or done. */
  kind: "unusable" | "failed";
  /** The likely mend. */
  help: string;
  /** Where `simulate` failed, the run up to there. */
  simulation: Simulation | undefined;
}

/** The world just after one step. It is plain data, fit for JSON. */
export interface State {
  step: number;
  /** Virtual milliseconds. */
  time: number;
  /** Of the steps up to this one. */
  digest: string;
  /** What happened in this step. */
  sentence: string;
  /** The scenario's latest `say`. */
  narration: string | null;
  /** What this step was refused with, such as `Configuration_Mismatch`. */
  refusal: string | null;
  nodes: NodeState[];
  /** In flight. */
  envelopes: Envelope[];
  /** Those that have started, oldest first. */
  configurations: Configuration[];
  /** What was applied in each slot. */
  log: LogEntry[];
  calls: Call[];
  violations: Violation[];
  /** The checks that could not be decided, and so are not known to hold. */
  inconclusive: string[];
  /** The rules that are switched off. */
  disabled: string[];
}

export interface NodeState {
  id: number;
  /** What the scenario's `name` line calls it, as the sentences and pictures do. */
  name: string | null;
  standing: "leader" | "voter" | "learner" | "proposer" | "joining" | "removed" | "down";
  paused: boolean;
  /** `null` while joining or down. */
  configuration: number | null;
  /** As `round.node`. */
  promised: string | null;
  /** The node that it takes for the leader. */
  leader: number | null;
  /** The last slot that it has applied. */
  applied: number;
  seal: "open" | "pending" | "decided";
  /** Its copy of the key-value store. */
  store: { key: string; value: string }[];
}

export type EnvelopeKind =
  | "prepare" | "promise" | "promise_range" | "accept" | "accepted" | "commit" | "learn" | "nack"
  | "heartbeat" | "status" | "checkpoint" | "forward" | "reply"
  | "pre_vote" | "pre_vote_reply" | "heartbeat_ack" | "commit_ack" | "relay_call";

export interface Envelope {
  id: number;
  from: number;
  to: number;
  kind: EnvelopeKind;
  slot: number | null;
  /** The sender's; 0 from a joining machine. */
  configuration: number;
  label: string;
  /** `null` while it is held. */
  arrivesAt: number | null;
}

export interface Configuration {
  id: number;
  voters: number[];
  learners: number[];
  proposers: number[];
  mode: "leader" | "rotating";
  metadata: string;
  firstSlot: number;
  /** The slot of the stop sign that sealed it. */
  stopSlot: number | null;
}

export interface LogEntry {
  slot: number;
  configuration: number;
  kind: "noop" | "command" | "call" | "stop";
  /** A command's value, or else a description. */
  value: string;
}

export interface Call {
  client: string;
  /** Counts this client's calls from 1. */
  number: number;
  operation: "put" | "get" | "add";
  key: string;
  gateway: number;
  state: "pending" | "ok" | "unknown" | "unavailable";
  result: string | null;
  /** Virtual milliseconds. */
  openedAt: number;
  /** How long it took to end, with a result or without. `null` while it is pending. */
  took: number | null;
}

export interface Violation {
  check: string;
  step: number;
  message: string;
}

/** What one run cost, or several together. Times are virtual milliseconds. The manual of the command line defines each figure. */
export interface Stats {
  runs: number;
  /** How long they ran in all. */
  time: number;
  calls: { total: number; answered: number; unknown: number; unavailable: number; pending: number };
  /** Of all calls. One with no answer is slower than every answer, so a figure is `null` if too few were answered. */
  wait: { median: number | null; p99: number | null };
  /** Of the answered calls alone; `null` if there are none. */
  answeredWait: { median: number | null; p99: number | null; longest: number | null };
  /** `null` if no write was tried. */
  longestWithoutWrite: Gap | null;
  /** The gap that the run ended in, or of several runs the longest such. */
  withoutWriteAtEnd: Gap | null;
  handovers: Handover[];
  /** Those that were won. */
  elections: number;
  /** How many were sent, whatever became of them. */
  envelopes: Record<EnvelopeKind, number>;
}

/** A time in which clients wanted a write and got none. */
export interface Gap {
  /** Of its run. From 2^53 on, it is rounded. */
  seed: number;
  start: number;
  duration: number;
  firstStep: number;
  lastStep: number;
  /** The run ended first, so the duration is only the least that it would have been. */
  unfinished: boolean;
}

export interface Handover {
  seed: number;
  /** The one that was sealed. */
  configuration: number;
  /** The step in which a machine first applied the stop sign. */
  sealedIn: number;
  /** The longest gap from then to the first answer to a write above the stop sign. `null` if no write was tried that could tell. */
  pause: Gap | null;
}

/** One step of a run. A later version may add types and fields to it and its parts. */
export interface RunEvent {
  type: "event";
  step: number;
  time: number;
  /** `null` for the clock and the network. */
  machine: number | null;
  cause: Cause;
  /** The rule of the core that dealt with the cause, such as `voted` or `reached_quorum`, or else `idle`. */
  reaction: string;
  /** Such as `Configuration_Mismatch`. */
  refusal: string | null;
  /** What followed, in order. */
  facts: Fact[];
}

export type Cause =
  | { type: "start" }
  | { type: "clock" }
  | { type: "tick" }
  | { type: "stuck_leader" }
  | { type: "succession" }
  | { type: "status_timer" }
  | { type: "arrived"; envelope: SentEnvelope }
  | { type: "queued"; envelope: SentEnvelope }
  | { type: "lost"; envelope: SentEnvelope; reason: "cut" | "receiver_down" | "chance" | "overflow" }
  | { type: "intervened"; intervention: Intervention }
  | { type: "cut"; cut: Cut }
  | { type: "unblocked"; cut: Cut }
  | { type: "set"; condition: Condition }
  | { type: "healed" }
  | { type: "campaign" }
  | { type: "propose"; entry: Entry }
  | { type: "reconfigure"; voters: number[]; learners: number[]; configuration: number | null; mode: Configuration["mode"] | null; quorums: Quorums | null; metadata: string }
  | { type: "handover"; from: number | null }
  | { type: "call"; call: CallId; moment: "opened" | "resumed" | "route_found" | "retry" | "silence" | "grace_ended" | "deadline" | "relay" }
  | { type: "crash" }
  | { type: "arm_crash"; point: CrashPoint; inHandover: boolean }
  | { type: "restart" }
  | { type: "pause" }
  | { type: "resume" }
  | { type: "synced" }
  | { type: "wipe" }
  | { type: "trim" };

export type Fact =
  | { type: "wrote"; configuration: number; record: JournalRecord }
  | { type: "buffered"; record: JournalRecord }
  | { type: "lost_write"; record: JournalRecord }
  | { type: "syncing"; record: JournalRecord }
  | { type: "withheld"; to: number; message: Message }
  | { type: "awaits_sync"; until: number }
  | { type: "sent"; envelope: SentEnvelope }
  | { type: "looped"; message: Message }
  | { type: "touched"; envelope: SentEnvelope }
  | { type: "unparked"; envelope: SentEnvelope }
  | { type: "proposed"; slot: number; entry: Entry }
  | { type: "elected"; ballot: Ballot }
  | { type: "stepped_down"; reason: "no_quorum" | "nothing_chosen" }
  | { type: "seal_changed"; seal: NodeState["seal"] }
  | { type: "applied"; configuration: number; slot: number; entry: Entry; effect: Effect }
  | { type: "checkpointed"; slot: number }
  | { type: "loaded"; configuration: number; applied: number; source: Source }
  | { type: "crashed"; point: CrashPoint | null }
  | { type: "appeared"; machine: number }
  | { type: "offered"; call: CallId; route: Route }
  | { type: "passed_on"; call: CallId; route: Route }
  | { type: "call_refused"; call: CallId; refusal: string }
  | { type: "grace_started"; call: CallId; route: Route }
  | { type: "grace_cancelled"; call: CallId }
  | { type: "route_retired"; call: CallId; route: Route }
  | { type: "turned_away"; call: CallId }
  | { type: "call_ended"; call: CallId; outcome: Outcome; took: number }
  | { type: "chosen"; configuration: number; slot: number; ballot: Ballot; entry: Entry }
  /** Only over a node of your own, as are the next four. `request` and `answer` are JSON. */
  | { type: "answered"; request: string; answer: string; log: string }
  | { type: "saved" }
  | { type: "lost_save" }
  | { type: "decided"; configuration: number; slot: number; entry: Entry }
  | { type: "flooded" }
  | { type: "violated"; check: string };

export interface SentEnvelope { id: number; from: number; to: number; configuration: number; sentIn: number; sentAt: number; message: Message }

export type Message =
  | { type: "prepare"; ballot: Ballot; first: number; last: number; scope: "global" | "bounded" }
  | { type: "promise"; ballot: Ballot; slot: number; vote: Ballot | null; state: "empty" | "voted" | "chosen"; entry: Entry }
  | { type: "promise_range"; ballot: Ballot; first: number; last: number; reported: number; more: boolean; decidedThrough: number; trimId: number; trimSlot: number }
  | { type: "accept"; ballot: Ballot; slot: number; entry: Entry }
  | { type: "accepted"; ballot: Ballot; slot: number; decidedThrough: number }
  | { type: "commit"; slot: number; entry: Entry }
  | { type: "learn"; first: number; count: number }
  | { type: "nack"; rejected: Ballot; promised: Ballot; slot: number; decidedThrough: number }
  | { type: "heartbeat"; ballot: Ballot; decidedThrough: number }
  | { type: "status"; applied: number; wantsReply: boolean; knowsBallot: boolean }
  | { type: "checkpoint"; configuration: number; applied: number }
  | { type: "forward"; call: CallId }
  | { type: "reply"; call: CallId; result: string | null; refusal: string | null }
  | { type: "pre_vote"; askedAt: number }
  | { type: "pre_vote_reply"; askedAt: number; standsBy: number | null; promised: Ballot | null }
  | { type: "heartbeat_ack"; ballot: Ballot; decidedThrough: number }
  | { type: "commit_ack"; decidedThrough: number }
  | { type: "relay_call"; call: CallId }
  /** Between nodes of your own. `body` is JSON. */
  | { type: "own"; kind: string; slot: number | null; body: string };

export type JournalRecord =
  | { type: "promise"; ballot: Ballot }
  | { type: "promise_at"; ballot: Ballot; slot: number }
  | { type: "vote"; ballot: Ballot; slot: number; entry: Entry }
  | { type: "chosen"; slot: number; entry: Entry }
  | { type: "trim"; trimId: number; trimSlot: number };

export type Entry =
  | { type: "noop" }
  | { type: "command"; value: string }
  | { type: "call"; call: CallId }
  | { type: "stop"; configuration: number; voters: number[]; learners: number[] };

/** The client and the number tell one call from another. */
export interface CallId { client: string; number: number; key: string; operation: Operation }
/** An amount is text, since it has 64 bits. */
export type Operation = { type: "put"; value: string } | { type: "get" } | { type: "add"; amount: string };
export type Outcome = { type: "pending" } | { type: "ok"; result: string | null } | { type: "unknown" } | { type: "unavailable" };

export type Effect =
  | { type: "none" }
  | { type: "read"; result: string | null }
  | { type: "wrote"; key: string; before: string | null; after: string }
  | { type: "repeated"; result: string | null }
  | { type: "outdated" };

/** Where a machine's new state came from. */
export type Source = { type: "disk" } | { type: "handover" } | { type: "entered"; from: number; left: number } | { type: "caught_up"; from: number };

export type Intervention =
  | { type: "drop" }
  | { type: "duplicate" }
  | { type: "delay"; by: number }
  | { type: "hold"; name: string | null; untilHandover: boolean }
  | { type: "release" };

export type Cut = { type: "block"; pattern: Pattern } | { type: "partition"; groups: number[][] } | { type: "isolate"; machine: number };

/** An empty list of machines means all of them. */
export type Condition =
  | { type: "latency"; from: number[]; to: number[]; least: number; most: number }
  | { type: "loss"; from: number[]; to: number[]; percent: number }
  | { type: "disk"; machine: number; time: number }
  | { type: "timeout"; least: number; most: number }
  | { type: "clients"; at: number[]; every: number }
  | { type: "clients_off" };

/** A part that is `null` matches anything. */
export interface Pattern { name: string | null; kind: EnvelopeKind | null; from: number | null; to: number | null; slot: number | null; configuration: number | null }
export interface Route { configuration: number; to: number; ballot: Ballot | null }
export interface Quorums { read: number; write: number }
/** As `round.node`. */
export type Ballot = string;
export type CrashPoint = "before_sync" | "before_send";

/** The DOM's own where a project has its types, so that one for Node needs none. */
declare const Element: typeof globalThis extends { HTMLElement: infer Class } ? Class : new () => object;

/** `<stopsign-player>`. Importing this module defines it. */
export class StopsignPlayer extends Element {
  /** The step on show. Setting it sets the attribute, and reads back at once. */
  get step(): number;
  set step(step: number | "last");
  readonly steps: number;
}

declare global {
  // These two add nothing to the DOM's, and stand in where those are missing.
  interface AbortSignal {}
  interface CustomEvent<T> {}

  interface HTMLElementTagNameMap {
    "stopsign-player": StopsignPlayer;
  }

  interface GlobalEventHandlersEventMap {
    "stopsign-ready": CustomEvent<{ step: number; steps: number }>;
    "stopsign-step": CustomEvent<{ step: number; steps: number; time: number; sentence: string }>;
    "stopsign-violation": CustomEvent<Violation>;
    "stopsign-error": CustomEvent<{ message: string; line?: number; column?: number }>;
  }
}

// Only what is marked is exported.
export {};
