// Starts Python in a Worker, and calls the functions of one module there.

import { packedFolder, unpacked } from "./files.js";

class Python {
  #worker;
  #listeners;
  #waiting = new Map();
  #calls = 0;
  #end = null;

  constructor(worker, listeners) {
    this.#worker = worker;
    this.#listeners = listeners;
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = (event) => this.#die(event.message ?? "The browser would not start a Worker");
  }

  // Arguments may be text, numbers, null or a Uint8Array. An exception in Python rejects, with its traceback.
  call(name, ...values) {
    return this.send({ kind: "call", name, values });
  }

  send(message) {
    if (this.#end) return Promise.reject(this.#end);
    const id = ++this.#calls;
    this.#worker.postMessage({ ...message, id });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  stop(cause = new Error("Python was stopped")) {
    this.#end ??= cause;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.#end);
    this.#waiting.clear();
  }

  #die(words) {
    if (this.#end) return;
    this.stop(new Error(words));
    this.#listeners.onDeath?.(this.#end);
  }

  async #receive({ kind, id, ...message }) {
    if (kind === "progress") this.#listeners.onProgress?.(message.fraction, message.words);
    else if (kind === "news") this.#listeners.onNews?.(message.text);
    else if (kind === "death") this.#die(message.words);
    else if (kind === "ask") {
      this.#worker.postMessage({ kind: "reply", id, text: await this.#listeners.onAsk(message.name, message.text) });
    } else {
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (kind === "result") call?.resolve(message.result);
      else call?.reject(new Error(message.words));
    }
  }
}

// The listeners are onProgress(fraction, words), onNews(text), onAsk(name, text), which must not fail, and
// onDeath(error), after which every call is rejected.
export async function startPython(module, listeners = {}) {
  const { "worker.js": script, ...files } = packedFolder("python/");
  const code = new TextDecoder().decode(await unpacked(script));
  // Chromium starts no module Worker from a blob: URL on a page that was opened from a disk.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
  const python = new Python(worker, listeners);
  try {
    await python.send({ kind: "start", module, files });
  } catch (error) {
    python.stop(error);
    throw error;
  }
  return python;
}
