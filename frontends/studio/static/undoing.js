// One order for the undo histories of all open files, so that an edit of several is undone as a whole.

import { redo, undo, undoDepth } from "@codemirror/commands";

export class Undoing {
  #done = [];
  #undone = [];
  #step = null;

  /** Whatever `work` changes is one step. */
  together(work) {
    this.#step = {};
    try {
      work();
    } finally {
      this.#step = null;
    }
  }

  /** Follows an editor's own history. */
  note({ view, transactions, startState, state }) {
    const is = (event) => transactions.some((transaction) => transaction.isUserEvent(event));
    if (is("undo")) moveLast(view, this.#done, this.#undone);
    else if (is("redo")) moveLast(view, this.#undone, this.#done);
    else {
      this.#undone = this.#undone.filter((entry) => entry.view !== view);
      if (undoDepth(state) !== undoDepth(startState)) this.#done.push({ view, step: this.#step ?? {} });
    }
  }

  forget(view) {
    this.#done = this.#done.filter((entry) => entry.view !== view);
    this.#undone = this.#undone.filter((entry) => entry.view !== view);
  }

  /** The last step in `view`, or else the last of all. */
  undo(view) {
    return viewsOfLastStep(this.#done, view).map(undo).length > 0;
  }

  redo(view) {
    return viewsOfLastStep(this.#undone, view).map(redo).length > 0;
  }
}

function moveLast(view, from, to) {
  const place = from.findLastIndex((entry) => entry.view === view);
  if (place >= 0) to.push(...from.splice(place, 1));
}

/** A file that has been edited since is left alone. */
function viewsOfLastStep(entries, view) {
  const lastIn = (one) => entries.findLast((entry) => entry.view === one);
  const last = view ? lastIn(view) : entries.at(-1);
  return entries
    .filter((entry) => entry.step === last?.step && entry === lastIn(entry.view))
    .map((entry) => entry.view);
}
