/** @typedef {{ message: string, help: string, line: number, column: number, kind: "unusable" | "failed" }} Problem */

export class ScenarioError extends Error {
  name = "ScenarioError";

  /**
   * @param {Problem} problem
   * @param {import("./stopsign.d.ts").Simulation} [simulation]
   */
  constructor({ message, help, line, column, kind }, simulation) {
    super(`line ${line}, column ${column}: ${message}; ${help}`);
    this.line = line;
    this.column = column;
    this.kind = kind;
    this.help = help;
    this.simulation = simulation;
  }
}
