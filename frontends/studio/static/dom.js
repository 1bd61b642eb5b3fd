// The table's builders of elements, and what the studio adds to them.

import { html } from "./table/dom.js";

export { button, byId, download, drawn, fill, html, sentence, svg } from "./table/dom.js";

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A message, in which what stands between backticks is code. */
export const withCode = (words) => words.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));

/** Lets the arrow keys, Home and End move among the buttons in `container`. */
export function arrowsWithin(container, onReach = () => {}) {
  container.addEventListener("keydown", (event) => {
    const items = [...container.querySelectorAll("button:enabled")];
    const here = items.indexOf(document.activeElement);
    const [before, after] = [here - 1, (here + 1) % items.length];
    const place = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after, Home: 0, End: -1 }[
      event.key
    ];
    if (place === undefined) return;
    event.preventDefault();
    items.at(place).focus();
    onReach(items.at(place));
  });
}
