// Bundles the editor, with the licences of what is in it.
import { build } from "vite";

await build({
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: "www/bundled",
    chunkSizeWarningLimit: 600,
    license: { fileName: "code-editor-licences.md" },
    rolldownOptions: {
      input: "www/editor/code-editor.js",
      preserveEntrySignatures: "strict",
      output: { entryFileNames: "[name].js" },
    },
  },
});
