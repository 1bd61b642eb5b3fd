// The maps, which are drawn once, and what lies over them, which is patched.

import { Camera } from "./camera.js";
import { showPiles } from "./cards.js";
import { button, byId, drawn, fill, grouped, html, picture, svg } from "./dom.js";
import { titled, wordsOf } from "./titles.js";

const LEAVING_TIME = 600; // As long as `.leaving` takes in table.css.
const HEADING = 34;
const READABLE = 0.6;
const MOST_JUMPS = 6;
const NEAR_A_SMALL_AREA = [30, 30];

const isTouched = matchMedia("(pointer: coarse)").matches;
const leastClickable = (layer) => (layer.boxes ? 0.15 : isTouched ? 0.5 : 0.33);

function around(points, margin) {
  const least = (values) => values.reduce((a, b) => Math.min(a, b)) - margin;
  const most = (values) => values.reduce((a, b) => Math.max(a, b)) + margin;
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  return { x: least(xs), y: least(ys), width: most(xs) - least(xs), height: most(ys) - least(ys) };
}

const outlineOf = ({ x, y, edge, layer }) => `M${x} ${y}${edge ?? layer.edge}`;

const withHeading = ({ x, y, width, height }) => ({ x, y: y - HEADING, width, height: height + HEADING });

export class Board {
  map = null;
  spaces = new Map();
  pieces = new Map();
  holders = new Map();
  #sheets = new Map();
  #counters = new Map();
  #piles = []; // What can be clicked beside the map.
  #overlays = new Map();
  #pen = document.createElement("canvas").getContext("2d");
  #labels = [];
  #jumps = new Map();
  #linked = new Set();
  #inUse = null;
  #faded = new Set();

