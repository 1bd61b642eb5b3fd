// Runs the table's Python in a Worker, carries the page's calls to it, and starts it again if it dies.

import { packedFile } from "../browser/files.js";
import { startPython } from "../browser/python.js";
import { showProgress, uncover } from "./cover.js";
import { Library } from "./library.js";

const MODULES = "scnc.frontends.playing.web.exported";
const MOST_DEATHS = 3;

const refusal = (status, error) => new Response(JSON.stringify({ error }), { status });
// Python's last words, without the traceback above them.
const cause = ({ message }) => message.split(/^ +File .*\n(?: .*\n)*/m).at(-1).trim();

export class Runner {
  library;
  #page;
  #onFailure;
  #python; // A promise of it, with a game on its table.
  #thinker = null;
  #tickets = 0;
  #deaths = 0;
  #refusalShown = false;

  constructor(page, onFailure) {
    this.#page = page;
    this.#onFailure = onFailure;
    this.library = new Library(page, {
      onRefusal: (error) => this.#showRefusal(error),
      onFork: () =>
        this.#warn("fork", "Another tab has played on in this game", "Both are kept. Load has the other tab's."),
      picturesOf: (album) => this.#call("pictures", album),
    });
    this.#begin(this.library.latest());
  }

  #begin(wanted) {
    this.#python = this.#start(wanted).catch((error) => {
      this.#onFailure(error);
      return new Promise(() => {});
    });
  }

  async #start(wanted) {
    let isRunning = false;
    const python = await startPython(`${MODULES}.worker`, {
      onProgress: showProgress,
      onNews: (text) => this.library.keep(JSON.parse(text)),
      onAsk: (_, question) => this.#think(question),
      onDeath: (error) => isRunning && this.#revive(error),
    });
    showProgress(0.85, "Setting the table");
    const [opening, record] = await Promise.all([packedFile("opening.json"), wanted]);
    const flaw = await python.call("start", opening, record && (await this.library.lend(record))).catch((error) => {
      if (!record) throw error;
      return cause(error);
    });
    if (flaw) {
      python.stop();
      if (!record) throw new Error(flaw);
      const details = `${flaw}. It is left as it was, under Load.`;
      this.#warn("unopened", "The game that this browser kept cannot be opened, so here is a new one", details);
      return this.#start(null);
    }
    isRunning = true;
    return python;
  }

  #revive(error) {
    if (++this.#deaths > MOST_DEATHS) return this.#begin(Promise.reject(error));
    this.#refusalShown = false;
    this.#begin(this.library.settled().then(() => this.library.current));
    this.#python.then(uncover);
    this.#warn("death", "The page had to start again. The game is as it was", error.message);
  }

  async #call(...call) {
    return (await this.#python).call(...call);
  }

  #warn(topic, title, details = "") {
    this.#call("warn", topic, title, details).catch(console.warn);
  }

  #showRefusal(error) {
    if (Boolean(error) === this.#refusalShown) return;
    this.#refusalShown = Boolean(error);
    const details = `It will be lost when this page is closed or reloaded. Save downloads it. (${error?.message})`;
    this.#warn("store", error && "This browser will not store the game", details);
  }

  async #think(question) {
    try {
      return await (await (this.#thinker ??= startPython(`${MODULES}.thinker`))).call("choose", question);
    } catch (error) {
      this.#thinker.then((python) => python.stop(), console.warn);
      this.#thinker = null;
      return JSON.stringify({ error: cause(error) });
    }
  }

  // Lays a record's game on the table. Gives the reason, if it cannot be opened.
  async resume(record, notice) {
    return this.#call("resume", await this.library.lend(record), notice).catch(cause);
  }

  // The table's transport. As on a server, a change is stored before anyone hears of it.
  async carry(name, body, signal) {
    const bytes =
      body instanceof Blob
        ? new Uint8Array(await body.slice(0, this.#page.largestSave + 1).arrayBuffer())
        : new TextEncoder().encode(body);
    const python = await this.#python;
    signal?.throwIfAborted();
    const ticket = ++this.#tickets;
    const giveUp = () => python.call("give_up", ticket).catch(console.warn);
    signal?.addEventListener("abort", giveUp);
    const response = await python.call("answer", ticket, name, bytes).then(
      (answer) => answer && new Response(answer[1], { status: answer[0] }),
      (error) => refusal(500, `That could not be done: ${cause(error)}`),
    );
    signal?.removeEventListener("abort", giveUp);
    await this.library.settled();
    signal?.throwIfAborted();
    return response;
  }
}
