// Dice, as they lie after a roll and as they are offered to someone who rolls real ones.

import { html, svg } from "./dom.js";
import { faceOf } from "./titles.js";

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const TINTS = ["#fff", "#dcebc8", "#f8dcc0", "#fdf0b4", "#d3e3f5", "#ecd6ec", "#d5eeea", "#e4e0d6"];

function numbered(face, pipped) {
  const marks = pipped
    ? PIPS[face - 1].map((pip) =>
        svg("circle", { cx: 5.5 + 4.5 * (pip % 3), cy: 5.5 + 4.5 * Math.floor(pip / 3), r: 1.8 }),
      )
    : svg("text", { x: 10, y: 14, "text-anchor": "middle", "font-size": face > 99 ? 7 : 11 }, String(face));
  return svg(
    "svg",
    { viewBox: "0 0 20 20", class: "die", role: "img", "aria-label": face },
    svg("rect", { x: 0.5, y: 0.5, width: 19, height: 19, rx: 4 }),
    marks,
  );
}

function worded(face) {
  const { title, place } = faceOf(face);
  return html("span", { class: "die worded", style: { background: TINTS[place % TINTS.length] } }, title);
}

const isNumber = (face) => /^-?\d+$/.test(face);

// `among` are the faces that decide whether numbers are shown as pips.
export function die(face, among) {
  const pipped = among.every((other) => other >= 1 && other <= 6);
  return isNumber(face) ? numbered(Number(face), pipped) : worded(face);
}

export const dice = (faces, among = faces) =>
  html(
    "span",
    { class: "dice" },
    faces.map((face) => die(face, among)),
  );
