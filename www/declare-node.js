// A hook of Trunk's: writes the node helper's types into the site, for those who use TypeScript.
import { execFileSync } from "node:child_process";

const options = ["--ignoreConfig", "--allowJs", "--declaration", "--emitDeclarationOnly", "--noCheck", "--outDir", process.env.TRUNK_STAGING_DIR];
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options, "nodes/javascript/stopsign-node.js"], { stdio: "inherit" });
