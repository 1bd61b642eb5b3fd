// What the language server does when it is asked: completion, hover, and the commands of the Edit menu.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { toggleComment } from "@codemirror/commands";
import { lintGutter, nextDiagnostic } from "@codemirror/lint";
import { openSearchPanel } from "@codemirror/search";
import { Prec } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, tooltips } from "@codemirror/view";
import { ask, field, say, windowWith } from "./dialogs.js";
import { arrowsWithin, button, byId, counted, fill, html } from "./dom.js";
import { offsetOf, positionOf } from "./editor.js";
import { rendered } from "./markdown.js";
import { baseOf } from "./names.js";

const WORD = /[\p{L}\p{M}\p{N}_]*/u;
const WHOLE_WORD = new RegExp(`^${WORD.source}$`, "u");
const IS_MAC = navigator.platform.startsWith("Mac");

const spelt = (key) =>
  key.replace("Mod", IS_MAC ? "⌘" : "Ctrl").replace(/-(.)/g, (_, first) => `+${first.toUpperCase()}`);

export class Assistant {
  #readyTooltip = null;

  constructor(studio, workspace, problems) {
    Object.assign(this, { studio, workspace });
    const { undoing } = workspace;
    this.commands = [
      ["Undo", "Mod-z", (view) => undoing.undo(view)],
      ["Redo", "Mod-y", (view) => undoing.redo(view)],
      ["Find and replace", "Mod-f", openSearchPanel],
      ["Next mistake", "F8", nextDiagnostic],
      ["Fix the mistake on this line", "Mod-.", () => problems.fixAt(this.#cursor.line)],
      ["What is this word?", "F1", (view) => this.#explainWord(view)],
      ["Go to where it is declared", "F12", () => this.#goToDefinition()],
      ["List its uses", "Shift-F12", () => this.#listUses()],
      ["Rename it everywhere", "F2", () => this.#rename()],
      ["Turn lines into comments, or back", "Mod-/", toggleComment],
      ["Tidy the file", "Mod-Shift-f", () => this.#tidy()],
    ];
    this.#makeMenu();
  }

  extensions(file) {
    const binding = ([, key, run]) => ({
      key,
      run(view) {
        run(view);
        return true;
      },
    });
    return [
      Prec.high(keymap.of([...this.commands.map(binding), { key: "Tab", run: takeCompletion }])),
      // Nothing is chosen at first, so that Enter still ends the line.
      autocompletion({ override: [(context) => this.#complete(file, context)], selectOnOpen: false, icons: false }),
      hoverTooltip((view, offset) => this.#readyTooltip ?? this.#hover(file, view, offset), { hideOnChange: true }),
      tooltips({ parent: document.body }),
      lintGutter(),
      EditorView.domEventHandlers({
        click: (event) => {
          if (IS_MAC ? event.metaKey : event.ctrlKey) this.#goToDefinition();
        },
      }),
    ];
  }

  #makeMenu() {
    const menu = byId("edit-menu");
    const item = ([title, key, run]) => {
      const choose = () => {
        menu.hidePopover();
        this.workspace.view.focus();
        run(this.workspace.view);
      };
      return button([title, html("kbd", {}, spelt(key))], choose, { role: "menuitem" });
    };
    fill(menu, this.commands.map(item));
    menu.firstChild.autofocus = true;
    arrowsWithin(menu);
    menu.onbeforetoggle = () => {
      const { bottom, right } = byId("edit").getBoundingClientRect();
      menu.style.inset = `${bottom + 4}px auto auto ${Math.max(8, right - 330)}px`;
    };
  }

  get #cursor() {
    const { doc, selection } = this.workspace.view.state;
    return { file: this.workspace.shown, ...positionOf(doc, selection.main.head) };
  }

  /** Help that was not asked for fails in silence. */
  #quietly(name, file, text, offset) {
    return this.studio.call(name, { file, ...positionOf(text, offset) }).catch(() => ({}));
  }

  async #complete(file, context) {
    const word = context.matchBefore(WORD);
    const isInvited = context.explicit || word.text.length > 1 || context.matchBefore(/\S\.|waive "|\b(use|with|forbid|modify) /);
    if (!isInvited) return null;
    const { doc } = context.state;
    const { offers = [] } = await this.#quietly("language.complete", file, doc, context.pos);
    const options = offers.map((offer, place) => ({
      label: offer.word,
      detail: offer.label || offer.detail,
      info: offer.documentation ? () => rendered(offer.documentation) : undefined,
      sortText: String(place).padStart(5, "0"),
    }));
    const replaces = offers[0]?.replaces?.map((position) => offsetOf(doc, position));
    return replaces ? replacing(options, replaces, context.pos) : { from: word.from, options, validFor: WHOLE_WORD };
  }

  async #hover(file, { state }, offset) {
    const { start, end, markdown } = await this.#quietly("language.hover", file, state.doc, offset);
    if (!markdown) return null;
    return {
      pos: offsetOf(state.doc, start),
      end: offsetOf(state.doc, end),
      create: () => ({ dom: rendered(markdown) }),
    };
  }

  /** The answer is fetched first, since CodeMirror drops one that it is waiting for if the colours arrive meanwhile. */
  async #explainWord(view) {
    const { doc, selection } = view.state;
    const tooltip = await this.#hover(this.workspace.shown, view, selection.main.head);
    if (view.state.doc !== doc) return;
    if (!tooltip) say("There is nothing to say about what is at the cursor");
    this.#readyTooltip = tooltip;
    if (tooltip) activateHover(view, selection.main.head, 1);
    this.#readyTooltip = null;
  }

  async #goToDefinition() {
    await this.studio.goTo(await this.studio.call("language.definition", this.#cursor));
  }

  async #listUses() {
    const { name, places } = await this.studio.call("language.references", this.#cursor);
    const item = (place) => {
      const where = html("span", { class: "line" }, `${baseOf(place.file)}, line ${place.start.line + 1}`);
      return button([where, html("code", {}, place.text)], () => {
        dialog.close();
        this.studio.goTo(place);
      });
    };
    const list = html("div", { class: "places" }, places.map(item));
    arrowsWithin(list);
    const close = button("Close", () => dialog.close());
    const title = `${name} is in ${counted(places.length, "place")}`;
    const dialog = windowWith(title, { class: "wide" }, list, html("footer", {}, close));
  }

  async #rename() {
    const [{ studio }, cursor] = [this, this.#cursor];
    const { version } = studio;
    const { name } = await studio.call("language.rename", cursor);
    const body = field("New name", { name: "to", value: name, required: true, spellcheck: "false" });
    const to = (await ask({ title: `Rename ${name}`, body, confirm: "Rename" }))?.get("to").trim();
    if (!to || to === name) return;
    const { edits } = await studio.call("language.rename", { ...cursor, to });
    const isDone = await studio.edit(edits, { version });
    say(isDone ? `Renamed in ${counted(edits.length, "place")}` : "The text changed meanwhile, so nothing was renamed");
  }

  async #tidy() {
    const { shown: file, version } = this.workspace;
    const { text } = await this.studio.call("language.format", { file });
    if (text === this.studio.text(file)) say("This file is tidy already");
    else await this.studio.edit([{ file, text }], { version });
  }
}

/** Offers that take the place of more than the word at the cursor. Only what is before it narrows them. */
function replacing(options, [from, to], cursor) {
  const apply = (view, { label }, start, end) =>
    view.dispatch({
      changes: { from: start, to: end + to - cursor, insert: label },
      selection: { anchor: start + label.length },
    });
  return { from, options: options.map((option) => ({ ...option, apply })) };
}

function takeCompletion(view) {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}
