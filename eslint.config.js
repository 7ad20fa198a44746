import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", ".tools", "test-results", "examples"] },
  js.configs.recommended,
  { files: ["www/**/*.js"], languageOptions: { globals: { ...globals.browser, process: "readonly" } } },
  // Tests and benchmarks run in Node, and hand functions to the page.
  { files: ["tests/**/*.js", "bench/*.js", "*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
