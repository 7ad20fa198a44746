// Runs somebody's node where it can reach neither the network nor the page's storage.
//
// A worker has the origin and the content security policy of whatever starts it. So a sandboxed frame,
// which has no origin, starts this one under a policy that lets nothing be fetched. The page fetches
// all that the worker needs, and only data comes back.

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:";
const PATIENCE_MILLIS = 20_000;

/** The frame's whole script. */
function startWorker() {
  self.onmessage = ({ source, data, ports }) => {
    if (source !== parent) return;
    new Worker(URL.createObjectURL(new Blob([data.worker]))).postMessage(data, [...ports]);
  };
}

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response;
}

async function downloadParts() {
  const text = async (/** @type {URL} */ url) => (await download(url)).text();
  const [worker, helper, bindings, wasm] = await Promise.all([
    text(new URL("./sandbox-worker.js", import.meta.url)),
    text(new URL("./stopsign-node.js", import.meta.url)),
    text(new URL("./stopsign-full.js", import.meta.url)),
    download(new URL("./stopsign-full_bg.wasm", import.meta.url)).then((response) => response.arrayBuffer()),
  ]);
  return { worker, helper, bindings, wasm };
}

/** @type {ReturnType<typeof downloadParts> | undefined} */
let parts;

export class Sandbox {
  #frame = document.createElement("iframe");
  #channel = new MessageChannel();
  #isStopped = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;

  /**
   * @param {string} code A module whose default export is a node class.
   * @param {(report: unknown) => void} onReport The code can forge these.
   */
  constructor(code, onReport) {
    const fail = (/** @type {unknown} */ cause) => this.#isStopped || onReport({ Failed: `the sandbox did not start: ${cause}` });
    this.#channel.port1.onmessage = ({ data }) => (data === "started" ? clearTimeout(this.#deadline) : onReport(data));
    (parts ??= downloadParts()).then(
      (parts) => {
        if (this.#isStopped) return;
        this.#deadline = setTimeout(fail, PATIENCE_MILLIS, "this site’s content security policy may forbid it");
        this.#open({ ...parts, code });
      },
      (cause) => {
        parts = undefined;
        fail(cause);
      },
    );
  }

  /** @param {object} contents */
  #open(contents) {
    const frame = this.#frame;
    frame.hidden = true;
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>(${startWorker})()</script>`;
    frame.onload = () => frame.contentWindow?.postMessage(contents, "*", [this.#channel.port2]);
    document.body.append(frame);
  }

  /** Requests wait until the worker is ready. @param {unknown} request */
  post(request) {
    this.#channel.port1.postMessage(request);
  }

  /** The worker ends with its frame, even in an endless loop. */
  stop() {
    this.#isStopped = true;
    clearTimeout(this.#deadline);
    this.#channel.port1.close();
    this.#frame.remove();
  }
}
