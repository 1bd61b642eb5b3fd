// The pieces that the palettes are made of.

import { arrowsWithin, button, drawn, html, svg } from "../dom.js";

export const sample = (markup, size = 32) =>
  svg("svg", { viewBox: `${-size / 2} ${-size / 2} ${size} ${size}`, "aria-hidden": "true" }, drawn(markup));

export const icon = (path) =>
  svg("svg", { viewBox: "0 0 24 24", class: "paint-icon", "aria-hidden": "true" }, svg("path", { d: path }));

/** One of several, with one stop for the Tab key. An entry is {key, words, picture, hint}. */
export function choices(label, entries, chosen, onChoose, attributes = {}) {
  const first = entries.some((entry) => entry.key === chosen) ? chosen : entries[0]?.key;
  const buttons = entries.map(({ key, words, picture, hint }) =>
    button([picture, words && html("span", {}, words)], () => onChoose(key), {
      "aria-pressed": String(key === chosen),
      "aria-label": !words && hint,
      "data-focus": `${label}:${key}`,
      tabindex: key === first ? 0 : -1,
      title: hint,
    }),
  );
  const group = html("div", { role: "group", "aria-label": label, class: "paint-choices", ...attributes }, buttons);
  arrowsWithin(group, (reached) => reached.click());
  return group;
}

export const action = (words, onClick, attributes = {}) =>
  button(words, onClick, { "data-focus": words, ...attributes });

export const adding = (words, onClick) => action(`${words}…`, onClick, { class: "paint-add" });

const renewedFrom = new WeakMap();

/** Fills an element, unless it would look just as it does. A button that was replaced in mid-click would miss it. */
export function renew(element, ...children) {
  const wanted = html("div", {}, children);
  if (renewedFrom.get(element) === wanted.innerHTML) return;
  renewedFrom.set(element, wanted.innerHTML);
  element.replaceChildren(...wanted.childNodes);
}

/** Rebuilds part of the page, and gives the keyboard back to the control that had it. */
export function keepingFocus(root, rebuild) {
  const key = root.contains(document.activeElement) && document.activeElement.dataset.focus;
  rebuild();
  if (key) [...root.querySelectorAll("[data-focus]")].find((control) => control.dataset.focus === key)?.focus();
}
