// The style sheets must work in the oldest browsers of package.json.

/** A browser that lacks one of these loses only polish, or has it under a prefix. */
const OPTIONAL = [
  ...["box-orient", "line-clamp", "resize", "scrollbar-color", "scrollbar-gutter", "scrollbar-width", "user-select"].map((name) => `properties.${name}`),
  ...["-moz-progress-bar", "-webkit-progress-bar", "-webkit-progress-value"].map((name) => `selectors.${name}`),
];

export default {
  plugins: ["stylelint-browser-compat"],
  rules: {
    "plugin/browser-compat": [true, { allow: { features: OPTIONAL, partialImplementation: true, prefix: false } }],
    // The plugin sees neither nesting nor functions.
    "max-nesting-depth": [0, { ignoreAtRules: ["media", "container"] }],
    "function-disallowed-list": ["light-dark", "round", "anchor", "contrast-color"],
  },
};
