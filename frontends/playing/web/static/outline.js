// The rules as far as a Program alone tells them, for a game that was opened with no source.

import { html, sentence, spaced, spoken } from "./dom.js";
import { ruling } from "./explain.js";
import { kindTitle } from "./titles.js";

const entry = (title, ...words) => html("p", { class: "entry" }, title && html("b", {}, `${title}. `), words);
const chapter = (title, entries) => entries.length > 0 && html("section", {}, html("h2", {}, title), entries);

function piecesOf(family, { kinds }) {
  const rows = kinds.filter((kind) => kind.family === family.name);
  const columns = Object.keys(rows[0]?.attributes ?? {}).filter((name) => rows.some((kind) => kind.attributes[name]));
  const hasText = rows.some((kind) => kind.text);
  if (!columns.length && !hasText) return [];
  const row = (cell, texts) =>
    html(
      "tr",
      {},
      texts.map((text) => html(cell, {}, text)),
    );
  const cells = (kind) => [...columns.map((name) => spoken(kind.attributes[name])), ...(hasText ? [kind.text] : [])];
  const table = html(
    "table",
    {},
    row("th", [sentence(family.name), ...columns.map(sentence), ...(hasText ? [""] : [])]),
    rows.map((kind) => row("td", [kindTitle(kind.name), ...cells(kind)])),
  );
  return [html("div", { class: "entry" }, table)];
}

export function outline(map) {
  const labelled = (entries) => entries.filter(({ label, name }) => label && !name?.endsWith("#"));
  const named = (entries) => labelled(entries).map((one) => entry(sentence(one.name), one.label, ruling(one)));
  const notes = map.notes.filter((note) => note.role === "note");
  return html(
    "div",
    {},
    html("h1", {}, map.title),
    html(
      "p",
      { class: "aside" },
      "This game was opened without its scenario's file, so here is an outline. For the full rules and charts, " +
        "play the .scn file, or resume with --watch FILE.",
    ),
    chapter(
      "How it ends",
      map.endings.map((one) => entry(sentence(one.name), one.label, ruling(one))),
    ),
    chapter("What you can do", named(map.actions)),
    chapter(
      "Notes",
      notes.map((note) => entry(null, note.text, ruling(note))),
    ),
    chapter(
      "What happens by itself",
      labelled(map.triggers.filter((one) => !one.ending)).map((one) => entry(null, one.label)),
    ),
    chapter("Terms", named(map.values.filter((value) => value.in_rules))),
    chapter(
      "Pieces",
      map.families.flatMap((family) => piecesOf(family, map)),
    ),
    chapter(
      "Dice",
      map.dice.map((die) => entry(sentence(die.name), die.faces.map(spaced).join(", "))),
    ),
    chapter("Options", named(map.options)),
  );
}
