// Not every bundler brings along a file that a script names by its address, but all follow an import.
// So for them the wasm and the lessons are modules, each loaded when it is first wanted.
import { carried } from "./download.js";

carried.wasm = async (name) => {
  const { default: base64 } = await (name === "full" ? import("./carried-full.js") : import("./carried-lean.js"));
  const text = atob(base64);
  const gzipped = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) gzipped[index] = text.charCodeAt(index);
  return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
};

carried.lesson = async (slug) => {
  const text = (await import("./carried-lessons.js")).default.get(slug);
  return text === undefined ? undefined : new TextEncoder().encode(text);
};
