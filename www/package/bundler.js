// The entry point that package.json gives to bundlers.
import "./carried.js";

export * from "./main.js";
