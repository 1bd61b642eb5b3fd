// The tools for a board of boxes: to add and move them, or on a drawn map to paint their outlines.

import { html, sentence } from "../dom.js";
import { Brush, SIZES } from "./brushes.js";
import { action, adding, choices, sample } from "./controls.js";
import { askForBox } from "./forms.js";
import { Tool } from "./tool.js";

const PICTURE = "M3 4h8v7H3zM13 13h8v7h-8zM7 11v5.5h6";
const MOST_SLOTS = 2500;

const terrainsOf = (board) => board.features.filter((feature) => feature.role === "terrain");

export class Boxes extends Tool {
  title = "Boxes";
  letter = "b";
  picture = PICTURE;

  get suits() {
    return Boolean(this.board.boxes) && this.board.lattice?.kind !== "cells";
  }

  get hint() {
    if (!this.sheet.lattice) return "These boxes take their shapes from a drawing. Here they can only be erased.";
    return "Click an empty place to add a box, or drag one to move it. The right button erases.";
  }

  get grid() {
    return this.sheet.lattice ?? this.sheet.spaces;
  }

  palette() {
    return html(
      "p",
      { class: "faint" },
      "A box is a named space. Join boxes with the Links tool, so that pieces can move between them.",
    );
  }

  guides() {
    const { lattice, spaces } = this.sheet;
    if (lattice?.kind !== "slots" || lattice.axes[0].count * lattice.axes[1].count > MOST_SLOTS) return [];
    const free = lattice.all.filter((slot) => !spaces.at(slot));
    return this.sheet.outlined(free, { class: "paint-slot" }, lattice);
  }

  cursor(target, point, _, isDrawing) {
    const box = !isDrawing && this.sheet.spaces.at(point);
    return box ? this.sheet.outlined([box], { class: "paint-aim" }) : super.cursor(target);
  }

  preview({ path, point, isErasing }) {
    const box = this.sheet.spaces.at(point);
    if (isErasing) return box && this.rubbedOut([box], this.sheet.spaces);
    return this.sheet.outlined([path.at(-1)], { class: "paint-chosen" }, this.grid);
  }

  async finish(gesture) {
    const [box, at] = [this.sheet.spaces.at(gesture.point), gesture.path.at(-1).written];
    if (gesture.isErasing) return box && this.write("Remove", { spaces: [box.key] }, gesture);
    if (box) return at && gesture.path.length > 1 && this.write("MoveBox", { box: box.key, at }, gesture);
    const fields = await askForBox(this.desk.studio, terrainsOf(this.board));
    if (fields) this.write("NewBox", { ...fields, at }, gesture);
  }
}

export class Outlines extends Brush {
  title = "Areas";
  letter = "b";
  picture = "M3 6l7-2 4 3 7-1v12l-8 2-4-3-6 1zM10 4l1 7-2 6m2-6l10 1";
  #planned = null;

  get suits() {
    return this.board.lattice?.kind === "cells";
  }

  get grid() {
    return this.sheet.lattice;
  }

  get sizes() {
    return SIZES.slice(0, -1);
  }

  get #name() {
    const names = [...this.board.boxes.map((box) => box.label), ...terrainsOf(this.board).map((one) => one.name)];
    return names.includes(this.chosen) ? this.chosen : names[0];
  }

  get hint() {
    if (this.#planned) return `Drag to paint the outline of ${this.#planned.words}.`;
    return `Drag to paint the outline of ${sentence(this.#name)}. The right button erases.`;
  }

  choose(key) {
    this.#planned = null;
    super.choose(key);
  }

  palette() {
    const name = this.#name;
    const boxes = this.board.boxes.map(({ label }) => ({ key: label, words: sentence(label) }));
    const scenery = terrainsOf(this.board).map((terrain) => {
      return {
        key: terrain.name,
        words: sentence(terrain.name),
        picture: sample(terrain.sample),
        hint: "Scenery, which no piece can enter",
      };
    });
    return [
      choices("Area", [...boxes, ...scenery], this.#planned ? null : name, (key) => this.choose(key)),
      adding("New area", () => this.#plan()),
      this.sheet.spaces.byKey.has(name) &&
        action(`Remove ${sentence(name)}`, () => this.write("Remove", { spaces: [name] })),
    ];
  }

  async #plan() {
    this.#planned = await askForBox(this.desk.studio, terrainsOf(this.board));
    this.desk.chose();
    this.sheet.stage.focus();
  }

  guides() {
    const box = !this.#planned && this.sheet.spaces.byKey.get(this.#name);
    return box ? this.sheet.outlined([box], { class: "paint-chosen" }) : [];
  }

  preview(gesture) {
    const cells = this.covered(gesture);
    return gesture.isErasing ? this.rubbedOut(cells) : this.sheet.outlined(cells, { class: "paint-chosen" }, this.grid);
  }

  async finish(gesture) {
    const [cells, planned] = [[...this.covered(gesture)].map((cell) => cell.written), this.#planned];
    if (gesture.isErasing || !planned)
      return this.write("Outline", { name: gesture.isErasing ? "" : this.#name, cells }, gesture);
    this.#planned = null;
    const stroke = { board: this.board.name, ...planned, cells };
    this.choose((await this.desk.writeAndShow("NewOutline", stroke, this.preview(gesture)))?.name);
  }
}
