// The list of mistakes under the editor.

import { ask, say } from "./dialogs.js";
import { button, byId, counted, fill, html, withCode } from "./dom.js";
import { baseOf } from "./names.js";

const MOST_LISTED = 100;
const NOUNS = { error: "mistake", warning: "warning", note: "note" };

export class Problems {
  file = null;
  #found = [];
  #version = null;

  constructor(studio) {
    this.studio = studio;
  }

  get hasErrors() {
    return this.#found.some((problem) => problem.severity === "error");
  }

  #verdict(state, words) {
    byId("problems").dataset.state = state;
    byId("verdict").textContent = words;
  }

  clear() {
    this.file = null;
    this.#found = [];
    fill(byId("problem-list"));
    const isStarting = this.studio.backend.isStarting();
    this.#verdict("waiting", isStarting ? "The checker is starting. You can write meanwhile." : "Checking…");
    this.wait();
  }

  /** What is listed may be out of date. */
  wait() {
    byId("problems").ariaBusy = true;
  }

  fail(words) {
    this.#verdict("failed", `Not checked. ${words}`);
  }

  show(found, { file, version }, isFinal) {
    [this.file, this.#found, this.#version] = [file, found, version];
    const numbers = Object.entries(NOUNS).map(([severity, noun]) => {
      const number = found.filter((problem) => problem.severity === severity).length;
      return number && counted(number, noun);
    });
    if (found.length) this.#verdict(this.hasErrors ? "error" : "warning", numbers.filter(Boolean).join(", "));
    else if (isFinal) this.#verdict("sound", "No mistakes found");
    else this.#verdict("waiting", "No mistakes so far. Looking deeper…");
    byId("problems").ariaBusy = !isFinal;
    const items = found.slice(0, MOST_LISTED).map((problem) => this.#item(problem, version));
    fill(byId("problem-list"), items);
  }

  #item(problem, version) {
    const { studio } = this;
    const words = [html("span", { class: "line" }, `Line ${problem.start.line + 1}`), " ", withCode(problem.message)];
    const related = (place) => {
      const where = `${place.file === problem.file ? "" : `${baseOf(place.file)}, `}line ${place.start.line + 1}`;
      return button(`${place.message} (${where})`, () => studio.goTo(place), { class: "link" });
    };
    return html(
      "li",
      { class: problem.severity },
      button(words, () => studio.goTo(problem), { class: "message" }),
      problem.help && html("p", {}, withCode(problem.help)),
      html(
        "div",
        {},
        problem.fixes.map((fix) => button(fix.title, () => this.apply(fix, version), { class: "fix" })),
        problem.related.map(related),
        button("Explain", () => this.#explain(problem.code), { class: "link" }),
      ),
    );
  }

  async apply(fix, version) {
    if (await this.studio.edit(fix.edits, { version, follow: true })) this.studio.focusText();
    else say("The text has changed since that was found. Try again once it has been checked.");
  }

  /** The first fix that is offered on a line, which counts from 0. */
  async fixAt(line) {
    const fix = this.#found.find((problem) => problem.start.line === line && problem.fixes.length)?.fixes[0];
    if (fix) await this.apply(fix, this.#version);
    else say("There is no ready fix for this line");
  }

  async #explain(code) {
    const { title, text, given, wrong, right } = await this.studio.call("language.explain", { code });
    const example = (heading, lines) => lines && [html("h4", {}, heading), html("pre", {}, lines)];
    const body = html(
      "div",
      { class: "prose" },
      html("p", {}, withCode(text)),
      example("With this in the file", given),
      example("Wrong", wrong),
      example("Right", right),
    );
    await ask({ title, body });
  }
}
