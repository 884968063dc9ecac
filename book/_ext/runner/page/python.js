// The page's one Python. It starts at the first Run, and does one job at a time.
let worker = null;
let isReady = false;
let job = null; // { request, listener }; it is running if the worker is ready

// The listener hears `started()`, `printed(text)`, `early(report)` and then one `ended(report)`.
export function run(request, listener) {
  stop();
  job = { request, listener };
  if (isReady) send();
  else if (!worker) start();
}

// Ending the worker is the only way to interrupt it that works on any static host.
export function stop() {
  if (!job) return;
  if (isReady) {
    discard();
    start(); // at once, so that it is ready again by the time the code is mended
  }
  end({ verdict: "stopped", message: "Stopped." });
}

function start() {
  const own = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker = own;
  own.onerror = (event) => {
    event.preventDefault();
    if (own === worker) fail(event.message ?? "a file did not load");
  };
  own.onmessage = ({ data }) => {
    if (own !== worker) return;
    if (data.ready) {
      isReady = true;
      if (job) send();
    } else if (data.failed) fail(data.failed);
    else if (data.printed) job?.listener.printed(data.printed);
    else if (data.early) job?.listener.early(data.early);
    else if (data.report) end(data.report);
  };
}

function send() {
  job.listener.started();
  worker.postMessage(job.request);
}

function fail(cause) {
  const message = isReady
    ? `Python crashed (${cause}). Look for a huge array or an endless recursion, and Run again.`
    : `Python did not start (${cause}). Check your connection and Run again, or try a newer browser.`;
  discard();
  end({ verdict: "error", message });
}

function discard() {
  worker.terminate();
  worker = null;
  isReady = false;
}

function end(report) {
  const ended = job;
  job = null;
  ended?.listener.ended(report);
}
