// What a pointer or an arrow key can land on. Each grid has `at(point)`, `step(target, across, down, isOther)` and
// `outline(target)`. A target has `x`, `y` and a `key`, and is the same object each time.

const RADIUS = 30; // As in drawing/layout.py.
const APOTHEM = (RADIUS * Math.sqrt(3)) / 2;
const NEAR_A_SIDE = 8;

export const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

export const midpoint = (one, other) => ({ x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });

export function least(items, measure) {
  return items.reduce((best, item) => (best && measure(best) <= measure(item) ? best : item), null);
}

const nearest = (targets, point) => least(targets, (target) => distance(target, point));

/** The targets after `from` on the way to `to`, each beside the last. */
function wayBetween(grid, from, to) {
  const [way, middle] = [[], midpoint(from, to)];
  for (let here = from; here !== to; way.push(here)) {
    const closer = grid.around(here).filter((next) => distance(next, to) < distance(here, to));
    here = least(closer, (next) => distance(next, to) + offLine(next, from, to) + distance(next, middle) / 1000);
    if (!here) break;
  }
  return way;
}

function offLine(point, from, to) {
  return Math.abs((to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)) / distance(from, to);
}

/** Holes included: their `terrain` is null. */
export class Hexes {
  constructor(shape, { origin, columns, rows, shifted, labels, terrain, heights }) {
    Object.assign(this, { isFlat: shape === "flat", origin, columns, rows, shifted });
    this.all = labels.map((key, place) => {
      const [column, row] = [Math.floor(place / rows), place % rows];
      return { key, column, row, terrain: terrain[place], height: heights[place], ...this.#centre(column, row) };
    });
    this.byKey = new Map(this.all.map((hex) => [hex.key, hex]));
    this.corners = [0, 1, 2, 3, 4, 5].map((turn) => {
      const angle = (Math.PI / 3) * (turn + (this.isFlat ? 0 : 0.5));
      return { x: RADIUS * Math.cos(angle), y: RADIUS * Math.sin(angle) };
    });
  }

  #centre(column, row) {
    const [line, along] = this.isFlat ? [column, row] : [row, column];
    const [across, down] = [1.5 * RADIUS * line, APOTHEM * (2 * along + (line % 2 === this.shifted ? 1 : 0))];
    return { x: this.origin[0] + (this.isFlat ? across : down), y: this.origin[1] + (this.isFlat ? down : across) };
  }

  #cell(column, row) {
    const isInside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return isInside ? this.all[column * this.rows + row] : null;
  }

  /** Those whose centres are within `reach` of a point. */
  near(point, reach) {
    const [wide, tall] = this.isFlat ? [1.5 * RADIUS, 2 * APOTHEM] : [2 * APOTHEM, 1.5 * RADIUS];
    const [column, row] = [(point.x - this.origin[0]) / wide, (point.y - this.origin[1]) / tall].map(Math.round);
    const [span, found] = [Math.ceil(reach / RADIUS), []];
    for (let across = -span; across <= span; across++) {
      for (let down = -span; down <= span; down++) found.push(this.#cell(column + across, row + down));
    }
    return found.filter((hex) => hex && distance(hex, point) <= reach);
  }

  at(point) {
    return nearest(this.near(point, RADIUS), point);
  }

  within(hex, steps) {
    return this.near(hex, 2 * APOTHEM * steps + 1);
  }

  around(hex) {
    return this.within(hex, 1).filter((other) => other !== hex);
  }

  between(from, to) {
    return wayBetween(this, from, to);
  }

  /** Two hexes lie ahead on some sides. One is in the same row or column, and `isOther` takes the second. */
  step(hex, across, down, isOther) {
    const straight = this.#cell(hex.column + across, hex.row + down);
    const isAhead = (other) => (across ? other.column - hex.column === across : other.row - hex.row === down);
    const isForked = this.isFlat === Boolean(across);
    return isOther && isForked ? this.around(hex).find((other) => isAhead(other) && other !== straight) : straight;
  }

  outline({ x, y }) {
    return `M${this.corners.map((corner) => `${x + corner.x} ${y + corner.y}`).join("L")}z`;
  }

  /** The hex beyond the side that is nearest to a point. Unless `atAll`, the point must be close to that side. */
  beyond(hex, point, atAll = false) {
    const other = nearest(this.around(hex), point);
    return other && (atAll || distance(other, point) - distance(hex, point) < 2 * NEAR_A_SIDE) ? other : null;
  }

  /** The name of the side of `hex` that is nearest to a point. */
  direction(hex, point) {
    const names = this.isFlat ? ["SE", "S", "SW", "NW", "N", "NE"] : ["E", "SE", "SW", "W", "NW", "NE"];
    const sixths = (Math.atan2(point.y - hex.y, point.x - hex.x) * 3) / Math.PI + (this.isFlat ? 0 : 0.5);
    return names[Math.floor(sixths + 6) % 6];
  }
}

/** The corners of the hexes, between which rivers run. */
export class Corners {
  #known = new Map();

  constructor(hexes) {
    this.hexes = hexes;
  }

