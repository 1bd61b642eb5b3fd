// Has a job done where it can be stopped: in one of the server's processes, or in a Worker of its own.
// `run` takes the job's fields, a listener for its news, and an AbortSignal. It gives null if it was stopped.

import { answerIn } from "../failures.js";

export const stopped = (signal) =>
  new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener("abort", () => resolve(null))));

class InAProcess {
  constructor(studio) {
    this.studio = studio;
  }

  prepare() {}

  async run(fields, onNews, signal) {
    const { backend } = this.studio;
    const ticket = await this.studio.call("jobs.start", fields);
    while (!signal.aborted) {
      const { news, reply } = await backend.call("jobs.news", ticket);
      if (reply) return answerIn(reply);
      if (news) onNews(news);
    }
    await backend.call("jobs.stop", ticket);
    return null;
  }
}

/** Python takes seconds to start, so a Worker that has finished waits for the next job. */
class InAWorker {
  #idle = null;

  constructor(studio) {
    this.studio = studio;
  }

  prepare() {
    if (this.#idle) return;
    this.#idle = this.studio.spawn();
    this.#idle.call("jobs.prepare").catch(console.warn); // The job will report it.
  }

  async run(fields, onNews, signal) {
    const worker = this.#idle ?? this.studio.spawn();
    this.#idle = null;
    try {
      const answer = worker.call("jobs.run", fields, (news) => signal.aborted || onNews(news));
      return await Promise.race([answer, stopped(signal)]);
    } finally {
      if (signal.aborted || this.#idle) worker.terminate();
      else this.#idle = worker;
    }
  }
}

export const runnerFor = (studio) => (studio.inBrowser ? new InAWorker(studio) : new InAProcess(studio));
