import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

export default [
  { ignores: ["dist", "target", ".tools", "test-results", "examples", "www/bundled"] },
  js.configs.recommended,
  // What is shipped must run in the oldest browsers of package.json.
  { ...compat.configs["flat/recommended"], files: ["www/**/*.js", "nodes/**/*.js"], settings: { lintAllEsApis: true } },
  { files: ["www/**/*.js", "nodes/**/*.js"], languageOptions: { ecmaVersion: 2022, globals: { ...globals.browser, process: "readonly" } } },
  // Tests and benchmarks run in Node, and hand functions to the page.
  { files: ["tests/**/*.js", "bench/*.js", "*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
