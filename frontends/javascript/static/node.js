// The package in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

import { Scnc } from "./api.js";
import { Connection } from "./connection.js";
import { fetched } from "./fetched.js";

export { Game, Program } from "./api.js";
export { CompileError, FormatError, IllegalAction, RuleError, ScncError } from "./errors.js";
export { patched } from "./patched.js";

const read = (url) => (url.protocol === "file:" ? readFile(url) : fetched(url));

export async function start() {
  // A Worker would inherit the host's flags, and some of those, such as --input-type, stop it from starting.
  const worker = new Worker(new URL("python/worker.js", import.meta.url), { execArgv: [] });
  const connection = new Connection({
    send: (message) => worker.postMessage(message),
    stop: () => worker.terminate(),
    // The process may end whenever no answer is awaited.
    onBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
  });
  worker.on("message", (message) => connection.receive(message));
  worker.on("error", (error) => connection.stop(error));
  worker.on("exit", () => connection.stop(new Error("Python has stopped")));
  await connection.open();
  return new Scnc(connection, read);
}
