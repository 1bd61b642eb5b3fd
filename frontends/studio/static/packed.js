// The back end of the exported page: Python in a Worker, with the files in the browser's database.

import { packedFile } from "browser/files.js";
import { startPython } from "browser/python.js";
import { bytesOf } from "./bytes.js";
import { Database } from "./database.js";
import { answerIn, Unreachable } from "./failures.js";
import { uniqueId } from "./memory.js";

const KEPT = {
  isSafe: true,
  brief: "Kept in this browser",
  full:
    "Your work is kept as you type, but only in this browser, on this computer. It is not in the studio's own file, " +
    "and it is never sent anywhere. Clearing the browser's data erases it, and so may closing a private window or " +
    "moving the studio's file. Download the project now and then, to have a copy of your own.",
};
const NOT_KEPT = {
  isSafe: false,
  brief: "Not kept: download your work",
  full: "This browser will not keep anything for the studio. Download your work before you close or reload this page.",
};

/** One Worker. It starts at the first call, and again after it has died. */
class Python {
  hasAnswered = false;
  #started = null;
  #mirrored = {};
  #mirroring = Promise.resolve();
  #onTold = null;

  constructor(database) {
    this.database = database;
  }

  start() {
    this.#started ??= startPython("scnc.frontends.studio.worker", {
      onNews: (text) => this.#onTold?.(JSON.parse(text)),
      onDeath: () => this.#forget(),
    });
    return this.#started;
  }

  #forget() {
    this.#started = null;
    this.#mirrored = {};
  }

  terminate() {
    this.#started?.then((python) => python.stop(), console.error);
    this.#forget();
  }

  async call(name, fields = {}, onTold = undefined) {
    const [reply, written] = await this.#ask(name, fields, onTold);
    this.hasAnswered = true;
    const files = Object.entries(JSON.parse(written)).map(([file, data]) => [
      file,
      data === null ? null : bytesOf(data),
    ]);
    if (files.length) {
      const stamp = uniqueId();
      await this.#inTurn(async () => {
        // In this order, files that the browser refuses differ from its own, and the next call takes them back.
        for (const [file] of files) this.#mirrored[file] = stamp;
        await this.database.take(files, stamp);
      });
    }
    return answerIn(JSON.parse(reply));
  }

  async #ask(name, fields, onTold) {
    const started = this.start();
    try {
      const python = await started;
      await this.#inTurn(() => this.#mirror(python));
      if (started !== this.#started) throw new Error("it was stopped");
      if (onTold) this.#onTold = onTold;
      return await python.call("answer", name, JSON.stringify(fields));
    } catch (error) {
      throw new Unreachable(`The studio's engine could not answer: ${error.message}`);
    }
  }

  #inTurn(work) {
    this.#mirroring = this.#mirroring.then(work, work);
    return this.#mirroring;
  }

  /** Brings the Worker's own file system up to date. */
  async #mirror(python) {
    const [mirrored, stamps] = [this.#mirrored, await this.database.stamps()];
    for (const name of Object.keys({ ...mirrored, ...stamps })) {
      if (mirrored[name] === stamps[name]) continue;
      await python.call("mirror", name, (await this.database.bytes(name)) ?? null);
      mirrored[name] = stamps[name];
    }
  }
}

export async function connect() {
  const database = await Database.open();
  const [python, examiner] = [new Python(database), new Python(database)];
  // This builds the parser while the designer is still choosing. If it fails, so will a call that matters.
  python.call("gallery.list").catch(console.error);
  // What is the same for every project was worked out when the page was made, and need not wait for Python.
  const known = JSON.parse(new TextDecoder().decode(await packedFile("known.json")));
  return {
    inBrowser: true,
    project: "browser",
    place: database.lasts ? KEPT : NOT_KEPT,
    store: database,
    call: async (name, fields = {}) => known[name] ?? python.call(name, fields),
    callAside: (name, fields) => examiner.call(name, fields),
    spawn: () => new Python(database),
    isStarting: () => !python.hasAnswered,
  };
}
