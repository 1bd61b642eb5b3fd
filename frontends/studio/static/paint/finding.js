// The tool that goes from the map to the text.

import { html } from "../dom.js";
import { lineOf } from "./captions.js";
import { action } from "./controls.js";
import { Tool } from "./tool.js";

export class Finding extends Tool {
  title = "Find";
  letter = "f";
  picture = "M6 3l13 9-6 1.5L10 20z";
  hint = "Click the map to go to its line. Drag to move the map, and turn the wheel to zoom.";
  erases = false;
  pans = true;
  #found = null;

  /** Lines move when the text changes. */
  forget() {
    this.#found = null;
  }

  get #space() {
    return this.#found?.board === this.board.name && this.grid.byKey.get(this.#found.space);
  }

  palette() {
    if (!this.#space)
      return html("p", { class: "faint" }, "Pick a tool on the left to paint. Every stroke is written into the text.");
    const entries = this.#found.lines.map(({ words, place }) =>
      action([words, html("small", {}, `line ${lineOf(place)}`)], () => this.desk.studio.goTo(place), {
        "data-focus": words,
      }),
    );
    return [html("b", {}, this.#found.space), entries];
  }

  guides() {
    return this.#space ? this.sheet.outlined([this.#space], { class: "paint-chosen" }) : [];
  }

  async finish({ path: [space], point }) {
    const { studio } = this.desk;
    const beside = this.board.hexes && this.grid.beyond(space, point)?.key;
    const asked = { board: this.board.name, space: space.key };
    const { lines } = await studio.call("paint.lines", { ...asked, beside });
    this.#found = { ...asked, lines };
    this.desk.chose();
    if (lines.length) await studio.goTo(lines[0].place, { focus: false });
  }
}
