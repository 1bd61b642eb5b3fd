// The board on the screen: Python's drawing, and over it the strokes that are not yet written and the cursor.

import { drawn, fill, html, svg } from "../dom.js";
import { Camera } from "../table/camera.js";
import { Boxes, Corners, Hexes, Lattice } from "./grids.js";

const READABLE = 0.6;
const BLOCK_REACH = 420; // From the middle of a block of labels to beyond its corners.
const CLEAR_OF_THE_RIM = 40;
// What follows the pointer lies on a glass of its own, so that the browser need not draw the land again beneath it.
const ON_PAPER = ["pictures", "picture", "holes", "land", "guides", "counters"];
const ON_GLASS = ["wet", "cursor"];

export class Sheet {
  board = null;
  #markup = new Map();
  #labels = [];
  #hasRoom = false;

  constructor() {
    this.layers = Object.fromEntries(
      [...ON_PAPER, ...ON_GLASS].map((name) => [name, svg("g", { class: `paint-${name}` })]),
    );
    const sheets = [ON_PAPER, ON_GLASS].map((names) =>
      svg(
        "svg",
        {},
        names.map((name) => this.layers[name]),
      ),
    );
    const world = (this.world = html("div", { class: "paint-world", "aria-hidden": "true" }, sheets));
    this.stage = html(
      "div",
      { class: "paint-stage", tabindex: 0, role: "application", "aria-label": "The map" },
      world,
    );
    this.camera = new Camera(this.stage, world, { onClick() {}, onHover() {}, onRest: () => this.#showLabels() });
  }

  show(board) {
    const sizeOf = (one) => JSON.stringify([one?.name, one?.hexes?.columns, one?.hexes?.rows, one?.picture?.matrix]);
    const isNew = sizeOf(board) !== sizeOf(this.board);
    const { x, y, width, height } = board.bounds;
    const hasGrown = !board.hexes && JSON.stringify(board.bounds) !== JSON.stringify(this.board?.bounds);
    this.board = board;
    this.spaces = board.hexes ? new Hexes(board.shape, board.hexes) : new Boxes(board.boxes);
    this.corners = board.hexes && new Corners(this.spaces);
    this.lattice = board.lattice && new Lattice(board.lattice);
    for (const [name, value] of Object.entries({ width, height, viewBox: [x, y, width, height].join(" ") })) {
      for (const sheet of this.world.children)
        if (sheet.getAttribute(name) !== String(value)) sheet.setAttribute(name, value);
    }
    this.world.classList.toggle("on-picture", Boolean(board.picture?.markup));
    const holes = this.spaces.all.filter((space) => space.terrain === null);
    fill(this.layers.holes, this.outlined(holes));
    this.draw("picture", board.picture?.markup ?? "");
    this.draw("land", board.land);
    this.draw("counters", board.counters);
    this.#labels = [...this.layers.land.querySelectorAll(".labels > g")].map((element) => {
      const [across, down] = element.dataset.near.split(" ").map(Number);
      return { element, x: across - x, y: down - y };
    });
    this.camera.extent = { x: 0, y: 0, width, height };
    if (isNew || hasGrown) this.fit();
    this.#showLabels();
  }

  /** Only what differs is put into the page, since laying out a large map again would take far longer. */
  draw(layer, markup) {
    if (this.#markup.get(layer) === markup) return;
    this.#markup.set(layer, markup);
    patch(this.layers[layer], drawn(markup));
  }

  fit() {
    const { bounds, size, boxes } = this.board;
    const drawing = { x: -bounds.x, y: -bounds.y, width: size[0], height: size[1] };
    this.camera.frame(boxes && !this.#hasRoom ? drawing : this.camera.extent);
  }

  /** Whether the empty places round a board of boxes are wanted in sight. */
  makeRoom(isWanted) {
    if (isWanted === this.#hasRoom) return;
    this.#hasRoom = isWanted;
    if (this.lattice?.kind === "slots") this.fit();
  }

  /** Text is what a browser draws slowest, so only labels that can be read are shown. */
  #showLabels() {
    const { camera } = this;
    for (const block of this.#labels) {
      block.element.classList.toggle("near", camera.scale > READABLE && camera.sees(block, BLOCK_REACH));
    }
  }

  pointOf(event) {
    const { x, y } = this.camera.toWorld(event);
    return { x: x + this.board.bounds.x, y: y + this.board.bounds.y };
  }

  /** Where a point of the board is in the stage. */
  inStage({ x, y }) {
    const { camera, board } = this;
    return { x: (x - board.bounds.x) * camera.scale + camera.x, y: (y - board.bounds.y) * camera.scale + camera.y };
  }

  get middle() {
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    return this.pointOf({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  keepInSight(point) {
    const { x, y } = this.inStage(point);
    const shortfall = (at, room) => Math.max(0, CLEAR_OF_THE_RIM - at) + Math.min(0, room - CLEAR_OF_THE_RIM - at);
    const shift = [shortfall(x, this.stage.clientWidth), shortfall(y, this.stage.clientHeight)];
    if (shift.some(Boolean)) this.camera.pan(...shift);
  }

  outlined(targets, attributes = {}, grid = this.spaces) {
    return svg("path", { d: [...targets].map((target) => grid.outline(target)).join(""), ...attributes });
  }
}

const madeFrom = new WeakMap(); // An element's markup as it came. A label's class changes afterwards.

/** Gives an element the children of another, keeping those that it has. The drawing's named groups are gone into. */
function patch(element, wanted) {
  const old = new Map([...element.children].map((child) => [madeFrom.get(child), child]));
  const children = [...wanted.children].map((child) => {
    const isGroup = child.hasAttribute("class");
    const markup = (isGroup ? child.cloneNode() : child).outerHTML;
    const kept = old.get(markup) ?? (isGroup ? child.cloneNode() : child);
    old.delete(markup);
    madeFrom.set(kept, markup);
    if (isGroup) patch(kept, child);
    return kept;
  });
  const staying = new Set(children);
  for (const child of [...element.children]) if (!staying.has(child)) child.remove();
  let next = element.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else element.insertBefore(child, next);
  }
}