  #of(hex) {
    return this.hexes.corners.map((corner) => {
      const [x, y] = [hex.x + corner.x, hex.y + corner.y];
      const key = [x - this.hexes.origin[0], y - this.hexes.origin[1]].map((part) => Math.round(part + 0.13)).join();
      if (!this.#known.has(key)) this.#known.set(key, { key, x, y });
      return this.#known.get(key);
    });
  }

  #near(point, reach) {
    return [...new Set(this.hexes.near(point, reach).flatMap((hex) => this.#of(hex)))];
  }

  at(point) {
    return nearest(this.#near(point, 1.6 * RADIUS), point);
  }

  around(corner) {
    return this.#near(corner, RADIUS + 1).filter((other) => Math.abs(distance(other, corner) - RADIUS) < 1);
  }

  between(from, to) {
    return wayBetween(this, from, to);
  }

  step(corner, across, down, isOther) {
    const progress = (other) => (other.x - corner.x) * across + (other.y - corner.y) * down;
    const ahead = this.around(corner).filter((other) => progress(other) > 1);
    return ahead.sort((one, other) => one.x + one.y - other.x - other.y).at(isOther ? -1 : 0);
  }

  outline({ x, y }) {
    return `M${x - 5} ${y}a5 5 0 1 0 10 0a5 5 0 1 0-10 0`;
  }

  /** The hexes on the left and on the right of the way from one corner to the next, or null at the map's rim. */
  side(from, to) {
    const hexes = this.hexes.near(midpoint(from, to), APOTHEM + 1);
    const rightward = (hex) => (to.x - from.x) * (hex.y - from.y) - (to.y - from.y) * (hex.x - from.x);
    return hexes.length === 2 ? hexes.sort((one, other) => rightward(one) - rightward(other)) : null;
  }
}

export class Boxes {
  #pen = document.createElement("canvas").getContext("2d");

  constructor(boxes) {
    this.all = boxes.map((box) => ({ ...box, key: box.label, shape: new Path2D(box.outline) }));
    this.byKey = new Map(this.all.map((box) => [box.key, box]));
  }

  at({ x, y }) {
    return this.all.findLast((box) => this.#pen.isPointInPath(box.shape, x, y, "evenodd")) ?? null;
  }

  between(_, to) {
    return [to];
  }

  step(box, across, down) {
    const progress = (other) => (other.x - box.x) * across + (other.y - box.y) * down;
    const ahead = this.all.filter((other) => progress(other) > distance(other, box) / 4);
    return least(ahead, (other) => 3 * distance(other, box) - 2 * progress(other));
  }

  outline(box) {
    return box.outline;
  }
}

/** Rows and columns of places: slots for boxes, the cells of a drawn map, or the pixels of a picture. */
export class Lattice {
  #known = new Map();

  constructor({ kind, x, y }) {
    Object.assign(this, { kind, axes: [x, y] });
  }

  cell(...places) {
    if (places.some((place, axis) => place < 0 || place >= this.axes[axis].count)) return null;
    const key = places.join();
    if (!this.#known.has(key)) {
      const [x, y] = places.map((place, axis) => this.axes[axis].start + place * this.axes[axis].pitch);
      const written = places.map((place, axis) => this.axes[axis].first + place * this.axes[axis].step);
      this.#known.set(key, { key, x, y, places, written });
    }
    return this.#known.get(key);
  }

  get all() {
    const [columns, rows] = this.axes.map((axis) => [...Array(axis.count).keys()]);
    return columns.flatMap((column) => rows.map((row) => this.cell(column, row)));
  }

  at({ x, y }) {
    return this.cell(...[x, y].map((part, axis) => Math.round((part - this.axes[axis].start) / this.axes[axis].pitch)));
  }

  around({ places: [column, row] }) {
    const cells = [this.cell(column - 1, row), this.cell(column + 1, row), this.cell(column, row - 1)];
    return [...cells, this.cell(column, row + 1)].filter(Boolean);
  }

  within({ places: [column, row] }, steps) {
    const offsets = Array.from({ length: 2 * steps + 1 }, (_, place) => place - steps);
    return offsets.flatMap((across) => offsets.map((down) => this.cell(column + across, row + down))).filter(Boolean);
  }

  between(from, to) {
    return this.kind === "cells" ? wayBetween(this, from, to) : [to];
  }

  step({ places: [column, row] }, across, down, isFine) {
    const stride = this.kind === "pixels" && !isFine ? Math.ceil(this.axes[0].count / 100) : 1;
    return this.cell(column + across * stride, row + down * stride);
  }

  outline({ x, y }) {
    const share = this.kind === "slots" ? 0.78 : 1;
    const [width, height] = this.axes.map((axis) => (this.kind === "pixels" ? 40 : axis.pitch * share));
    return `M${x - width / 2} ${y - height / 2}h${width}v${height}h${-width}z`;
  }
}

/** Any point at all. */
export const anywhere = {
  at: ({ x, y }) => ({ key: `${x},${y}`, x, y }),
  between: (_, to) => [to],
  step: ({ x, y }, across, down, isFine) =>
    anywhere.at({ x: x + across * (isFine ? 1 : 8), y: y + down * (isFine ? 1 : 8) }),
  outline: ({ x, y }) => `M${x - 14} ${y}h10m8 0h10M${x} ${y - 14}v10m0 8v10`,
};
