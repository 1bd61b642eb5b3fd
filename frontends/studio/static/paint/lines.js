// The tools that draw lines: along hexsides, across them, and links between any two spaces.

import { html, svg } from "../dom.js";
import { midpoint } from "./grids.js";
import { placed, Tool } from "./tool.js";

const [ROAD, BRIDGE] = ["=", "H"];

const degrees = (from, to) => (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;

const pairwise = (items) => items.slice(1).map((item, place) => [items[place], item]);

const segment = (from, to, attributes) => svg("path", { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, ...attributes });

class Hexsides extends Tool {
  isLine = true;

  get suits() {
    return Boolean(this.board.hexes);
  }

  /** The hexside that a click means. The hex that was clicked in comes first, and is the upper one. */
  #clicked(point) {
    const hex = this.sheet.spaces.at(point);
    const other = hex && this.sheet.spaces.beyond(hex, point, true);
    return other ? [[hex, other]] : [];
  }

  #sides({ path, point }) {
    const sides = path.length > 1 ? this.sidesAlong(path) : point.key ? [] : this.#clicked(point);
    return sides.filter((side) => side?.every((hex) => hex.terrain !== null));
  }

  #lit([atop, below], attributes) {
    const { x, y } = midpoint(atop, below);
    const transform = `translate(${x} ${y}) rotate(${degrees(atop, below)})`;
    return svg("path", { d: this.stroke, transform, ...attributes });
  }

  cursor(target, point, _, isDrawing) {
    const sides = isDrawing ? [] : this.#sides({ path: [target], point });
    return [sides.map((side) => this.#lit(side, { class: "paint-aim-side" })), super.cursor(target)];
  }

  preview(gesture) {
    const look = (side) =>
      gesture.isErasing
        ? this.#lit(side, { class: "paint-rubbed-side" })
        : placed(this.feature.markup, midpoint(...side), degrees(...side));
    return this.feature && svg("g", {}, this.#sides(gesture).map(look));
  }

  finish(gesture) {
    const sides = this.#sides(gesture).map((side) => side.map((hex) => hex.key));
    if (!this.feature) this.addFeature();
    else if (gesture.isErasing)
      this.write("EraseSides", { names: this.features.map(({ name }) => name), sides }, gesture);
    else if (sides.length) this.write(this.laying, { feature: this.feature.name, sides }, gesture);
  }
}

export class Rivers extends Hexsides {
  title = "Rivers";
  letter = "w";
  picture = "M3 4h6l3 5.3-3 5.2 3 5.5h9";
  sort = { role: "hexside", noun: "river or wall", example: "Stream", symbols: "-#+:^~|" };
  use = "Drag along the sides of the hexes, or click one side. The right button erases.";
  stroke = "M0-15V15";
  reach = 14;

  get grid() {
    return this.sheet.corners;
  }

  get features() {
    return super.features.filter((feature) => feature.symbol !== ROAD);
  }

  get laying() {
    return this.feature.symbol === BRIDGE ? "Road" : "Sides";
  }

  sidesAlong(path) {
    return pairwise(path).map((ends) => this.grid.side(...ends));
  }
}

export class Roads extends Hexsides {
  title = "Roads";
  letter = "d";
  picture = "M8 3L4 21M16 3l4 18M12 4v3m0 3v4m0 3v4";
  sort = { role: "hexside", noun: "road", example: "Track", symbols: "=H" };
  use = "Drag from hex to hex. The right button erases.";
  stroke = "M-26 0H26";
  reach = 22;
  laying = "Road";

  get features() {
    return super.features.filter((feature) => feature.is_road || [ROAD, BRIDGE].includes(feature.symbol));
  }

  sidesAlong(path) {
    return pairwise(path);
  }
}

export class Links extends Tool {
  title = "Links";
  letter = "l";
  picture = "M3 18a3 3 0 1 0 6 0a3 3 0 1 0-6 0M15 6a3 3 0 1 0 6 0a3 3 0 1 0-6 0M8.2 15.8l7.6-7.6";
  sort = { role: "passage", noun: "kind of link", example: "Tunnel" };
  #isOneWay = false;
  #isThrough = false;
  /** The first end, which is kept while another map is turned to. */
  #start = null;

  get use() {
    if (this.#start)
      return `From ${this.#start.spot.space}: click the other end, on this map or another. Escape gives up.`;
    return "Click one end and then the other. With the right button, that erases the link.";
  }

  options() {
    const box = (words, checked, set, title) =>
      html(
        "label",
        { title },
        html("input", {
          type: "checkbox",
          checked,
          "data-focus": words,
          onchange: ({ target }) => set(target.checked),
        }),
        words,
      );
    const through = "The link takes the place of the neighbour beyond the side of the hex that you click near";
    return html(
      "div",
      { class: "paint-ticks" },
      box("One way", this.#isOneWay, (is) => (this.#isOneWay = is)),
      this.board.hexes && box("Through a side", this.#isThrough, (is) => (this.#isThrough = is), through),
    );
  }

  giveUp() {
    const had = Boolean(this.#start);
    this.#start = null;
    return had;
  }

  get #startHere() {
    return this.#start?.spot.board === this.board.name && this.grid.byKey.get(this.#start.spot.space);
  }

  guides() {
    return this.#startHere ? this.sheet.outlined([this.#startHere], { class: "paint-chosen" }) : [];
  }

  #line(from, to, isErasing) {
    return segment(
      from,
      to,
      isErasing ? { class: "paint-rubbed-side" } : { class: "paint-link", stroke: this.feature?.colour },
    );
  }

  cursor(target, point, isErasing) {
    const through =
      this.#isThrough &&
      this.board.hexes &&
      svg("text", { x: target.x, y: target.y + 5, class: "paint-aim-words" }, this.grid.direction(target, point));
    return [
      this.#startHere && this.#line(this.#startHere, target, isErasing || this.#start.isErasing),
      super.cursor(target),
      through,
    ];
  }

  preview({ path, isErasing }) {
    return this.#line(path[0], path.at(-1), isErasing);
  }

  #end(space, point) {
    const through = this.#isThrough && this.board.hexes ? this.grid.direction(space, point) : "";
    return { spot: this.spot(space), through };
  }

  finish({ path, point, end, isErasing }) {
    if (!this.feature) return this.addFeature();
    const [first, last] = [path[0], path.at(-1)];
    if (first !== last) this.#start = { ...this.#end(first, point), isErasing };
    const [start, from, far] = [this.#start, this.#startHere, this.#end(last, end)];
    this.#start = start ? null : { ...far, isErasing };
    if (start && from !== last) {
      const erases = isErasing || start.isErasing;
      const ends = { start: start.spot, end: far.spot };
      const link = {
        kind: this.feature.name,
        both: !this.#isOneWay,
        start_through: start.through,
        end_through: far.through,
      };
      const wet = from ? this.#line(from, last, erases) : this.sheet.outlined([last], { class: "paint-chosen" });
      this.desk.write(erases ? "EraseLinks" : "Link", erases ? ends : { ...ends, ...link }, wet);
    }
    this.desk.chose({ keepsEraser: true });
  }
}
