// Runs one search, or shrinks one run, off the page's thread. The page cancels it by ending the worker.
import init, { search } from "./stopsign-full.js";

self.onmessage = async (/** @type {MessageEvent<unknown>} */ { data }) => {
  try {
    await init();
    search(data, (/** @type {unknown} */ report) => self.postMessage(report));
  } catch (cause) {
    // The page hears of no error that is thrown after an await.
    self.postMessage({ Failed: String(cause) });
  }
};
