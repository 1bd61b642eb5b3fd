// Has strokes written into the text, one at a time and in order, however fast they come.
//
// Python answers with edits to the texts that it was sent. If those have changed meanwhile the edits are thrown away
// and the stroke is sent again, so a stroke and the keyboard can never write over one another.

export class Writer {
  #waiting = [];

  /** `onRest` is called when no stroke is left. */
  constructor(studio, onRest) {
    Object.assign(this, { studio, onRest });
  }

  get isBusy() {
    return this.#waiting.length > 0;
  }

  /** Resolves to Python's answer once the edits are made, or to null if the stroke was taken back. */
  write(sort, stroke) {
    return new Promise((resolve) => {
      this.#waiting.push({ sort, stroke, resolve, scenario: this.studio.scenario });
      if (this.#waiting.length === 1) this.#work();
    });
  }

  /** Undoes the last stroke, if it has not reached the text yet. */
  takeBack() {
    const last = this.#waiting.findLast((entry) => !entry.isTakenBack);
    if (last) {
      last.isTakenBack = true;
      last.resolve(null);
    }
    return Boolean(last);
  }

  async #work() {
    while (this.#waiting.length) {
      const entry = this.#waiting[0];
      const answer = await this.#written(entry).catch((error) => ({ refusal: { words: error.message } }));
      this.#waiting.shift();
      entry.resolve(answer);
    }
    queueMicrotask(this.onRest); // After whoever waits for the last stroke.
  }

  async #written(entry) {
    const { studio } = this;
    const isWanted = () => !entry.isTakenBack && entry.scenario === studio.scenario;
    while (isWanted()) {
      const { version } = studio;
      const answer = await studio.call("paint.stroke", { sort: entry.sort, stroke: entry.stroke });
      if (version !== studio.version || !isWanted()) continue;
      if (!answer.edits?.length) return answer;
      // A file is opened first and then asked about again, since it may have changed on the disk since it was read.
      const closed = new Set(answer.edits.map((edit) => edit.file).filter((file) => studio.text(file) === undefined));
      for (const file of closed) await studio.open(file);
      if (!closed.size && (await studio.edit(answer.edits, { version, reveal: true }))) return answer;
    }
    return null;
  }
}
