// Not every bundler brings along a file that a script names by its address, but all follow an import.
// So for them the wasm and the lessons are modules, each loaded when it is first wanted.
import { carried, unzipped } from "./download.js";

carried.wasm = async (name) => {
  const { default: base64 } = await (name === "full" ? import("./carried-full.js") : import("./carried-lean.js"));
  return unzipped(base64).arrayBuffer();
};

carried.lesson = async (slug) => {
  const text = (await import("./carried-lessons.js")).default.get(slug);
  return text === undefined ? undefined : new TextEncoder().encode(text);
};
