// What players call things, where an action or a view has a name of one word.

import { spaced } from "./dom.js";

let pieces = new Map();
let scenario = { labels: {}, dice: [] };
let places = new Map();

export function takeScenario(map) {
  scenario = map;
  const rows = map.places.flatMap((table) => table.spaces);
  places = new Map(rows.filter((row) => row.title).map((row) => [row.space, row.title]));
}

export function takePieces(view) {
  pieces = new Map(view.pieces.filter((piece) => piece.title).map((piece) => [piece.name, piece.title]));
}

const entry = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined);

export const pieceTitle = (name) => pieces.get(name) ?? spaced(name);
export const placeTitle = (space) => places.get(space);
export const kindTitle = (name) => entry(scenario.labels.Kind, name) ?? spaced(name);

// A refusal, an explanation or a value, with titles for the names of pieces in it.
export const titled = (text) => text.replace(/[\p{L}\p{N}_]+/gu, (word) => pieces.get(word) ?? word);

// The words of an action after its name. A set's brackets are left out, and commas keep its titles apart.
export function titledWords(words) {
  const named = words.filter((word) => word !== "[" && word !== "]");
  const titles = named.map((word) => pieces.get(word) ?? places.get(word) ?? word);
  return titles.join(titles.some((title, place) => title !== named[place]) ? ", " : " ");
}

export const wordsOf = (action) => action.match(/[[\]]|[^\s[\]]+/g) ?? [];

export function titledAction(action) {
  const [verb = "", ...rest] = wordsOf(action);
  return `${spaced(verb)} ${titledWords(rest)}`.trim();
}

// A face of a die: its title, and its place among that die's different faces.
export function faceOf(name) {
  const die = scenario.dice.find(({ faces }) => faces.includes(name));
  const title = entry(entry(scenario.labels, die?.name), name) ?? spaced(name);
  return { title, place: die ? [...new Set(die.faces)].indexOf(name) : 0 };
}