  // Handlers are given {space, pieces}: whatever lies under the pointer.
  constructor({ onClick, onHover }) {
    this.onClick = onClick;
    this.camera = new Camera(byId("stage"), byId("world"), {
      onClick: (event) => onClick(this.#under(event), event),
      onHover: (event) => {
        const spot = event && this.#under(event);
        this.#outline("hovered", spot?.space ? [spot.space] : []);
        onHover(spot, event);
      },
      onRest: () => {
        this.#showLabels();
        const faced = this.#jumps.size > 1 && this.#faced?.name;
        for (const [name, jump] of this.#jumps) jump.ariaPressed = String(name === faced);
        // Marks keep their weight on the screen, however far off the map is.
        byId("pieces").style.setProperty("--weight", `${Math.min(4, Math.max(1, 1.3 / this.camera.scale))}px`);
      },
    });
    byId("zoom-in").onclick = () => this.camera.zoom(1.4);
    byId("zoom-out").onclick = () => this.camera.zoom(1 / 1.4);
  }

  setMap(map) {
    const shapeOf = (layers) => JSON.stringify(layers?.map((layer) => layer.bounds));
    const reshaped = shapeOf(this.map?.layers) !== shapeOf(map.layers);
    this.map = map;
    this.spaces = new Map(
      map.layers.flatMap((layer) => layer.spaces.map((space) => [space.name, { ...space, layer }])),
    );
    const sheets = map.layers.map((layer) => {
      const key = JSON.stringify([layer.name, layer.title, layer.bounds]) + layer.markup;
      return [key, this.#sheets.get(key) ?? this.#sheet(layer)];
    });
    for (const [key, sheet] of this.#sheets) if (!sheets.some(([kept]) => kept === key)) sheet.remove();
    this.#sheets = new Map(sheets);
    byId("maps").append(...sheets.map(([, sheet]) => sheet).filter((sheet) => !sheet.isConnected));
    this.#labels = sheets.flatMap(([, sheet], index) =>
      [...sheet.querySelectorAll(".labels > g")].map((element) => {
        const [[x, y], { bounds }] = [element.dataset.near.split(" ").map(Number), map.layers[index]];
        return { element, x: x + bounds.x, y: y + bounds.y };
      }),
    );
    const corners = map.layers.map(({ bounds }) => ({ x: bounds.x + bounds.width, y: bounds.y + bounds.height }));
    const extent = (this.camera.extent = around([{ x: 0, y: 0 }, { x: 1, y: 1 }, ...corners], 0));
    byId("pieces").setAttribute("width", extent.width);
    byId("pieces").setAttribute("height", extent.height);
    this.#jumps = new Map(
      map.layers.map((layer) => [
        layer.name,
        button(layer.short_title, () => this.#look(layer), { title: layer.title }),
      ]),
    );
    fill(byId("layers"), [...this.#jumps.values()], map.layers.length > 1 && button("All", () => this.#look(null)));
    if (reshaped) this.#inUse = null;
    this.#fade();
    const crossings = map.links.map(([, ...ends]) => ends.slice(0, 2).map((end) => this.spaces.get(end)?.layer.name));
    this.#linked = new Set(crossings.filter(([here, there]) => here !== there).flat());
    this.#showLabels();
  }

  #sheet({ bounds, title, markup, boxes }) {
    const style = { left: `${bounds.x}px`, top: `${bounds.y}px`, width: `${bounds.width}px` };
    const drawing = svg("svg", { width: bounds.width, height: bounds.height }, drawn(markup));
    return html("figure", { style, class: boxes ? "boxes" : null }, html("figcaption", {}, title), drawing);
  }

  // Text is what a browser draws slowest, so only labels that can be read are kept on the page.
  #showLabels() {
    for (const block of this.#labels) {
      block.element.classList.toggle("near", this.camera.scale > READABLE && this.camera.sees(block, 420));
    }
  }

  // A layer that nothing leads to, such as a battlefield, is worth a look only while there are pieces on it.
  #followPlay(stacks) {
    const { camera, map } = this;
    const occupied = new Set(stacks.map((stack) => this.spaceOf(stack.pieces[0])?.layer.name));
    const [before, now] = [this.#inUse, map.layers.filter(({ name }) => occupied.has(name) || this.#linked.has(name))];
    this.#inUse = new Set(now.map((layer) => layer.name));
    const fresh = before ? now.filter((layer) => !before.has(layer.name)) : [];
    const opened = fresh.find((layer) => !layer.boxes);
    const hasClosed = before?.has(this.#faced?.name) && !this.#inUse.has(this.#faced.name);
    for (const [name, jump] of this.#jumps)
      jump.classList.toggle("idle", map.layers.length > MOST_JUMPS && !this.#inUse.has(name));
    if (before && !opened && !hasClosed) return fresh.forEach(({ name }) => this.#unfade(name));
    this.#look(camera.scaleFor(camera.extent) > 0.75 ? null : opened || now[0] || map.layers[0]);
  }

  // The layer at the middle of the window, or nearest to it.
  get #faced() {
    const { x, y } = this.camera.middle;
    const gap = (at, start, size) => Math.max(0, start - at, at - start - size);
    const away = ({ bounds }) => Math.hypot(gap(x, bounds.x, bounds.width), gap(y, bounds.y, bounds.height));
    return this.map?.layers.reduce((best, layer) => (best && away(best) <= away(layer) ? best : layer), null);
  }

  #unfade(name) {
    this.#faded.delete(name);
    this.#fade();
  }

  // Frames part of a layer, all of it, or the whole table. Other layers that are not in use fade.
  #look(layer, bounds = layer ? withHeading(layer.bounds) : this.camera.extent) {
    this.#faded = new Set(
      this.map.layers
        .filter((other) => layer && other !== layer && !this.#inUse?.has(other.name))
        .map(({ name }) => name),
    );
    this.#fade();
    this.camera.frame(bounds);
  }

  #fade() {
    [...this.#sheets.values()].forEach((sheet, index) =>
      sheet.classList.toggle("faded", this.#faded.has(this.map.layers[index].name)),
    );
  }

  // Brings some spaces into the window, if none of them can be seen well enough to click.
  // It keeps to the layer of the `anchor`, a space, or else to the one in the window, if any of them is there.
  reveal(names, anchor = null) {
    const { camera } = this;
    const spaces = names.map((name) => this.spaces.get(name)).filter(Boolean);
    const inSight = (space) =>
      camera.scale > leastClickable(space.layer) && camera.sees(space, -20) && !this.#faded.has(space.layer.name);
    if (camera.isHidden || !spaces.length || spaces.some(inSight)) return;
    const preferred = [this.spaces.get(anchor)?.layer, this.#faced, spaces[0].layer];
    const layer = preferred.find((layer) => spaces.some((space) => space.layer === layer));
    const there = spaces.filter((space) => space.layer === layer);
    const near = around(there, Math.min(330, camera.stage.clientWidth / 3));
    // A few boxes beside a map are easier chosen in the panel, so it is the map that is shown.
    const beyond =
      layer.boxes &&
      spaces.length <= 14 &&
      this.map.links
        .flatMap(([, start, end]) => (names.includes(start) ? [end] : names.includes(end) ? [start] : []))
        .filter((name) => this.spaces.get(name)?.layer.boxes === false);
    if (beyond.length) return this.reveal(beyond);
    if (camera.scaleFor(layer.bounds) > leastClickable(layer)) this.#look(layer);
    else
      this.#look(
        layer,
        camera.scaleFor(near) > Math.max(0.45, leastClickable(layer))
          ? near
          : around([there[0]], Math.min(500, camera.stage.clientHeight * 0.7)),
      );
  }

  spaceOf(piece) {
    return this.spaces.get(this.pieces.get(piece)?.space);
  }

  // Whether a piece has a counter of its own on the map.
  isStanding(name) {
    const piece = this.pieces.get(name);
    return Boolean(piece?.space) && !piece.holder;
  }

  setPosition({ view, stacks, places, over_counters, trays, piles }, exits) {
    this.pieces = new Map(view.pieces.map((piece) => [piece.name, piece]));
    this.holders = new Map(Object.entries(view.holders));
    const old = this.#counters;
    this.#counters = new Map(stacks.map((stack) => [stack.pieces[0], this.#counter(old.get(stack.pieces[0]), stack)]));
    for (const [name, counter] of old) {
      if (this.#counters.has(name)) continue;
      const exit = !this.spaceOf(name) && exits.findLast(({ pieces }) => pieces.includes(name));
      if (exit) this.#seeOff(counter, this.spaces.get(exit.spaces[0]) ?? counter);
      else counter.element.remove();
    }
    this.#overlay("places", places);
    this.#overlay("over-counters", over_counters);
    this.#piles = showPiles(piles, view, this.map, this.onClick);
    fill(
      byId("reserves"),
      trays.map((tray) => this.#tray(tray)),
    );
    byId("reserves").hidden = !trays.length;
    this.#showPlans(view);
    this.#followPlay(stacks);
  }

  #overlay(id, markup) {
    if (this.#overlays.get(id) !== markup) fill(byId(id), drawn(markup));
    this.#overlays.set(id, markup);
  }

  // A counter that leaves the map slides to its last space, and fades there.
  #seeOff({ element, scale }, { x, y }) {
    element.removeAttribute("data-piece");
    element.setAttribute("class", "leaving");
    element.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    setTimeout(() => element.remove(), LEAVING_TIME);
  }

  #tray({ title, key, piles }) {
    const buttons = piles.map(({ pieces, markup, caption }) => {
      const onClick = (event) => this.onClick({ space: null, pieces }, event);
      const element = button([picture(markup), caption && html("small", {}, caption)], onClick, {
        "aria-label": [...pieces.map(titled), caption].filter(Boolean).join(", "),
        "data-piece": pieces[0],
      });
      this.#piles.push({ pieces, element });
      return element;
    });
    const meanings = key.map((meaning) => html("small", {}, meaning));
    return [html("p", {}, title, meanings), buttons];
  }

  // A line from each piece to where its sealed order sends it.
  #showPlans({ orders }) {
    const plans = orders.map((order) => {
      const [, piece, ...rest] = wordsOf(order);
      const target = rest.map((word) => this.spaces.get(word) ?? this.spaceOf(word)).find(Boolean);
      return { spaces: [target?.name, this.spaceOf(piece)?.name], colour: "#a97400" };
    });
    this.trace("plans", plans);
  }

  #counter(old, stack) {
    const element =
      old?.element ?? byId("counters").appendChild(svg("g", { class: "counter", "data-piece": stack.pieces[0] }));
    if (old?.markup !== stack.markup) {
      fill(
        element,
        svg("rect", { class: "ring", x: -22.5, y: -22.5, width: 46, height: 46, rx: 7 }),
        drawn(stack.markup),
      );
    }
    if (!old || old.x !== stack.x || old.y !== stack.y || old.scale !== stack.scale) {
      element.style.transform = `translate(${stack.x}px, ${stack.y}px) scale(${stack.scale})`;
    }
    return { ...stack, element };
  }

  // `roles` gives "ready", "target", "chosen" or "subject" for some pieces. `aimed` are spaces that are settled already.
  highlight(spaces, roles, { waypoints = [], aimed = [] } = {}) {
    this.#outline("aimed", aimed);
    this.#outline("reachable", spaces);
    this.#outline("waypoints", waypoints);
    const open = spaces.map((name) => this.spaces.get(name)).filter(Boolean);
    byId("dots").setAttribute("d", open.map(({ x, y }) => `M${x} ${y}h.1`).join(""));
    for (const { element, pieces } of [...this.#counters.values(), ...this.#piles]) {
      const role =
        ["chosen", "target", "ready", "subject"].find((role) => pieces.some((piece) => roles.get(piece) === role)) ??
        "";
      if (element.dataset.role !== role) element.dataset.role = role;
    }
    const choosable = [...roles].filter(([, role]) => role === "ready" || role === "target");
    const standing = choosable.map(([piece]) => this.isStanding(piece) && this.spaceOf(piece)).filter(Boolean);
    const counts = grouped(open.length ? open : standing, (space) => space.layer.name);
    for (const [name, jump] of this.#jumps)
      jump.dataset.count = this.#jumps.size > 1 ? (counts.get(name)?.length ?? "") : "";
  }

  bar(space) {
    this.#outline("barred", space ? [space] : []);
  }

  #outline(id, names) {
    const outline = names
      .map((name) => this.spaces.get(name))
      .filter(Boolean)
      .map(outlineOf)
      .join("");
    if (byId(id).getAttribute("d") !== outline) byId(id).setAttribute("d", outline);
  }

  // Draws routes, each a list of spaces, in the group "route", "plans" or "trails".
  // A step to another layer is left as a gap.
  trace(id, routes) {
    fill(
      byId(id),
      routes.map(({ spaces, colour }) => {
        const steps = spaces.map((name) => this.spaces.get(name)).filter(Boolean);
        const d = steps
          .map(({ x, y, layer }, index) => `${steps[index - 1]?.layer === layer ? "L" : "M"}${x} ${y}h.1`)
          .join("");
        // Old moves from box to box would only hide the roads.
        return (
          steps.length > 1 &&
          (id !== "trails" || !steps.every((step) => step.layer.boxes)) && [
            svg("path", { d, class: "casing" }),
            svg("path", { d, stroke: colour }),
            svg("circle", { cx: steps[0].x, cy: steps[0].y, r: 4.5, fill: colour }),
          ]
        );
      }),
    );
  }

  #under(event) {
    const counter = this.#counters.get(event.target.closest?.(".counter")?.dataset.piece);
    if (counter) return { space: this.pieces.get(counter.pieces[0]).space, pieces: counter.pieces };
    const space = this.#spaceAt(this.camera.toWorld(event));
    const stacks = space && !space.layer.boxes ? [...this.#counters.values()] : [];
    const pieces = stacks
      .flatMap((stack) => stack.pieces)
      .filter((piece) => this.pieces.get(piece).space === space.name);
    return { space: space?.name ?? null, pieces };
  }

  #spaceAt({ x, y }) {
    let [nearest, least] = [null, Infinity];
    for (const space of this.spaces.values()) {
      const [across, down] = [Math.abs(space.x - x), Math.abs(space.y - y)];
      if (space.edge && this.#pen.isPointInPath((space.path ??= new Path2D(outlineOf(space))), x, y)) return space;
      const reach = space.edge ? NEAR_A_SMALL_AREA : space.layer.reach;
      if (across > reach[0] || down > reach[1]) continue;
      if (Math.hypot(across, down) < least) [nearest, least] = [space, Math.hypot(across, down)];
    }
    return nearest;
  }
}
