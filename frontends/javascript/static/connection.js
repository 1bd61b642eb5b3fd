// Sends requests to the Worker, which answers them one at a time and in order.

import { errorOf } from "./errors.js";

export class Connection {
  #worker;
  #waiting = [];
  #end = null;

  // `worker` has send(message) and stop(), and may have onBusy(isBusy).
  constructor(worker) {
    this.#worker = worker;
  }

  async open() {
    try {
      await this.#send({ kind: "start" });
    } catch (error) {
      this.stop(error);
      throw error;
    }
  }

  // `files` are written where `compile` can read them.
  async call(method, params = {}, files = undefined) {
    const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const { result, error } = JSON.parse(await this.#send({ kind: "call", method, request, files }));
    if (error) throw errorOf(error);
    return result;
  }

  #send(message) {
    return new Promise((resolve, reject) => {
      if (this.#end) throw this.#end;
      this.#worker.send(message);
      this.#waiting.push({ resolve, reject });
      this.#worker.onBusy?.(true);
    });
  }

  receive({ answer, failure, isFatal }) {
    if (isFatal) return this.stop(new Error(`Python has failed, so start scnc again: ${failure}`));
    const call = this.#waiting.shift();
    this.#worker.onBusy?.(this.#waiting.length > 0);
    if (failure) call?.reject(new Error(failure));
    else call?.resolve(answer);
  }

  stop(cause) {
    this.#end ??= cause;
    this.#worker.stop();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#end);
  }
}
