/** The parser refuses more than 4 MB after a `format` line, so there is no need to wait for the rest. */
const ENOUGH_BYTES = "format 1\r\n".length + (4 << 20) + 1;
const PATIENCE_SECONDS = 15;

/**
 * Where the package's own files come from in a bundle, which has none beside it. `carried.js` fills this in.
 * @type {{ wasm?: (name: "full" | "lean") => Promise<ArrayBuffer>, lesson?: (slug: string) => Promise<Uint8Array | undefined> }}
 */
export const carried = {};

/** @param {string} base64 Of gzip. */
export function unzipped(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

/**
 * Its errors are sentences for the reader of the page.
 * @template Result
 * @param {string | URL} url
 * @param {AbortSignal | undefined} signal
 * @param {(response: Response, noteProgress: () => void) => Result | Promise<Result>} read
 */
export async function request(url, signal, read) {
  const connection = new AbortController();
  signal?.addEventListener("abort", () => connection.abort());
  let cause = "there is no connection, or the server or this page’s policy does not allow it";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const noteProgress = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      cause = `the server has sent nothing for ${PATIENCE_SECONDS} seconds`;
      connection.abort();
    }, PATIENCE_SECONDS * 1000);
  };
  try {
    signal?.throwIfAborted();
    noteProgress();
    const response = await fetch(url, { signal: connection.signal });
    if (!response.ok) cause = `the server answers ${response.status} ${response.statusText}`.trim();
    // Many servers answer every unknown path with their front page.
    else if (response.headers.get("content-type")?.startsWith("text/html")) cause = "the server answers with a web page, so the file may be missing";
    else return await read(response, noteProgress);
  } catch {
    // The browser's own error says less than `cause`.
  } finally {
    clearTimeout(timer);
  }
  throw new Error(`\`${url}\` cannot be loaded: ${cause}.`);
}

/**
 * The bytes of a scenario or a figure.
 * @param {string | URL} url
 * @param {AbortSignal} signal
 */
export function download(url, signal) {
  return request(url, signal, async ({ body }, noteProgress) => {
    // Streams and blobs would cost a baked figure a tenth of its start.
    const [reader, bytes] = [body?.getReader(), new Uint8Array(ENOUGH_BYTES)];
    let size = 0;
    while (size < ENOUGH_BYTES) {
      const chunk = (await reader?.read())?.value?.subarray(0, ENOUGH_BYTES - size);
      if (!chunk) break;
      noteProgress();
      bytes.set(chunk, size);
      size += chunk.length;
    }
    reader?.cancel();
    return bytes.slice(0, size);
  });
}

/**
 * @param {string} slug
 * @param {AbortSignal} signal
 */
export async function downloadLesson(slug, signal) {
  const beside = async () => {
    const path = (await import("./lessons.js")).default.get(slug);
    return path && download(new URL(path, import.meta.url), signal);
  };
  const bytes = await (carried.lesson ?? beside)(slug);
  if (!bytes) throw new Error(`There is no lesson \`${slug}\`. A lesson’s name is in its address, after \`#lesson=\`.`);
  return bytes;
}
