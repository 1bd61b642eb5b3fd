// Brings a map or a list of units into the scenario.

import { base64, contentOf } from "../bytes.js";
import { button, counted, fill, html } from "../dom.js";
import { Refusal } from "../failures.js";
import { Tool } from "./tool.js";

const WELCOME = [
  "Bring in a map, or a list of units",
  "A map can be from Tiled or Text Mapper, or be lists of spaces and of edges. Choose a Tiled map together with its tilesets.",
  "A list of units is a spreadsheet, saved as .xlsx or CSV, with a heading over each column.",
  "You see the result before anything is changed.",
];
const HOLDS = {
  "": "Let the studio tell",
  units: "Units, each with its side",
  kinds: "Kinds of unit",
  board: "Spaces of a map",
};
const LARGEST_FILE = 20e6;
const MOST_LINES_SHOWN = 200;

function wishFields(wishes) {
  const field = (words, control) => html("label", { class: "option" }, html("span", {}, words), control);
  const text = (name, placeholder) => html("input", { name, placeholder, value: wishes[name] });
  const kinds = Object.entries(HOLDS).map(([value, words]) =>
    html("option", { value, selected: value === wishes.result }, words),
  );
  return [
    field("It holds", html("select", { name: "result" }, kinds)),
    field("Name of the board, or of the family of pieces", text("name", "")),
    field("Sheet, in a workbook", text("sheet", "The first")),
    field("Layer that holds the terrain, in Tiled", text("layer", "Terrain")),
    field("Hidden layers too", html("input", { type: "checkbox", name: "hidden", checked: Boolean(wishes.hidden) })),
    field("Encoding, if the letters are wrong", text("encoding", "Such as cp1251")),
  ];
}

export class Importing extends Tool {
  #files = null;
  #wishes = {};

  constructor(studio, runner) {
    super(studio, runner, { kind: "importing", title: "Import", order: 24, verb: "Choose a file…", welcome: WELCOME });
    this.again = button("Read it another way…", () => this.#readAnotherWay(), { hidden: true });
    fill(this.controls, this.again);
  }

  async fields() {
    const picked = await this.studio.pickFiles({ multiple: true });
    if (!picked.length) return null;
    const tooLarge = picked.find((file) => file.size > LARGEST_FILE);
    if (tooLarge) throw new Refusal(`${tooLarge.name} is too large to be a map or a list of units`);
    const entries = picked.map(async (file) => [file.name, base64(await contentOf(file))]);
    [this.#files, this.#wishes] = [Object.fromEntries(await Promise.all(entries)), {}];
    this.again.hidden = false;
    return { files: this.#files };
  }

  async #readAnotherWay() {
    const form = await this.studio.ask({ title: "How to read it", body: wishFields(this.#wishes), confirm: "Read it" });
    if (!form) return;
    this.#wishes = Object.fromEntries(form);
    await this.#readAgain();
  }

  #readAgain() {
    return this.start({ files: this.#files, wishes: this.#wishes });
  }

  show({ is_map: isMap, ways }, { version }) {
    const verbOf = ({ replaces }) => {
      if (replaces) return `Replace the board ${replaces}`;
      return ways.length > 1 ? "Add it as another board" : "Add it to the scenario";
    };
    const choice = (way, place) =>
      html(
        "li",
        {},
        button(verbOf(way), () => this.#apply(way, version), { class: place === 0 && "primary" }),
        way.mistakes.length > 0 &&
          html(
            "span",
            { class: "faint" },
            `It leaves ${counted(way.mistakes.length, "mistake")} to mend, such as: ${way.mistakes[0]}`,
          ),
      );
    const [{ notes, edits }] = ways;
    const lines = edits[0].text
      .trim()
      .split("\n")
      .filter((line) => !line.startsWith("#"));
    const rest =
      lines.length > MOST_LINES_SHOWN ? `\n… and ${counted(lines.length - MOST_LINES_SHOWN, "line")} more` : "";
    this.say(
      `${isMap ? "A map" : "Pieces"} from ${Object.keys(this.#files).join(", ")}`,
      html("ul", { class: "ways" }, ways.map(choice)),
      html(
        "ul",
        { class: "notes" },
        notes.map((note) => html("li", {}, note)),
      ),
      html(
        "pre",
        { tabindex: 0, "aria-label": "The text to be added" },
        lines.slice(0, MOST_LINES_SHOWN).join("\n"),
        rest,
      ),
    );
  }

  async #apply({ edits }, version) {
    if (!(await this.studio.edit(edits, { version }))) {
      this.studio.say("The text has changed, so the file is read again.");
      return this.#readAgain();
    }
    this.again.hidden = true;
    this.finish("It is in your scenario", html("p", {}, "Undo, or Ctrl+Z, takes it out again."));
    const [{ file, start, text }] = edits;
    await this.studio.goTo({ file, line: start.line + 1 + text.search(/[^\n]/) });
  }
}
