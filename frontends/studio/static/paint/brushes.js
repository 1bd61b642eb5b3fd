// The tools that cover spaces: terrain, heights, regions and zones, and marks.

import { html, sentence, svg } from "../dom.js";
import { adding, choices, icon, sample } from "./controls.js";
import { askForArea } from "./forms.js";
import { keys, placed, Tool } from "./tool.js";

const FILL = "fill";
const HOLE = "_";
const MOST_TEXTURED = 400;
const dots = (...points) => points.map(([x, y]) => `M${x - 1.4} ${y}a1.4 1.4 0 1 0 2.8 0a1.4 1.4 0 1 0-2.8 0`).join("");
export const SIZES = [
  { key: 0, hint: "Small brush", path: dots([12, 12]) },
  { key: 1, hint: "Middle brush", path: "M7 12a5 5 0 1 0 10 0a5 5 0 1 0-10 0" },
  { key: 2, hint: "Large brush", path: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0" },
  {
    key: FILL,
    hint: "Fill all that is alike and joined",
    path: "M4 12l7-7 7 7-7 7zM8 2l3 3M4 12h14M20.5 16q2.5 4 0 4t0-4",
  },
];

export class Brush extends Tool {
  size = 0;

  /** What a fill keeps to. */
  likeness(space) {
    return space.terrain;
  }

  get sizes() {
    return this.board.hexes ? SIZES : [];
  }

  options() {
    const entries = this.sizes.map(({ key, hint, path }) => ({ key, hint, picture: icon(path) }));
    const choose = (size) => {
      this.size = size;
      this.desk.chose({ keepsEraser: true });
    };
    return entries.length ? [choices("Brush", entries, this.size, choose, { class: "paint-joined" })] : [];
  }

  #under(space) {
    const isSized = this.sizes.length && this.size !== FILL;
    return isSized ? this.grid.within(space, this.size) : [space];
  }

  covered({ path }) {
    if (this.size !== FILL || !this.sizes.length) return new Set(path.flatMap((space) => this.#under(space)));
    const [found, likeness] = [new Set(path.slice(0, 1)), this.likeness(path[0])];
    for (const space of found) {
      for (const next of this.grid.around(space)) if (this.likeness(next) === likeness) found.add(next);
    }
    return found;
  }

  /** Without holes, which only terrain can fill. */
  spacesOf(gesture) {
    return [...this.covered(gesture)].filter((space) => space.terrain !== null);
  }

  cursor(target) {
    return this.sheet.outlined(this.#under(target), { class: "paint-aim" }, this.grid);
  }
}

export class Terrain extends Brush {
  title = "Terrain";
  letter = "t";
  picture = "M7 4h10l5 8-5 8H7l-5-8zM12 17v-4m-3 0l3-6 3 6z";
  sort = { role: "terrain", noun: "terrain", example: "Orchard" };
  use = "Click or drag to paint. The right button erases.";

  get feature() {
    const { features, board } = this;
    const named = (name) => features.find((feature) => feature.name === name);
    return (
      named(this.chosen) ?? features.find(({ name }) => name !== board.ground && name !== "Open") ?? named(board.ground)
    );
  }

  get #isCutting() {
    return this.chosen === HOLE && Boolean(this.board.hexes);
  }

  palette() {
    const picture = sample('<path d="M-7.5-13h15l7.5 13-7.5 13h-15l-7.5-13z" class="paint-hole"/>');
    const hole = this.board.hexes ? [{ key: HOLE, words: "No hex", picture, hint: "Leaves a hole in the map" }] : [];
    return [
      this.featureChoices(hole, this.#isCutting ? HOLE : this.feature.name),
      adding("New terrain", () => this.addFeature()),
    ];
  }

  #paint({ isErasing }) {
    return isErasing ? this.features.find((feature) => feature.name === this.board.ground) : this.feature;
  }

  preview(gesture) {
    const spaces = [...this.covered(gesture)];
    if (this.#isCutting && !gesture.isErasing) return this.sheet.outlined(spaces, { class: "paint-cut" });
    const { colour, markup } = this.#paint(gesture);
    const textured = this.board.hexes && markup && spaces.length <= MOST_TEXTURED ? spaces : [];
    const ground = this.sheet.outlined(spaces, { fill: colour, class: this.board.hexes ? "paint-tile" : "paint-wash" });
    return svg(
      "g",
      {},
      ground,
      textured.map((space) => placed(markup, space)),
    );
  }

  finish(gesture) {
    const covered = this.covered(gesture);
    const terrain = this.#isCutting && !gesture.isErasing ? null : this.#paint(gesture).name;
    this.write(terrain ? "Terrain" : "Remove", { terrain, spaces: keys(covered) }, gesture);
    for (const space of covered) space.terrain = terrain; // For a fill that comes before the map is drawn again.
  }
}

export class Heights extends Brush {
  title = "Heights";
  letter = "h";
  picture = "M2 19l7-13 4 7 3-4 6 10zM6.5 11l2.5 2 2.3-2.5";
  hint = "Click or drag to raise the ground. The right button levels it.";
  chosen = 1;

  get suits() {
    return Boolean(this.board.hexes);
  }

  likeness(space) {
    return space.terrain && space.height;
  }

  palette() {
    const levels = [...new Set([0, 1, 2, 3, 4, 5, this.chosen])].sort((one, other) => one - other);
    const entries = levels.map((key) => ({ key, words: key ? `▲${key}` : "Ground level", hint: `Height ${key}` }));
    const onchange = ({ target }) => target.value && target.checkValidity() && this.choose(Number(target.value));
    const other = html("input", {
      type: "number",
      min: -999,
      max: 99999,
      value: this.chosen,
      onchange,
      "data-focus": "height",
    });
    return [
      choices("Height", entries, this.chosen, (key) => this.choose(key)),
      html("label", { class: "paint-number" }, "Height", other),
    ];
  }

  preview(gesture) {
    const spaces = this.spacesOf(gesture);
    if (gesture.isErasing || !this.chosen) return this.rubbedOut(spaces);
    const figures = spaces.slice(0, MOST_TEXTURED).map(({ x, y }) => svg("text", { x, y: y + 22 }, `▲${this.chosen}`));
    return svg("g", { class: "paint-raised" }, this.sheet.outlined(spaces), figures);
  }

  finish(gesture) {
    const [spaces, height] = [this.spacesOf(gesture), gesture.isErasing ? 0 : this.chosen];
    this.write("Heights", { height, spaces: keys(spaces) }, gesture);
    for (const space of spaces) space.height = height;
  }
}

export class Regions extends Brush {
  title = "Regions";
  letter = "r";
  picture = "M4 7l5-3 5 3 6-1v4m0 3v4l-5 3-3-1.5M9 17l-5 2v-4m0-3V7M14 7l-2 5-3 5";
  /** One that has been named, and is written with its first stroke. */
  #planned = null;

  get #area() {
    const { areas } = this.board;
    return this.#planned ?? areas.find((area) => area.name === this.chosen) ?? areas[0];
  }

  get hint() {
    const area = this.#area;
    if (!area) return "A region or a zone is a named part of the map, for rules to speak of. Start one.";
    return `Click or drag to paint ${area.title}. The right button erases.`;
  }

  choose(key) {
    if (key !== undefined) this.#planned = null;
    super.choose(key);
  }

  palette() {
    const swatch = (role) => sample(`<rect x="-11" y="-9" width="22" height="18" rx="3" class="paint-${role}"/>`);
    const areas = [...this.board.areas, this.#planned].filter(Boolean);
    const entries = areas.map(({ name, title, role }) => ({
      key: name,
      words: title,
      picture: swatch(role),
      hint: sentence(role),
    }));
    const starts = ["region", "zone"].map((role) => adding(`New ${role}`, () => this.#plan(role)));
    return [choices("Region or zone", entries, this.#area?.name, (key) => this.choose(key)), starts];
  }

  async #plan(role) {
    const terrains = this.board.features.filter((feature) => feature.role === "terrain");
    const fields = await askForArea(this.desk.studio, role, terrains);
    if (!fields) return;
    this.#planned = { fields, role, title: fields.words, spaces: [] };
    this.desk.chose();
    this.sheet.stage.focus();
  }

  guides() {
    const spaces = this.#area?.spaces.map((key) => this.grid.byKey.get(key)) ?? [];
    return this.sheet.outlined(spaces, { class: "paint-chosen" });
  }

  preview(gesture) {
    const spaces = this.spacesOf(gesture);
    return gesture.isErasing ? this.rubbedOut(spaces) : this.sheet.outlined(spaces, { class: "paint-chosen" });
  }

  async finish(gesture) {
    const [area, spaces, board] = [this.#area, keys(this.spacesOf(gesture)), this.board.name];
    if (!area) return this.#plan("region");
    if (!spaces.length) return;
    if (area.fields && !area.started) return gesture.isErasing || this.#start(area, spaces, gesture);
    const name = area.name ?? area.started;
    if (!gesture.isErasing) return this.desk.write("Area", { board, name, spaces }, this.preview(gesture));
    const others = area.role === "region" ? this.board.areas.filter(({ role }) => role === "region") : [];
    this.desk.write(
      "EraseAreas",
      { board, names: [name, ...others.map((one) => one.name)], spaces },
      this.preview(gesture),
    );
  }

  /** Strokes that come before Python has answered name it by its words. */
  async #start(area, spaces, gesture) {
    area.started = area.fields.words;
    const answer = await this.desk.writeAndShow(
      "NewArea",
      { board: this.board.name, ...area.fields, spaces },
      this.preview(gesture),
    );
    if (this.#planned !== area) return;
    [this.#planned, this.chosen] = [null, answer?.name];
    this.desk.chose({ keepsEraser: true, keepsMessage: true });
  }
}

export class Marks extends Brush {
  title = "Marks";
  letter = "m";
  picture = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7l1.5 3.3 3.5.4-2.6 2.4.7 3.5-3.1-1.8-3.1 1.8.7-3.5L7 10.7l3.5-.4z";
  sort = { role: "mark", noun: "mark", example: "Well" };
  use = "Click a space to mark it. The right button erases.";

  get sizes() {
    return [];
  }

  preview(gesture) {
    const spaces = this.spacesOf(gesture);
    if (gesture.isErasing) return this.rubbedOut(spaces);
    return (
      this.feature &&
      svg(
        "g",
        {},
        spaces.map((space) => placed(this.feature.markup, space)),
      )
    );
  }

  finish(gesture) {
    const spaces = keys(this.spacesOf(gesture));
    if (!this.feature) this.addFeature();
    else if (gesture.isErasing)
      this.write("EraseMarks", { names: this.features.map(({ name }) => name), spaces }, gesture);
    else this.write("Marks", { mark: this.feature.name, spaces }, gesture);
  }
}
