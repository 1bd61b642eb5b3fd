// The questions that fill in a row of a table: for a place, for a kind of piece, and in a chart.
//
// Each is {title, body, confirm, read}, where `read` makes a stroke of the form's answers.

import { field } from "../dialogs.js";
import { html, sentence, withCode } from "../dom.js";

export const note = (words) => html("p", { class: "faint" }, words);

export const nameField = (placeholder, value = "", required = true) =>
  field("Name", { name: "words", required, maxlength: 60, autocomplete: "off", placeholder, value });

function cell(key, { name, label, example, value, choices, suggestions }) {
  const options = (words) => words.map((one) => html("option", { value: one, selected: one === value }, one));
  const control = choices.length
    ? html("select", { name: key }, options([...new Set(["", value, ...choices])]))
    : html("input", { name: key, value, autocomplete: "off", list: suggestions && `${key}-list` });
  const list = suggestions && html("datalist", { id: `${key}-list` }, options(suggestions));
  const remarks = [label, example].map((words) => words && html("small", {}, words));
  return html("label", { class: "field" }, sentence(name), control, list, remarks);
}

const hint = (words) => html("small", { class: "paint-hint" }, withCode(words));

const symbolsHint = (symbols) =>
  hint(
    `These symbols are drawn: ${symbols.map((one) => `\`${one}\``).join(", ")}. ` +
      "Anything else is shown as letters, of which about three fit.",
  );

/** The box of a question's `body` for the name or for a column. None if several tables have that column. */
export function boxCalled(name, body) {
  const parts = body.flat(Infinity).filter((part) => part instanceof Element);
  const boxes = parts.flatMap((part) => [...part.querySelectorAll(":is(input, select):enabled")]);
  const found = boxes.filter((box) => box.name.split(".").at(-1) === name);
  return found.length === 1 ? found[0] : null;
}

/** A table is {name, fields}. A chart also has the values that are `named` in its cells. */
const cells = ({ name, fields, named = [] }) => [
  html(
    "div",
    { class: "paint-cells" },
    fields.map((one) => cell(`${name}.${one.name}`, one)),
  ),
  named.map((value) => hint(`You can also type \`${value.name}\`. ${value.words}`)),
];

const rowIn = (form, { name, fields }) => ({
  table: name,
  cells: fields.map((one) => [one.name, form.get(`${name}.${one.name}`).trim()]),
});

/** The cells of a table under a box to tick, which says whether the table gets a row at all. */
function optionalRow(table, words, checked) {
  const inside = html("fieldset", { class: "paint-fields", disabled: !checked }, cells(table));
  const onchange = ({ target }) => (inside.disabled = !target.checked);
  const tick = html("input", { type: "checkbox", name: `in ${table.name}`, checked, onchange });
  return [html("label", { class: "choice" }, tick, words), table.fields.length > 0 && inside];
}

export const tickedRows = (form, tables) =>
  tables.filter(({ name }) => form.has(`in ${name}`)).map((table) => rowIn(form, table));

export const chartRows = (charts, checked) =>
  charts.map((chart) => optionalRow(chart, `Give it a row in “${chart.title}”`, checked));

export const placeQuestion = (at, { title, tables }) => ({
  title: `The place at ${at.space}`,
  body: [
    nameField("Ashby", title, false),
    tables.map((table) => optionalRow(table, `It is one of the ${table.title}`, table.is_listed)),
    !tables.length && note("To make it an objective too, first add rules for victory, under Rules."),
  ],
  confirm: "Save",
  read: (form) => ({ at, title: form.get("words"), rows: tickedRows(form, tables) }),
});

/** `like` is the counter in hand, if there is one. */
export function kindQuestion(like, { fields }) {
  const table = { name: "kind", fields };
  const symbols = fields.find(({ name }) => name === "symbol")?.suggestions;
  const copied = like && `It starts as a copy of ${like.title}. `;
  return {
    title: "A new kind of piece",
    body: [
      nameField("Field gun"),
      fields.length > 0 && [
        cells(table),
        symbols && symbolsHint(symbols),
        note([copied, "“4 then 2” gives a counter a front and a back."]),
      ],
    ],
    confirm: "Add it",
    read: (form) => ({ words: form.get("words"), like: like?.name ?? "", cells: rowIn(form, table).cells }),
  };
}
