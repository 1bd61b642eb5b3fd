// Has the shown file checked as it is typed in: its colours, its contents and its mistakes.

import { setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { byId, fill, html } from "./dom.js";
import { offsetOf } from "./editor.js";
import { Unreachable } from "./failures.js";
import { Problems } from "./problems.js";

// Milliseconds without a keystroke before names and types are checked, and then before the slower analyses run.
const [PAUSE, LONGER_PAUSE, RETRY] = [150, 600, 2000];

const recolour = StateEffect.define();

export const colours = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function marksFor(text, words) {
  const marks = words.map(([line, character, endLine, endCharacter, colour]) => [
    offsetOf(text, { line, character }),
    offsetOf(text, { line: endLine, character: endCharacter }),
    Decoration.mark({ class: `as-${colour}` }),
  ]);
  return Decoration.set(marks.filter(([from, to]) => from < to).map(([from, to, mark]) => mark.range(from, to)));
}

/** Runs `work` after a pause, never twice at once, and once more if it was asked for meanwhile. */
function patiently(work) {
  let [timer, isRunning, isWanted] = [null, false, false];
  async function run() {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    try {
      await work();
    } finally {
      isRunning = false;
      if (isWanted) run();
    }
  }
  return (pause) => {
    clearTimeout(timer);
    isWanted = false;
    timer = setTimeout(run, pause);
  };
}

export class Checker {
  #checkSoon = patiently(() => this.#attempt(() => this.#check()));
  #examineSoon = patiently(() => this.#attempt(() => this.#examine()));
  #sound = null; // The file and the version that last passed the quick check.

  constructor(studio, workspace, backend) {
    Object.assign(this, { studio, workspace, backend });
    this.problems = new Problems(studio);
    studio.on("change", ({ isTyped }) => {
      this.problems.wait();
      this.#checkSoon(isTyped ? PAUSE : 0);
    });
    studio.on("shown", ({ file }) => {
      if (file === this.problems.file) return;
      this.problems.clear();
      this.#showContents([]);
      this.#checkSoon(0);
    });
    byId("contents").onchange = ({ target }) => {
      studio.goTo({ file: workspace.shown, line: Number(target.value) });
      target.selectedIndex = 0;
    };
  }

  async #attempt(work) {
    try {
      await work();
    } catch (error) {
      this.problems.fail(error.message);
      // A server may come back. A Worker that this text has killed would only die again.
      if (error instanceof Unreachable && !this.backend.inBrowser) this.#checkSoon(RETRY);
    }
  }

  #isCurrent({ file, version }) {
    return file === this.workspace.shown && version === this.workspace.version;
  }

  async #check() {
    const { workspace } = this;
    const asked = { file: workspace.shown, version: workspace.version };
    if (asked.file === null) return;
    const answer = await this.studio.call("language.check", { file: asked.file });
    if (!this.#isCurrent(asked)) return;
    const { view } = workspace;
    view.dispatch({ effects: recolour.of(marksFor(view.state.doc, answer.colours)) });
    this.#showContents(answer.outline);
    if (answer.scenario && answer.scenario !== workspace.scenario) {
      workspace.setScenario(answer.scenario); // That is a change, so it is all checked again.
      return;
    }
    // Warnings come only from the slower analyses, and would flicker if each keystroke took them away.
    const keepsWarnings = answer.sound && this.problems.file === asked.file && !this.problems.hasErrors;
    if (!keepsWarnings) this.#show(answer.problems, asked, !answer.sound);
    this.studio.tell("checked", { version: asked.version, sound: answer.sound });
    if (!answer.sound) return;
    this.#sound = asked;
    this.#examineSoon(LONGER_PAUSE);
  }

  async #examine() {
    const asked = this.#sound;
    if (!this.#isCurrent(asked)) return;
    const { problems } = await this.backend.callAside("language.examine", { ...this.workspace.context, ...asked });
    if (this.#isCurrent(asked)) this.#show(problems, asked, true);
  }

  #show(problems, { file, version }, isFinal) {
    const { view } = this.workspace;
    const marked = problems.map((problem) => ({
      from: offsetOf(view.state.doc, problem.start),
      to: offsetOf(view.state.doc, problem.end),
      severity: problem.severity === "note" ? "info" : problem.severity,
      message: [problem.message, problem.help].filter(Boolean).join("\n"),
      actions: problem.fixes.map((fix) => ({ name: fix.title, apply: () => this.problems.apply(fix, version) })),
    }));
    view.dispatch(setDiagnostics(view.state, marked));
    this.problems.show(problems, { file, version }, isFinal);
  }

  #showContents(entries) {
    const option = (entry, depth) => [
      html("option", { value: entry.line }, "\u2003".repeat(depth) + entry.name),
      entry.noun === "section" && entry.children.map((child) => option(child, depth + 1)),
    ];
    const options = entries.map((entry) => option(entry, 0));
    fill(byId("contents"), html("option", { hidden: true }, "Go to…"), options);
  }
}
