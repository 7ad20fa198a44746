// A hook of Trunk's: bundles the editor into the site, with the licences of what is in it.
import { build } from "vite";

await build({
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: process.env.TRUNK_STAGING_DIR,
    emptyOutDir: false,
    chunkSizeWarningLimit: 600,
    license: { fileName: "code-editor-licences.md" },
    rolldownOptions: {
      input: "www/editor/code-editor.js",
      preserveEntrySignatures: "strict",
      output: { entryFileNames: "[name].js" },
    },
  },
});
