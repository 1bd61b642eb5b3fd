// The package in a browser.

import { Scnc } from "./api.js";
import { Connection } from "./connection.js";
import { fetched } from "./fetched.js";

export { Game, Program } from "./api.js";
export { CompileError, FormatError, IllegalAction, RuleError, ScncError } from "./errors.js";
export { patched } from "./patched.js";

// A bundler would take `new URL("python", import.meta.url)` for a file that it should copy.
const here = import.meta.url;

export async function start({ folder = new URL("python", here) } = {}) {
  const script = new URL(`${String(folder).replace(/\/$/, "")}/worker.js`, location.href);
  const worker = new Worker(script, { type: "module" });
  const connection = new Connection({ send: (message) => worker.postMessage(message), stop: () => worker.terminate() });
  worker.onmessage = ({ data }) => connection.receive(data);
  worker.onerror = ({ message }) =>
    connection.stop(new Error(message ?? `Cannot start ${script}. Serve the package's python folder with the page`));
  await connection.open();
  return new Scnc(connection, fetched);
}
