// A panel for one kind of job: a button that starts and stops it, its progress, and what it found.

import { button, byId, counted, fill, html } from "../dom.js";
import { placed } from "./places.js";

/** A subclass gives `show(result, asked)`, and may give `fields`, `showNews` and `showStopped`. */
export class Tool {
  #stopping = null;
  #scenario = null;
  #version = null;

  /** `welcome` is a heading and some paragraphs, which stand there until there is a result. */
  constructor(studio, runner, { kind, title, order, verb, welcome }) {
    Object.assign(this, { studio, runner, kind, verb, welcome });
    this.panel = studio.addPanel({ id: kind, title, order, onShow: () => this.onShow() });
    this.starter = html("button", { class: "primary" }, verb);
    this.controls = html("span", { class: "controls" });
    this.bar = html("progress", { "aria-label": title });
    this.words = html("span", { role: "status" });
    this.progress = html("div", { class: "progress", hidden: true }, this.bar, this.words);
    this.staleness = html("p", { class: "stale", hidden: true }, "The text has changed since this was made.");
    this.result = html("div", { class: "result" });
    const onsubmit = (event) => {
      event.preventDefault();
      if (!this.#stopping) this.start();
    };
    this.starter.onclick = (event) => {
      if (!this.#stopping) return;
      event.preventDefault();
      if (event.detail < 2) this.#stopping.abort(); // The second half of a double click stops nothing.
    };
    this.panel.element.classList.add("tool");
    const toolbar = html("form", { class: "toolbar", onsubmit }, this.starter, this.controls);
    fill(this.panel.element, toolbar, this.progress, this.staleness, this.result);
    this.#greet();
    studio.on("change", () => this.#noteChange());
  }

  #greet() {
    const [heading, ...paragraphs] = this.welcome;
    this.#version = null;
    this.say(heading, ...paragraphs.map((words) => html("p", {}, words)));
  }

  #noteChange() {
    if (this.studio.scenario !== this.#scenario) {
      this.#scenario = this.studio.scenario;
      this.#stopping?.abort();
      this.#greet();
      this.forgetScenario();
    }
    this.staleness.hidden = this.#version === null || this.#version === this.studio.version;
  }

  forgetScenario() {}

  onShow() {
    this.runner.prepare();
  }

  /** Takes away a result that has been used. */
  finish(heading, ...content) {
    this.#version = null;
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
    const asked = { ...this.studio.workspace.context, ...fields, kind: this.kind, version: this.studio.version };
    const isWanted = () => asked.scenario === this.studio.scenario;
    let last = null;
    const onNews = (news) => {
      this.#showProgress((last = news));
      if (isWanted()) this.showNews(news);
    };
    this.#version = asked.version;
    this.#showBusy(true);
    try {
      const result = await this.runner.run(asked, onNews, signal);
      if (!isWanted()) return;
      if (result === null) await this.showStopped(last, asked);
      else if (result.mistakes) this.#showMistakes(result.mistakes);
      else await this.show(result, asked);
    } catch (error) {
      if (isWanted()) this.say("That could not be done", html("p", { role: "alert" }, error.message));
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
