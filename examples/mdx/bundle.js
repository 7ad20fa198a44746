import mdx from "@mdx-js/esbuild";
import { build } from "esbuild";

await build({ entryPoints: ["main.jsx"], outdir: "site", bundle: true, minify: true, jsx: "automatic", plugins: [mdx()] });
