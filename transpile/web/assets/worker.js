// Loads Pyodide, and hands over to transpile.web.browser.worker.

const TIMER_SIGNAL = 14;
const TIMER_MILLISECONDS = 30;
const WASM = "application/wasm";
const ARCHIVE_FOLDER = "/archives";

const post = (message) => postMessage(JSON.stringify(message));
const inbox = [];
let wake = () => {};

// A timer of no length would be stretched to 4 ms, and a message to oneself is not.
const ownLine = new MessageChannel();
ownLine.port1.onmessage = () => wake();

async function collectSuspended(seconds) {
  if (inbox.length === 0) {
    let timer;
    await new Promise((resolve) => {
      wake = resolve;
      if (seconds > 0) timer = setTimeout(resolve, 1000 * seconds);
      else ownLine.port2.postMessage(null);
    });
    clearTimeout(timer);
  }
  return JSON.stringify(inbox.splice(0));
}

function collectFromMailbox(name, seconds) {
  const request = new XMLHttpRequest();
  request.open("GET", `mailbox?name=${name}&wait=${Math.ceil(1000 * seconds)}`, false);
  request.send();
  if (request.status !== 200) throw new Error("its service worker does not answer");
  return request.responseText;
}

// Pyodide fetches its own files, so they are counted as they pass.
function countDownloads(total) {
  const plainFetch = fetch;
  let loaded = 0;
  async function count(reader) {
    for (let part; !(part = await reader.read()).done; ) {
      post({ loaded: (loaded += part.value.length) / total });
    }
  }
  const counts = [];
  self.fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.ok) {
      const died = `${response.url} gave ${response.status}`;
      post({ died });
      throw new Error(died);
    }
    counts.push(count(response.clone().body.getReader()));
    // Not every host knows the type of WebAssembly, and browsers insist on it.
    const isUntyped = response.url.endsWith(".wasm") && response.headers.get("Content-Type") !== WASM;
    return isUntyped ? new Response(response.body, { headers: { "Content-Type": WASM } }) : response;
  };
  return () => Promise.all(counts);
}

// Python reads its interrupt buffer all the time. Without shared memory nobody else
// could write to it, so this one looks at the clock.
function timerBuffer() {
  let due = 0;
  let reads = 0;
  return {
    get 0() {
      if (++reads % 8 > 0 || performance.now() < due) return 0;
      due = performance.now() + TIMER_MILLISECONDS;
      return TIMER_SIGNAL;
    },
    set 0(_) {},
  };
}

async function start({ archives, mailbox }) {
  const python = await (await fetch("python.json")).json();
  const total = ["pyodide", ...archives].reduce((sum, name) => sum + python.bytes[name], 0);
  const counted = countDownloads(total);
  const indexURL = new URL(python.pyodide, location).href;
  const scripts = ["pyodide", "pyodide.asm"].map((name) => import(indexURL + name + python.suffix));
  const [pyodide, ...contents] = await Promise.all([
    Promise.all(scripts).then(([{ loadPyodide }, core]) => loadPyodide({ indexURL, createPyodideModule: core.default })),
    ...archives.map(async (name) => (await fetch(name)).arrayBuffer()),
  ]);
  await counted();
  post({ loaded: 1 });
  for (const content of contents) {
    pyodide.unpackArchive(content, "zip", { extractDir: ARCHIVE_FOLDER });
  }
  pyodide.registerJsModule("host", {
    post: (text) => postMessage(text),
    collect: mailbox ? (seconds) => collectFromMailbox(mailbox, seconds) : collectSuspended,
  });
  pyodide.runPython(`
    import sys
    sys.path.insert(0, "${ARCHIVE_FOLDER}")
    sys.dont_write_bytecode = True
    from host import collect, post
    from pyodide.ffi import run_sync
    from transpile.web.browser.worker import serve
  `);
  pyodide.setInterruptBuffer(timerBuffer());
  post({ ready: true });
  if (mailbox) pyodide.runPython(`serve(post, collect, ${TIMER_SIGNAL})`);
  else await pyodide.runPythonAsync(`serve(post, lambda s: run_sync(collect(s)), ${TIMER_SIGNAL})`);
}

const die = (error) => post({ died: String(error?.message ?? error).trim().split("\n").at(-1) });
onunhandledrejection = ({ reason }) => die(reason);

onmessage = ({ data }) => {
  onmessage = (event) => {
    inbox.push(event.data);
    wake();
  };
  start(data).catch(die);
};
