// All that is known of the space and the pieces that were clicked.

import { call } from "./api.js";
import { button, byId, fill, html, picture, sentence, spaced, spoken } from "./dom.js";
import { number } from "./explain.js";
import { kindTitle, pieceTitle, placeTitle, titled } from "./titles.js";

const MOST_PIECES = 120;

export function describeSpace({ map, spaces }, name) {
  const space = spaces.get(name);
  if (!space) return "";
  const region = map.regions.find((region) => region.name === space.region);
  const title = region && (region.label || spaced(region.name));
  const land = region?.terrain && !title.includes(spaced(region.terrain)) ? ` (${spaced(region.terrain)})` : "";
  const facts = [space.terrain, ...space.marks]
    .filter((name) => !space.layer.boxes || name !== map.terrains[0].name)
    .map(spaced);
  const where = space.layer.boxes ? spaced(space.label) : name;
  return [where, placeTitle(name), ...facts, space.elevation && `height ${space.elevation}`, region && title + land]
    .filter(Boolean)
    .join(" · ");
}

function surroundings({ map }, name) {
  const lines = new Map();
  const add = (words, other) => lines.set(words, [...(lines.get(words) ?? []), other]);
  for (const [terrain, atop, below] of map.sides) {
    if (atop === name) add(`${spaced(terrain)}${map.level.includes(terrain) ? "" : " (upper side)"} toward`, below);
    if (below === name) add(`${spaced(terrain)} toward`, atop);
  }
  for (const [terrain, start, end, both] of map.links) {
    if (start === name) add(`${spaced(terrain)} to`, end);
    if (end === name) add(`${spaced(terrain)} ${both ? "to" : "from"}`, start);
  }
  const brief = (names) => (names.length > 4 ? `${names.length} spaces` : names.map(spaced).join(", "));
  return [...lines].map(([words, names]) => `${words} ${brief(names)}`).join(". ");
}

// The values of a place in each table that lists it, and who holds it.
function standing({ map, holders }, name) {
  const lines = map.places.flatMap((table) =>
    table.spaces
      .filter((row) => row.space === name)
      .map((row) => {
        const values = Object.entries(row.values).map(([column, value]) => `${spaced(column)} ${spoken(value)}`);
        return [table.label || spaced(table.name), values.join(", ")].filter(Boolean).join(": ");
      }),
  );
  return [...lines, holders.get(name) && `Held by ${spaced(holders.get(name))}`].filter(Boolean).join(". ");
}

function condition({ steps, steps_left, spent, off_map }, { step_word }) {
  const strength = steps > 1 && `${steps_left} of ${steps} ${step_word}s`;
  return [strength, spent && "spent", off_map && "has left the map"].filter(Boolean).join(", ");
}

const isBlank = (value) => !value || value.length === 0 || value === "nobody" || value === "nowhere";

export class Inspector {
  #spot = null;
  #ticket = 0;

  // `where` gives the seat that is looking and the place in the replay.
  constructor(board, where) {
    Object.assign(this, { board, where });
  }

  close() {
    this.#ticket++;
    this.#spot = null;
    byId("inspector").hidden = true;
  }

  refresh() {
    return this.#spot && this.show(this.#spot);
  }

  async show(spot) {
    const { board } = this;
    const piece = board.pieces.get(spot.pieces[0]);
    const space = piece ? piece.space : spot.space;
    if (!piece && !board.spaces.has(space)) return this.close();
    const all = [...board.pieces.values()];
    const others = all.filter((other) =>
      piece ? other.holder === piece.name : other.space === space && !other.holder,
    );
    const names = [...new Set([piece?.name, ...others.map((other) => other.name)])]
      .filter(Boolean)
      .slice(0, MOST_PIECES);
    const ticket = ++this.#ticket;
    this.#spot = spot;
    const { pieces } = names.length
      ? await call("pieces", { ...this.where(), names }).catch(() => ({ pieces: [] }))
      : { pieces: [] };
    if (ticket !== this.#ticket) return;
    const rest = pieces.slice(piece ? 1 : 0);
    fill(
      byId("inspector"),
      button("×", () => this.close(), { class: "close", "aria-label": "Close" }),
      piece && pieces[0] && this.#piece(piece, pieces[0]),
      rest.length > 0 &&
        html(
          "div",
          { class: "chips" },
          rest.map(({ name, face }) =>
            button(picture(face), () => this.show({ space, pieces: [name] }), {
              class: "bare",
              title: titled(name),
              "aria-label": titled(name),
            }),
          ),
        ),
      html("p", { class: "aside" }, html("b", {}, describeSpace(board, space))),
      html("p", { class: "aside" }, standing(board, space)),
      html("p", { class: "aside" }, surroundings(board, space)),
    );
    byId("inspector").hidden = false;
  }

  #piece(piece, { face, numbers }) {
    const { map } = this.board;
    const printed = map.kinds.find((kind) => kind.name === piece.kind)?.attributes ?? {};
    const family = map.families.find(({ name }) => name === piece.family);
    const labels = new Map(family.attributes.map(({ name, label }) => [name, label]));
    const facts = Object.entries({ ...printed, ...piece.attributes, ...piece.face, facing: piece.facing }).filter(
      ([, value]) => !isBlank(value),
    );
    const side =
      piece.owner === piece.controller
        ? (piece.owner ?? "neutral")
        : `owned by ${piece.owner ?? "nobody"}, controlled by ${piece.controller ?? "nobody"}`;
    const kind = piece.kind && !piece.title && !piece.name.startsWith(piece.kind) && kindTitle(piece.kind);
    const remarks = [kind, side, piece.holder && `with ${pieceTitle(piece.holder)}`, condition(piece, family)];
    return html(
      "div",
      { class: "piece" },
      picture(face),
      html(
        "div",
        {},
        html("h3", {}, pieceTitle(piece.name), " ", html("small", {}, remarks.filter(Boolean).join(", "))),
        html(
          "p",
          { class: "facts" },
          facts.map(([name, value]) =>
            html(
              "span",
              { title: labels.get(name) || null },
              sentence(name),
              value !== true && [" ", html("b", {}, titled(spoken(value)))],
            ),
          ),
        ),
        numbers.length > 0 &&
          html("details", { class: "aside" }, html("summary", {}, "What the rules work out"), numbers.map(number)),
      ),
    );
  }
}
