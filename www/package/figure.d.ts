// A run as the player shows it. crate-player writes it: beforehand into a file, or step by step in the wasm.
import type { Tree } from "./tree.js";

/** By the names of the attributes. */
export type Settings = Record<string, string | undefined>;

export interface Trouble {
  message: string;
  help?: string;
  line?: number;
  column?: number;
}

/** All but the frames. `Outline` in crate-player says what each field is. */
export interface Outline {
  format: number;
  title: string;
  link: string;
  settings: Settings;
  css: string;
  classes: string;
  style: string;
  views: string[];
  steps: number;
  stops: number[];
  millis: number[];
  ends: number[];
  start: number;
  asksFrom: number | null;
  isLesson: boolean;
  isBySentence: boolean;
  violations: { check: string; step: number; message: string }[];
  faults: Trouble[];
  failure: Trouble | null;
}

export interface Words {
  time: number;
  sentence: string;
  beat: number | null;
  /** The small line, the large line, the node's log, the verdicts, and the mark of an older format. */
  parts: Tree[];
}

/** With how many pixels of it are out of sight, and how many of those come before it. */
export type Picture = [Tree, number, number];

/** Where the reader is, and how they look at it. */
export interface Place {
  /** The last stop that is not after `step`. */
  stop: number;
  step: number;
  /** Empty once the reader has picked nothing. */
  picked?: string;
  /** For each view, how far the reader has scrolled it at this step. */
  scrolled: (number | undefined)[];
}

export interface Figure extends Outline {
  /** A baked figure has only its stops, and nothing picked or scrolled. */
  isBaked: boolean;
  words(place: Place): Words;
  /** `sizes` has a width and a height for each view. With `moves`, envelopes come from where they last were. */
  pictures(place: Place, sizes: number[][], moves: boolean): Picture[];
}

/** A file of `stopsign render`. `Baked` and `Packed` in crate-player say what each field is. */
export interface Baked extends Outline {
  words: Omit<Words, "parts">[];
  layouts: { width: number; first: number; scrolls: [number, number][] }[];
  trees: Packed;
}

export interface Packed {
  nodes: number[];
  texts: string[];
  kinds: { head: string; class: string | null; columns: string[] }[];
}

export type Source = { bytes: Uint8Array; isLesson: boolean } | { link: string; baked?: Figure; settings?: Settings };

/** What the reader has pressed, as `Press` in crate-web reads it: `next`, `seek 12`. */
export type Press = string;
