// Python, off the page's thread. The work itself is in alteach/exercises/page.py.
const LONGEST = 20_000; // characters printed in one run; an endless loop must not flood the page
let room = 0;

const decoder = new TextDecoder();
function write(bytes) {
  if (room > 0) {
    const text = decoder.decode(bytes, { stream: true }).slice(0, room);
    room -= text.length;
    postMessage({ printed: room > 0 ? text : `${text}\n[The rest of the output is left out.]\n` });
  }
  return bytes.length;
}

async function bytesOf(name) {
  // Asked for afresh, so that a new edition's pages never meet an old edition's checks.
  const response = await fetch(new URL(name, import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

async function start() {
  const [python, ...archives] = await Promise.all([
    import("./vendor/pyodide.mjs").then(({ loadPyodide }) =>
      loadPyodide({ env: { PYTHONUNBUFFERED: "1" } }),
    ),
    bytesOf("vendor/numpy.zip"),
    bytesOf("alteach.zip"),
  ]);
  for (const archive of archives) {
    python.unpackArchive(archive, "zip", {
      extractDir: python.pyimport("site").getsitepackages()[0],
    });
  }
  python.setStdout({ write, isatty: true });
  python.setStderr({ write, isatty: true });
  const run = python.pyimport("alteach.exercises.page").run_json;
  onmessage = ({ data }) => {
    room = LONGEST;
    const early = (report) => postMessage({ early: JSON.parse(report) });
    postMessage({ report: JSON.parse(run(JSON.stringify(data), early)) });
  };
  postMessage({ ready: true });
}

// Pyodide waits for ever if its WebAssembly does not arrive, and only warns.
console.warn = (...words) => {
  if (String(words[0]).includes("wasm instantiation failed"))
    postMessage({ failed: "WebAssembly did not load" });
};
onunhandledrejection = (event) => {
  event.preventDefault();
  postMessage({ failed: event.reason.message });
};
start();
