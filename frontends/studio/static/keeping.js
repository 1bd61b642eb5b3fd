// Keeps the editor's texts and the stored files in step, and loses neither.
//
// Each keystroke goes at once into a draft in the browser, which outlives the page, and soon after into the file.
// A file is written only over a text that this page has seen. If it holds another, ours is saved beside it.

import { contentOf } from "./bytes.js";
import { Unreachable } from "./failures.js";
import { uniqueId } from "./memory.js";
import { ASIDE, isShipped, suffixed } from "./names.js";

const SAVE_AFTER = 300;
const LOOK_EVERY = 1000;
const DRAFT = "draft ";

/** What is known of one open file. `over` has the texts that the store may hold: the last seen, and any sent since. */
class Kept {
  constructor(name, text, stamp) {
    this.name = name;
    this.stamp = stamp;
    this.isGone = false;
    this.isAtRisk = false; // Whether some of its text is in no draft either.
    this.problem = null;
    this.takeFromOutside(text);
  }

  takeFromOutside(text) {
    this.text = this.fromOutside = text;
    this.over = [text];
  }

  get isSaved() {
    return this.over.length === 1 && this.over[0] === this.text;
  }

  /** Whether another version lacks a line that was written here, as it does if its editor never saw that line. */
  wouldLoseTo(theirs) {
    const elsewhere = new Set([...this.fromOutside.split("\n"), ...theirs.split("\n")]);
    return this.text.split("\n").some((line) => !elsewhere.has(line));
  }
}

export class Keeper {
  stamps = {};
  outage = null;
  #files = new Map();
  #tab = uniqueId();
  #turn = Promise.resolve();
  #timer = null;

  /** `tell` hears of "outside", "conflict", "replaced", "unrecovered", "files" and "state". */
  constructor(store, memory, tell) {
    Object.assign(this, { store, memory, tell });
  }

  get files() {
    return [...this.#files.values()];
  }

  /** First saves whatever an earlier page left unsaved. */
  async start() {
    for (const key of this.memory.keys().filter((key) => key.startsWith(DRAFT))) {
      await this.#recover(key).catch((error) => this.tell("unrecovered", { draft: this.memory.get(key), error }));
    }
    await this.look();
    const lookAgain = () => this.look().finally(() => setTimeout(lookAgain, LOOK_EVERY));
    setTimeout(lookAgain, LOOK_EVERY);
    addEventListener("focus", () => this.look());
    addEventListener("blur", () => this.flush());
    document.addEventListener("visibilitychange", () => this.flush());
  }

  async #recover(key) {
    const draft = this.memory.get(key);
    if (draft && (await this.store.save(draft.name, draft.text, draft.over)) !== null) {
      await this.#saveBeside(draft.name, draft.text);
    }
    this.memory.set(key, null);
  }

  /** Reading and writing take turns, or an old text could be read and then taken for someone else's edit. */
  inTurn(work) {
    this.#turn = this.#turn.then(work, work);
    return this.#turn;
  }

  hold(name, text) {
    // With no stamp it is read once more, in case it has changed since `text` was read.
    if (!isShipped(name)) this.#files.set(name, new Kept(name, text, null));
  }

  release(name) {
    this.#files.delete(name);
  }

  edited(name, text) {
    const file = this.#files.get(name);
    if (!file) return;
    file.text = text;
    this.#draft(file);
    this.#timer ??= setTimeout(() => this.flush(), SAVE_AFTER);
    this.tell("state");
  }

  #draft(file) {
    const { name, text, over } = file;
    const isKept = this.memory.set(`${DRAFT}${this.#tab} ${name}`, file.isSaved ? null : { name, text, over });
    file.isAtRisk = !isKept && !file.isSaved;
  }

  /** Saves all that is unsaved. A failure is noted in `outage` or in the file's `problem`, and tried again later. */
  flush() {
    this.#timer = clearTimeout(this.#timer);
    return this.inTurn(async () => {
      for (const file of this.files.filter((file) => !file.isSaved)) await this.#trying(file, () => this.#save(file));
      this.tell("state");
    });
  }

  saveAgain(name) {
    const file = this.#files.get(name);
    file.over = [];
    return this.flush();
  }

  async #trying(file, work) {
    try {
      await work();
      file.problem = null;
    } catch (error) {
      if (error instanceof Unreachable) this.outage = error.message;
      else file.problem = error.message;
    }
  }

  async #save(file) {
    const { name, text, over } = file;
    // The answer may be lost although the file was written. The last two such texts are enough to know it by.
    file.over = [...new Set([...over.slice(0, 1), ...over.slice(-1), text])];
    this.#draft(file);
    const theirs = await this.store.save(name, text, over);
    if (theirs === null) {
      file.over = [text];
      file.isGone = false;
    } else {
      await this.#yieldTo(theirs, file);
    }
    this.#draft(file);
  }

  async #yieldTo(theirs, file) {
    let kept = file.text;
    const copy = await this.#saveBeside(file.name, kept);
    while (kept !== file.text) {
      const [earlier, typedSince] = [kept, file.text];
      await this.store.save(copy, typedSince, [earlier]);
      kept = typedSince;
    }
    file.takeFromOutside(theirs);
    this.tell("outside", { name: file.name, text: theirs });
  }

  async #saveBeside(name, text) {
    const copy = await this.store.create(suffixed(name, "_my_version"), await contentOf(text));
    this.tell("conflict", { name, copy });
    return copy;
  }

  /** Notices what has been done to the files from outside this page. */
  async look() {
    await this.inTurn(async () => {
      const before = this.stamps;
      try {
        this.stamps = await this.store.stamps();
        this.outage = null;
      } catch (error) {
        this.outage = error.message;
        return;
      }
      for (const file of this.files.filter((file) => file.isSaved && file.stamp !== this.stamps[file.name])) {
        await this.#trying(file, () => this.#reread(file));
      }
      const changed = Object.keys({ ...before, ...this.stamps }).filter((name) => before[name] !== this.stamps[name]);
      if (changed.length) this.tell("files", { changed });
    });
    await this.flush();
  }

  async #reread(file) {
    const { name, text } = file;
    const theirs = await this.store.read(name);
    const isOther = theirs !== null && theirs !== text;
    const aside = isOther && file.wouldLoseTo(theirs) && (await this.store.create(ASIDE + name, await contentOf(text)));
    if (file.text !== text) return; // It has been typed in meanwhile, and saving will find the conflict.
    file.stamp = this.stamps[name];
    file.isGone = theirs === null;
    if (!isOther) return;
    file.takeFromOutside(theirs);
    this.tell("outside", { name, text: theirs });
    if (aside) this.tell("replaced", { name, aside });
  }
}
