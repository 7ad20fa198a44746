/**
 * Runs a scenario to its end, with every check on.
 * @throws {ScenarioError} if the text cannot be run, or one of its expectations fails.
 * @throws {TypeError} for an option that is unknown or of the wrong type, as every call here does.
 */
export function simulate(scenario: string | Uint8Array, options?: SimulateOptions): Promise<Simulation>;

export interface SimulateOptions {
  /** In place of the scenario's own, also in `scenario()`. */
  seed?: number | bigint;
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
  /** Of the whole run, as `stopsign run --json` gives it for `scenario()`. */
  digest(): string;
  /** Text that replays to the whole run, with a `format` line. */
  scenario(): string;
  /** A self-contained picture, as `stopsign render` draws it. By default the cluster and the slots. */
  svg(views?: View | View[], options?: PictureOptions): string;
  /** The whole run as pictures: one for each sentence of a lesson, or else for each step that is not quiet. */
  frames(views?: View | View[], options?: PictureOptions): string[];
  /** The sequence view as Mermaid text. */
  mermaid(options?: Pick<PictureOptions, "heartbeats">): string;
  /** Releases the memory at once. Nothing needs it: memory is bounded without. */
  free(): void;
}

export type View = "cluster" | "slots" | "sequence";

export interface PictureOptions {
  theme?: "light" | "dark";
  /** In pixels. */
  width?: number;
  /** Whether the step's sentence stands above the picture. It does by default. */
  caption?: boolean;
  heartbeats?: boolean;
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
  standing: "leader" | "voter" | "learner" | "joining" | "removed" | "down";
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
  | "heartbeat" | "status" | "checkpoint" | "forward" | "reply";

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
}

export interface Violation {
  check: string;
  step: number;
  message: string;
}

/** `<stopsign-player>`. Importing this module defines it. */
export class StopsignPlayer extends HTMLElement {
  /** The step on show. Setting it sets the attribute, and reads back at once. */
  get step(): number;
  set step(step: number | "last");
  readonly steps: number;
}

declare global {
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
