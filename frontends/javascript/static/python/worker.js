// Runs the protocol's server under Pyodide, in a Worker of a browser or of Node. All that it loads lies beside it.

import { addGeos, boot, install } from "./boot.mjs";

const inNode = typeof WorkerGlobalScope === "undefined";
const beside = (name) => new URL(name, import.meta.url);
const port = inNode ? (await import("node:worker_threads")).parentPort : self;

let pyodide, server;
let hasCompiler = false;
let projects = 0;

async function bytesOf(name) {
  if (inNode) return new Uint8Array(await (await import("node:fs/promises")).readFile(beside(name)));
  const response = await fetch(beside(name));
  if (!response.ok) throw new Error(`Cannot read ${beside(name)}: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function startPyodide() {
  const indexURL = inNode ? (await import("node:url")).fileURLToPath(beside(".")) : beside(".").href;
  const [loader, sitecustomize] = await Promise.all([import("./pyodide.mjs"), bytesOf("sitecustomize.py")]);
  const onFatal = (error) => port.postMessage({ failure: String(error), isFatal: true });
  return boot(loader, { sitecustomize, onFatal, indexURL });
}

async function start() {
  const [python, geos, archive] = await Promise.all([startPyodide(), import("./geos.esm.js"), bytesOf("playing.zip")]);
  pyodide = python;
  await addGeos(pyodide, geos);
  install(pyodide, archive);
  server = pyodide.pyimport("scnc.frontends.javascript.inside");
}

// Each project has a folder of its own, so that it cannot find the files of an earlier one.
function enterProject(files) {
  const folder = `/projects/${++projects}`;
  for (const [name, content] of Object.entries(files)) {
    const path = `${folder}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, content);
  }
  pyodide.FS.chdir(folder);
  server.remove_folder(`/projects/${projects - 1}`);
}

async function call({ method, request, files }) {
  if (method === "compile" && !hasCompiler) {
    install(pyodide, await bytesOf("compiling.zip"));
    server.notice_new_modules();
    hasCompiler = true;
  }
  if (files) enterProject(files);
  return server.answer(request);
}

async function reply(message) {
  try {
    port.postMessage({ answer: await (message.kind === "start" ? start() : call(message)) });
  } catch (error) {
    port.postMessage({ failure: error.message || String(error) });
  }
}

let queue = Promise.resolve();
port.onmessage = ({ data }) => {
  queue = queue.then(() => reply(data));
};
