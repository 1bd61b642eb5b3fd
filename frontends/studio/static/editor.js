// One CodeMirror editor, and positions in it. A position is { line, character }, both from 0.

import { defaultKeymap, history, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  ViewPlugin,
} from "@codemirror/view";

const INDENT = "  ";
const UNDO_STEPS = 100_000;
const ROW_OF_A_TABLE_OR_MAP = /^\s*(\||\S+$|(\S{1,3}\s+){5,}\S{0,3}$)/;

export function offsetOf(text, { line, character }) {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function positionOf(text, offset) {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

/** The one change that turns a text into another, so that a cursor outside it stays where it is. */
export function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

const indentByBraces = indentService.of((context, offset) => {
  let above = context.lineAt(offset, -1);
  if (above.from === context.lineAt(offset, 1).from && above.from > 0) above = context.lineAt(above.from - 1, -1);
  const opens = above.text.trimEnd().endsWith("{");
  const closes = /^\s*\}/.test(context.textAfterPos(offset));
  return Math.max(0, context.lineIndent(above.from, -1) + (opens ? context.unit : 0) - (closes ? context.unit : 0));
});

/** Prose wraps, but rows would lose their columns if they did. */
const unwrappedRows = ViewPlugin.define(
  (view) => ({
    rows: rowsIn(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.rows = rowsIn(update.view);
    },
  }),
  { decorations: (plugin) => plugin.rows },
);

/** The list of mistakes grows from below, and would cover the line that is being typed. */
const cursorKeptInSight = ViewPlugin.define((view) => {
  let bottom = 0;
  const observer = new ResizeObserver(() => {
    const { head } = view.state.selection.main;
    const before = bottom;
    bottom = view.scrollDOM.getBoundingClientRect().bottom;
    const cursor = view.hasFocus && bottom < before && view.coordsAtPos(head);
    if (cursor && cursor.top < before && cursor.bottom > bottom)
      view.dispatch({ effects: EditorView.scrollIntoView(head) });
  });
  observer.observe(view.scrollDOM);
  return { destroy: () => observer.disconnect() };
});

const row = Decoration.line({ class: "row" });

function rowsIn({ viewport, state }) {
  const rows = [];
  for (let offset = viewport.from; offset <= viewport.to;) {
    const line = state.doc.lineAt(offset);
    if (ROW_OF_A_TABLE_OR_MAP.test(line.text)) rows.push(row.range(line.from));
    offset = line.to + 1;
  }
  return Decoration.set(rows);
}

export const makeEditor = (name, text, isReadOnly, extensions) =>
  new EditorView({
    doc: text,
    extensions: [
      extensions,
      EditorState.readOnly.of(isReadOnly),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ }]),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.lineWrapping,
      unwrappedRows,
      cursorKeptInSight,
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      highlightSelectionMatches({ minSelectionLength: 2 }),
      drawSelection(matchMedia("(prefers-reduced-motion)").matches ? { cursorBlinkRate: 0 } : {}),
      history({ minDepth: UNDO_STEPS }),
      search({ top: true }),
      bracketMatching(),
      indentUnit.of(INDENT),
      indentByBraces,
      indentOnInput(),
      keymap.of([...defaultKeymap, ...searchKeymap, indentWithTab]),
    ],
  });
