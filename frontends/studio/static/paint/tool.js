// What all tools share. A tool says what a gesture looks like and what stroke it comes to, and has a palette.

import { drawn, sentence, svg } from "../dom.js";
import { adding, choices, sample } from "./controls.js";
import { featureQuestion } from "./forms.js";

export class Tool {
  chosen = null;
  erases = true;
  /** The sort of feature that its palette lists, for `featureQuestion`. */
  sort = null;

  /** `desk` is the panel. */
  constructor(desk) {
    this.desk = desk;
    this.sheet = desk.sheet;
  }

  get board() {
    return this.sheet.board;
  }

  /** Whether it is of use on the board that is shown. */
  get suits() {
    return true;
  }

  get grid() {
    return this.sheet.spaces;
  }

  get features() {
    return this.board.features.filter((feature) => feature.role === this.sort.role);
  }

  get feature() {
    return this.features.find((feature) => feature.name === this.chosen) ?? this.features[0];
  }

  get hint() {
    return this.feature ? this.use : `There is no ${this.sort.noun} yet. Make one with “New ${this.sort.noun}”.`;
  }

  choose(key) {
    this.chosen = key;
    this.desk.chose();
  }

  featureChoices(more = [], chosen = this.feature?.name) {
    const entries = this.features.map(({ name, sample: markup }) => ({
      key: name,
      words: sentence(name),
      picture: sample(markup),
      hint: name === "Open" ? "Bare ground, where no terrain is given" : undefined,
    }));
    return choices(sentence(this.sort.noun), [...entries, ...more], chosen, (key) => this.choose(key));
  }

  palette() {
    return [this.featureChoices(), adding(`New ${this.sort.noun}`, () => this.addFeature())];
  }

  /** Controls that stand beside the eraser. */
  options() {
    return [];
  }

  /** What lies over the map while it is in hand. */
  guides() {
    return [];
  }

  async addFeature() {
    const { desk, board, sort, features } = this;
    const answer = await desk.askAndWrite("NewFeature", () => featureQuestion(desk.studio, board, sort, features));
    if (answer) this.choose(answer.name);
  }

  cursor(target) {
    return this.sheet.outlined([target], { class: "paint-aim" }, this.grid);
  }

  preview() {
    return null;
  }

  write(sort, stroke, gesture) {
    return this.desk.write(sort, { board: this.board.name, ...stroke }, gesture && this.preview(gesture));
  }

  spot(space) {
    return { board: this.board.name, space: space.key };
  }

  rubbedOut(targets, grid = this.grid) {
    return this.sheet.outlined(targets, { class: "paint-rubbed" }, grid);
  }
}

const parsed = new Map();

/** Python's markup for something about 0, 0, set down at a point. */
export function placed(markup, { x, y }, degrees = 0) {
  if (!parsed.has(markup)) parsed.set(markup, drawn(markup));
  return svg("g", { transform: `translate(${x} ${y}) rotate(${degrees})` }, parsed.get(markup).cloneNode(true));
}

export const keys = (targets) => [...targets].map((target) => target.key);
