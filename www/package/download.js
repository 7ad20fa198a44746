/** The parser refuses more than 4 MB after a `format` line, so there is no need to wait for the rest. */
const ENOUGH_BYTES = "format 1\r\n".length + (4 << 20) + 1;

/**
 * The bytes of a scenario file. Its errors are sentences for the reader of the page.
 * @param {string | URL} url
 * @param {AbortSignal} signal
 */
export async function download(url, signal) {
  const refuse = (/** @type {string} */ cause) => new Error(`\`${url}\` cannot be loaded: ${cause}.`);
  const response = await fetch(url, { signal }).catch(() => {
    throw refuse("there is no connection, or the server or this page’s policy does not allow it");
  });
  if (!response.ok) throw refuse(`the server answers ${response.status} ${response.statusText}`.trim());
  // Many servers answer every unknown path with their front page.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw refuse("the server answers with a web page, so the file may be missing");

  let size = 0;
  const limit = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, output) {
      output.enqueue(chunk);
      if ((size += chunk.length) >= ENOUGH_BYTES) output.terminate();
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(limit)).arrayBuffer());
}

/**
 * @param {string} slug
 * @param {AbortSignal} signal
 */
export async function downloadLesson(slug, signal) {
  const url = (await import("./lessons.js")).default.get(slug);
  if (!url) throw new Error(`There is no lesson \`${slug}\`. A lesson’s name is in its address, after \`#lesson=\`.`);
  return download(url, signal);
}
