// The open files, each in its editor: which is shown, which is the scenario, and edits to them.

import { isolateHistory } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";
import { button, byId, fill, html } from "./dom.js";
import { difference, makeEditor, offsetOf } from "./editor.js";
import { Refusal } from "./failures.js";
import { baseOf, isShipped } from "./names.js";
import { Undoing } from "./undoing.js";

export class Workspace {
  views = new Map();
  shown = null;
  scenario = null;
  version = 0;
  undoing = new Undoing();
  /** Gives more extensions for the editor of a file. */
  extend = () => [];

  /** `tell` hears of "change", "cursor" and "shown". */
  constructor(backend, keeper, memory, tell) {
    Object.assign(this, { backend, keeper, memory, tell });
  }

  get view() {
    return this.views.get(this.shown);
  }

  text(name) {
    return this.views.get(name)?.state.doc.toString();
  }

  /** What every call to the service brings. */
  get context() {
    const texts = Object.fromEntries([...this.views.keys()].map((name) => [name, this.text(name)]));
    return { scenario: this.scenario, texts };
  }

  changed(file = null, isTyped = false) {
    this.version++;
    this.tell("change", { file, isTyped });
  }

  setScenario(name) {
    if (name === this.scenario) return;
    this.scenario = name;
    this.#showTabs();
    this.changed();
  }

  async open(name) {
    if (this.views.has(name)) return;
    const { backend } = this;
    const text = isShipped(name) ? (await backend.call("files.read", { name })).text : await backend.store.read(name);
    if (text === null) throw new Refusal(`There is no file ${name}`);
    if (this.views.has(name)) return;
    const view = makeEditor(name, text, isShipped(name), [this.#following(name), this.extend(name)]);
    byId("editors").append(view.dom);
    this.keeper.hold(name, text);
    this.views.set(name, view);
    this.#showTabs();
  }

  #following(name) {
    const { undoing } = this;
    return [
      keymap.of([
        { key: "Mod-z", run: (view) => undoing.undo(view), preventDefault: true },
        { key: "Mod-y", run: (view) => undoing.redo(view), preventDefault: true },
        { key: "Mod-Shift-z", run: (view) => undoing.redo(view), preventDefault: true },
      ]),
      EditorView.updateListener.of((update) => {
        const { doc, selection } = update.state;
        if (update.docChanged) {
          undoing.note(update);
          this.keeper.edited(name, doc.toString());
          this.changed(name, update.view.hasFocus);
        }
        if (update.selectionSet) this.tell("cursor", { file: name, line: doc.lineAt(selection.main.head).number });
      }),
    ];
  }

  async show(name, { focus = true } = {}) {
    await this.open(name);
    this.shown = name;
    this.#showTabs();
    this.tell("shown", { file: name });
    if (focus) this.view.focus();
  }

  /** Refuses while the file has text that is saved nowhere. */
  async close(name) {
    await this.keeper.flush();
    if (!this.views.has(name)) return;
    if (this.keeper.files.some((file) => file.name === name && !file.isSaved)) {
      throw new Refusal(`${name} could not be saved yet, so it stays open`);
    }
    this.undoing.forget(this.views.get(name));
    this.views.get(name).destroy();
    this.views.delete(name);
    this.keeper.release(name);
    if (name === this.scenario) this.setScenario(null);
    if (name === this.shown) this.shown = [...this.views.keys()].at(-1) ?? null;
    this.#showTabs();
    this.tell("shown", { file: this.shown });
  }

  /** `place` has a `file`, and either a `line` from 1 or a `start` and an `end`. */
  async goTo(place, { focus = true } = {}) {
    await this.show(place.file, { focus });
    const { doc } = this.view.state;
    const start = place.start ?? { line: Math.max(0, (place.line ?? 1) - 1), character: 0 };
    const end = place.end?.line === start.line ? place.end : start;
    const [anchor, head] = [start, end].map((position) => offsetOf(doc, position));
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  /**
   * One step of undo. If every file is open already, it is done before this returns. `reveal` scrolls to the first
   * change, and `follow` also puts the cursor after it.
   */
  async edit(edits, { version, follow = false, reveal = follow } = {}) {
    const names = [...new Set(edits.map((edit) => edit.file))];
    const shipped = names.find(isShipped);
    if (shipped) throw new Refusal(`${baseOf(shipped)} is shipped with scnc, and cannot be changed`);
    for (const name of names.filter((name) => !this.views.has(name))) await this.open(name);
    if (version !== undefined && version !== this.version) return false;
    this.undoing.together(() => {
      for (const name of names) {
        const own = edits.filter((edit) => edit.file === name);
        applyTo(this.views.get(name), own, { reveal, follow });
      }
    });
    return true;
  }

  #showTabs() {
    const tab = (name) =>
      html(
        "span",
        { class: "document", "data-shown": name === this.shown },
        button(isShipped(name) ? [baseOf(name), html("small", {}, " read-only")] : name, () => this.show(name), {
          "aria-current": name === this.shown && "page",
        }),
        button("×", () => this.close(name), { class: "close", "aria-label": `Close ${baseOf(name)}` }),
      );
    fill(byId("documents"), [...this.views.keys()].map(tab));
    byId("documents").querySelector("[data-shown]")?.scrollIntoView({ inline: "nearest", block: "nearest" });
    for (const [name, view] of this.views) view.dom.inert = name !== this.shown;
    this.memory.set("open", { names: [...this.views.keys()], shown: this.shown, scenario: this.scenario });
  }
}

function applyTo(view, edits, { reveal, follow }) {
  const { doc } = view.state;
  const changes = view.state.changes(
    edits.map(({ start, end, text }) =>
      start ? { from: offsetOf(doc, start), to: offsetOf(doc, end), insert: text } : difference(doc.toString(), text),
    ),
  );
  let first;
  changes.iterChangedRanges((_, __, from, to) => (first ??= { from, to }));
  view.dispatch({
    changes,
    selection: first && follow ? { anchor: first.to } : undefined,
    effects: first && reveal ? EditorView.scrollIntoView(first.from, { y: "center" }) : [],
    annotations: isolateHistory.of("full"),
  });
}
