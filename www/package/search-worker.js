// Runs one search off the page's thread. The page cancels it by ending the worker.
import init, { search } from "./stopsign-full.js";

self.onmessage = async (/** @type {MessageEvent<unknown>} */ { data }) => {
  await init();
  search(data, (/** @type {unknown} */ report) => self.postMessage(report));
};
