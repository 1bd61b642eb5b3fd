// A panel for one kind of job: a button that starts and stops it, its progress, and what it found.

import { button, byId, counted, fill, html } from "../dom.js";
import { placed } from "./places.js";
import { stopped } from "./runners.js";

/** A subclass gives `show(result, asked)`, and may give `fields`, `showNews` and `showStopped`. */
export class Tool {
  #stopping = null;
  #scenario = null;
  #asked = null; // The fields of the job whose result is shown.

  /** `welcome` is a heading and some paragraphs, which stand there until there is a result. */
  constructor(studio, runner, { kind, title, order, verb, welcome }) {
    Object.assign(this, { studio, runner, kind, verb });
    this.panel = studio.addPanel({ id: kind, title, order, onShow: () => this.onShow() });
    this.starter = html("button", { class: "primary" }, verb);
    this.controls = html("span", { class: "controls" });
    this.bar = html("progress", { "aria-label": title });
    this.words = html("span", { role: "status" });
    this.progress = html("div", { class: "progress", hidden: true }, this.bar, this.words);
    this.staleness = html("p", { class: "stale", hidden: true });
    this.result = html("div", { class: "result" });
    const onsubmit = (event) => {
      event.preventDefault();
      if (!this.#stopping) this.start();
    };
    this.starter.onclick = (event) => {
      if (!this.#stopping) return;
      event.preventDefault();
      // Neither the second half of a double click nor Enter in a field means to stop.
      if (event.detail === 1 || (!event.detail && document.activeElement === this.starter)) this.#stopping.abort();
    };
    this.panel.element.classList.add("tool");
    const toolbar = html("form", { class: "toolbar", onsubmit }, this.starter, this.controls);
    fill(this.panel.element, toolbar, this.progress, this.staleness, this.result);
    const [heading, ...paragraphs] = welcome;
    this.say(heading, ...paragraphs.map((words) => html("p", {}, words)));
    studio.on("change", () => this.#noteChange());
    // Until then, the studio does not know which file is the scenario.
    this.firstCheck = new Promise((resolve) => studio.on("checked", resolve));
  }

  /** A look at another scenario stops no job, and takes no result away. */
  #noteChange() {
    const { scenario, version } = this.studio;
    if (scenario !== this.#scenario) this.forgetScenario();
    this.#scenario = scenario;
    this.staleness.hidden = !this.#asked || this.#asked.version === version;
    if (this.staleness.hidden) return;
    const isAnother = this.#asked.scenario !== scenario;
    this.staleness.textContent = isAnother ? `This is about ${this.#asked.scenario}.` : "The text has changed since.";
  }

  forgetScenario() {}

  onShow() {
    this.runner.prepare();
  }

  /** Takes away a result that has been used. */
  finish(heading, ...content) {
    this.#asked = null;
    this.staleness.hidden = true;
    this.say(heading, ...content);
  }

  say(heading, ...content) {
    fill(this.result, html("div", { class: "sheet words" }, html("h2", {}, heading), content));
  }

  /** Those of the job. Null calls it off. */
  async fields() {
    return {};
  }

  showNews(news) {}

  async showStopped(lastNews, asked) {
    this.say("Stopped", html("p", {}, "Nothing was changed."));
  }

  async start(given = undefined) {
    const fields = given ?? (await this.fields());
    if (!fields || this.#stopping) return;
    const { signal } = (this.#stopping = new AbortController());
    this.#showBusy(true);
    await Promise.race([this.firstCheck, stopped(signal)]);
    const asked = { ...this.studio.workspace.context, ...fields, kind: this.kind, version: this.studio.version };
    let last = null;
    const onNews = (news) => {
      this.#showProgress((last = news));
      this.showNews(news);
    };
    this.#asked = asked.scenario ? asked : null;
    try {
      const result = await this.runner.run(asked, onNews, signal).catch((error) => {
        if (!last?.done) throw error;
        this.studio.problem(error);
        return null; // It died halfway, and what it had found is kept.
      });
      if (result === null) await this.showStopped(last, asked);
      else if (result.mistakes) this.#showMistakes(result.mistakes);
      else await this.show(result, asked);
    } catch (error) {
      this.say("That could not be done", html("p", { role: "alert" }, error.message));
    } finally {
      this.#stopping = null;
      this.#showBusy(false);
    }
  }

  #showBusy(isBusy) {
    this.starter.textContent = isBusy ? "Stop" : this.verb;
    this.starter.classList.toggle("primary", !isBusy);
    this.progress.hidden = !isBusy;
    this.panel.element.ariaBusy = isBusy;
    byId(`tab-${this.kind}`).classList.toggle("busy", isBusy);
    if (!isBusy) return;
    this.staleness.hidden = true;
    this.#showProgress({ words: "Getting ready" });
    fill(this.result);
  }

  #showProgress({ words, done, total }) {
    if (total) Object.assign(this.bar, { max: total, value: done });
    else this.bar.removeAttribute("value");
    this.words.textContent = total ? `${words}: ${done.toLocaleString()} of ${total.toLocaleString()}` : `${words}…`;
  }

  #showMistakes(mistakes) {
    const list = html(
      "ul",
      { class: "findings" },
      mistakes.map((one) => html("li", {}, placed(this.studio, one))),
    );
    this.say(
      `First mend ${mistakes.length === 1 ? "this mistake" : `these ${counted(mistakes.length, "mistake")}`}`,
      list,
    );
  }

  downloadButton(words, { name, html: page }, attributes = {}) {
    return button(words, () => this.studio.download(name, page, "text/html"), attributes);
  }
}
