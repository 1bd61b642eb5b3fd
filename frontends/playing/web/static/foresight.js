// What an action would do: its numbers, the chance of each result, and whether it could be undone.

import { html } from "./dom.js";
import { modifiers, number } from "./explain.js";
import { titled } from "./titles.js";

function chance({ result: [first, ...rest], probability, percentage }) {
  return html(
    "li",
    { style: { "--share": `${100 * probability}%` } },
    html("b", {}, percentage),
    html("span", {}, titled(first), rest.length > 0 && html("small", {}, titled(rest.join(". ")))),
  );
}

const chances = ({ roll, chances, exact }) =>
  roll &&
  html(
    "div",
    { class: "chances" },
    html("p", { class: "aside" }, `Roll ${titled(roll)}`, chances.length > 0 && !exact && ". The chances are about:"),
    html("ul", {}, chances.map(chance)),
  );

// Where the scenario sums the numbers up in its own words, their workings are for whoever asks.
const figures = ({ summary, numbers }) =>
  summary ? [html("p", { class: "summary" }, titled(summary)), modifiers(numbers)] : numbers.map(number);

const workings = ({ summary, numbers }) =>
  summary &&
  numbers.length > 0 &&
  html("details", { class: "aside" }, html("summary", {}, "How it is worked out"), numbers.map(number));

export const consequences = ({ sequel, warning }) =>
  (sequel || warning) &&
  html("p", { class: "aside" }, sequel, " ", warning && html("span", { class: "final" }, warning));

export const isTelling = (preview) => Boolean(preview?.summary || preview?.roll || preview?.numbers.length);

export const foresight = (preview) =>
  isTelling(preview) && html("div", { class: "foresight" }, figures(preview), chances(preview), workings(preview));
