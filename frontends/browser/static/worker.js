// Runs Pyodide from the files that its page sends. A Worker has no import map, so its modules are among those.

const questions = new Map();
let asked = 0;
let callPython;

const progress = (fraction, words) => postMessage({ kind: "progress", fraction, words });
const die = (error) => postMessage({ kind: "death", words: String(error) });
const realFetch = fetch.bind(globalThis);

async function unpacked(text, type = "") {
  const { body } = await realFetch(`data:;base64,${text}`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
}

async function imported(text) {
  const code = await (await unpacked(text, "text/javascript")).blob();
  return import(new FileReaderSync().readAsDataURL(code));
}

const page = {
  tell: (text) => postMessage({ kind: "news", text }),
  ask: (name, text) =>
    new Promise((resolve) => {
      questions.set(++asked, resolve);
      postMessage({ kind: "ask", id: asked, name, text });
    }),
};

async function startPyodide(files, boot) {
  // Pyodide fetches its other files by name.
  globalThis.fetch = (url) => {
    const name = String(url).split("/").at(-1);
    return unpacked(files[name], name.endsWith(".wasm") ? "application/wasm" : "");
  };
  // If its WebAssembly is refused, as for lack of memory, Pyodide only logs that and waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => instantiateStreaming(...given).catch(die);
  const [loader, built] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => imported(files[name])));
  progress(0.15, "Starting Python");
  const pyodide = await boot(loader, {
    sitecustomize: await (await unpacked(files["sitecustomize.py"])).text(),
    onFatal: die,
    indexURL: "packed:/",
    createPyodideModule: built.default,
  });
  globalThis.fetch = realFetch;
  WebAssembly.instantiateStreaming = instantiateStreaming;
  return pyodide;
}

async function start({ module, files }) {
  progress(0.05, "Unpacking");
  const { boot, addGeos, install } = await imported(files["boot.mjs"]);
  const pyodide = await startPyodide(files, boot);
  progress(0.55, "Starting scnc");
  await addGeos(pyodide, await imported(files["geos.esm.js"]));
  pyodide.registerJsModule("scnc_page", page);
  install(pyodide, await (await unpacked(files["packages.zip"])).arrayBuffer());
  const { call } = pyodide.pyimport("scnc.frontends.browser.bridge");
  pyodide.pyimport(module);
  callPython = ({ name, values }) => call(module, name, values);
}

self.onmessage = async ({ data }) => {
  const { kind, id } = data;
  if (kind === "reply") {
    questions.get(id)(data.text);
    questions.delete(id);
    return;
  }
  try {
    postMessage({ kind: "result", id, result: await (kind === "start" ? start(data) : callPython(data)) });
  } catch (error) {
    postMessage({ kind: "failure", id, words: error.message ?? String(error) });
  }
};
