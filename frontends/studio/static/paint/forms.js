// The questions that come before a new map, terrain, region or box. Each resolves to null if it is cancelled.

import { field } from "../dialogs.js";
import { fill, html, sentence } from "../dom.js";
import { sample } from "./controls.js";
import { chartRows, nameField, note, tickedRows } from "./rows.js";

const COLOURS = {
  terrain: ["#a9c48a", "#dcc28c", "#a8c8dc", "#c9a28c", "#b9b5ad", "#c5b3d1"],
  hexside: ["#3d7fc4", "#4c4c55", "#3c7048", "#7a5230"],
  passage: ["#7a5230", "#4c4c55", "#35679b", "#74498f"],
  mark: ["#9a3b34", "#35679b", "#3c7048", "#74498f"],
};
const [ROAD, GREY] = ["#a8743f", "#8a8578"];
const PATTERNS = {
  terrain: {
    ".": "Bare",
    ",": "Pebbles",
    "*": "Tufts",
    "~": "Waves",
    "^": "A peak",
    "#": "Masonry",
    ":": "Stipple",
    "=": "Streaks",
    "%": "Reeds",
    T: "A tree",
    "/": "Hatching",
    "+": "Crosses",
    o: "Rings",
    x: "Saltires",
    "|": "Upright lines",
  },
  hexside: {
    "-": "A thick line",
    "#": "Battlements",
    "+": "A fence",
    ":": "Dots",
    "^": "Teeth",
    "~": "Scallops",
    "|": "Hachures",
    "=": "A road",
    H: "A bridge",
  },
  passage: { "-": "Solid", ":": "Dotted", "=": "Dashed", "+": "Dashes and dots" },
};

const size = (columns, rows) =>
  html(
    "div",
    { class: "pair" },
    field("Columns", { name: "columns", type: "number", min: 1, max: 999, required: true, value: columns }),
    field("Rows", { name: "rows", type: "number", min: 1, max: 999, required: true, value: rows }),
  );

const choice = (type, key, value, words, checked = false) =>
  html("label", { class: "choice" }, html("input", { type, name: key, value, checked }), words);

const sizeIn = (form) => ({ columns: Number(form.get("columns") ?? 1), rows: Number(form.get("rows") ?? 1) });

function terrainList(words, terrains, none) {
  const options = terrains.map((terrain) => html("option", { value: terrain.name }, sentence(terrain.name)));
  return html(
    "label",
    { class: "field" },
    words,
    html("select", { name: "terrain" }, html("option", { value: "" }, none), options),
  );
}

export async function askForBoard(studio, isFirst) {
  const numbered = choice("checkbox", "numbered", "yes", "Number the hexes 0304, in place of C4");
  const forHexes = html("fieldset", { class: "paint-fields" }, size(15, 11), numbered);
  const shapes = html(
    "fieldset",
    { class: "paint-fields", onchange: ({ target }) => (forHexes.disabled = target.value === "boxes") },
    choice("radio", "shape", "flat", "Hexes with flat tops, in columns", true),
    choice("radio", "shape", "pointy", "Hexes with pointed tops, in rows"),
    choice("radio", "shape", "boxes", "Boxes or areas, joined by links"),
  );
  const body = [nameField("Caves", isFirst ? "Country" : ""), shapes, forHexes];
  const form = await studio.ask({ title: "A new map", body, confirm: "Add the map" });
  return (
    form && { words: form.get("words"), shape: form.get("shape"), numbered: form.has("numbered"), ...sizeIn(form) }
  );
}

export async function askForSize(studio, columns, rows, isHexes) {
  const end = (name, words, ends) => {
    const options = ends.map((words, at) => html("option", { value: at }, words));
    return html("label", { class: "field" }, words, html("select", { name }, options));
  };
  const body = [
    size(columns, rows),
    html(
      "div",
      { class: "pair" },
      end("at_left", "Add or cut off columns", ["On the right", "On the left"]),
      end("at_top", "Add or cut off rows", ["At the bottom", "At the top"]),
    ),
    isHexes && note("A change on the left or at the top gives every hex a new label, in your rules and tests too."),
  ];
  const form = await studio.ask({ title: "The size of the map", body, confirm: "Resize" });
  if (!form) return null;
  const wanted = sizeIn(form);
  const gained = (name, count) => (form.get(name) === "1" ? count : 0);
  return { ...wanted, left: gained("at_left", wanted.columns - columns), top: gained("at_top", wanted.rows - rows) };
}

/** A question as in rows.js. The sort is {role, noun, example, symbols}, where `symbols` may limit the looks on offer. */
export async function featureQuestion(studio, board, { role, noun, example, symbols }, others) {
  const spare = COLOURS[role].find((one) => !others.some(({ colour }) => colour === one)) ?? GREY;
  const looks = html("fieldset", { class: "paint-looks" });
  async function showLooks(colour) {
    const { samples } = await studio.call("paint.samples", { role, colour });
    const offered = symbols ? [...symbols].map((symbol) => samples.find((one) => one.symbol === symbol)) : samples;
    const chosen = looks.querySelector(":checked")?.value ?? offered[0].symbol;
    const labels = offered.map(({ symbol, sample: markup }) => {
      const title = PATTERNS[role]?.[symbol] ?? symbol;
      const input = html("input", {
        type: "radio",
        name: "symbol",
        value: symbol,
        checked: symbol === chosen,
        "aria-label": title,
      });
      return html("label", { title }, input, sample(markup));
    });
    fill(looks, html("legend", {}, "Look"), labels);
  }
  const colour = symbols?.startsWith("=") ? ROAD : spare;
  await showLooks(colour);
  const { charts } = await studio.call("paint.chart_forms", { like: role === "terrain" ? board.ground : "" });
  const body = [
    nameField(example),
    field("Colour", {
      name: "colour",
      type: "color",
      value: colour,
      onchange: ({ target }) => showLooks(target.value),
    }),
    looks,
    symbols?.includes("^") &&
      choice("checkbox", "sloping", "yes", "It is a slope, whose upper side is on the higher hex"),
    chartRows(charts, role === "terrain"),
    !charts.length && note("This gives it a name and a look. For an effect in play, write a special rule under Rules."),
  ];
  const read = (form) => ({
    board: board.name,
    role,
    words: form.get("words"),
    colour: form.get("colour"),
    symbol: form.get("symbol"),
    sloping: form.has("sloping"),
    rows: tickedRows(form, charts),
  });
  return { title: `A new ${noun}`, body, confirm: "Add it", read };
}

export async function askForArea(studio, role, terrains) {
  const body =
    role === "region"
      ? [
          nameField("North Downs"),
          terrainList("Its terrain, for rules that ask", terrains, "None"),
          note("A space lies in one region at most."),
        ]
      : [nameField("Landing ground"), note("A zone may overlap regions and other zones.")];
  const form = await studio.ask({ title: `A new ${role}`, body, confirm: "Paint it" });
  return form && { role, words: form.get("words"), terrain: form.get("terrain") ?? "" };
}

export async function askForBox(studio, terrains) {
  const body = [
    nameField("Harbour"),
    terrainList(
      "Terrain",
      terrains.filter((one) => one.name !== "Open"),
      "Open",
    ),
  ];
  const form = await studio.ask({ title: "A new box", body, confirm: "Add it" });
  return form && { words: form.get("words"), terrain: form.get("terrain") };
}
