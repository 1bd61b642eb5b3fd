// Reasons and numbers, in the scenario's own words.

import { html, sentence, spoken } from "./dom.js";
import { titled } from "./titles.js";

const SIGNS = { set: "= ", times: "× ", "at least": "≥ ", "at most": "≤ " };

function amount({ effect, amount }) {
  if (effect === "forbid") return "no";
  if (effect === "waive") return "waived";
  if (effect === "add" && typeof amount === "number") return amount < 0 ? `−${-amount}` : `+${amount}`;
  return (SIGNS[effect] ?? "") + titled(spoken(amount));
}

const place = (reason) => (reason.file ? `${reason.file}:${reason.line}` : null);
// Whoever shows the table beside its source can lead from these to the line.
export const sourced = (reason) => ({ "data-file": reason.file, "data-line": reason.line, title: place(reason) });
export const ruling = (reason) => reason.ruling && html("span", { class: "ruling" }, "ruling");
const nameOf = (explanation) => sentence(explanation.question.split("(")[0]);

const subjects = (explanation) => titled(explanation.question.match(/\((.*)\)/s)?.[1] ?? "");

// Adding nothing, or a limit that was not reached, makes no difference.
const telling = ({ steps, value }) =>
  steps.filter(
    ({ effect, amount }) => !(effect === "add" && amount === 0) && !(effect.startsWith("at ") && amount !== value),
  );

// Parts that no rule changed add nothing to the line above them, unless they are summed with one that a rule did.
const isAmended = (explanation) =>
  telling(explanation).length > 1 || explanation.steps.some((step) => step.parts.some(isAmended));

function steps(explanation) {
  return html(
    "ul",
    { class: "steps" },
    telling(explanation).map((step) =>
      html(
        "li",
        sourced(step.reason),
        html("b", {}, amount(step)),
        html(
          "div",
          {},
          step.reason.label || nameOf(explanation),
          ruling(step.reason),
          step.parts.some(isAmended) && step.parts.map(part),
        ),
      ),
    ),
  );
}

function part(explanation) {
  const words = `${nameOf(explanation)} is ${titled(spoken(explanation.value))}`;
  if (isAmended(explanation)) return [html("p", { class: "part" }, `${words}:`), steps(explanation)];
  return typeof explanation.value === "number" && html("p", { class: "part" }, words);
}

export const number = (explanation) =>
  html(
    "div",
    { class: "number" },
    html(
      "div",
      { class: "total" },
      html("span", {}, nameOf(explanation), " ", html("small", {}, subjects(explanation))),
      " ",
      html("b", {}, titled(spoken(explanation.value))),
    ),
    steps(explanation),
  );

// The rules that changed some number, leaving out those that only pass another's change on.
function changes(explanation) {
  return telling(explanation).flatMap((step) => {
    const inside = step.parts.flatMap(changes);
    const isOwn = ["add", "times", "set"].includes(step.effect) && !inside.length && step.reason.label;
    return isOwn ? [{ step, of: explanation }] : inside;
  });
}

export function modifiers(explanations) {
  const found = new Map(explanations.flatMap(changes).map((one) => [one.of.question + one.step.reason.label, one]));
  const row = ({ step, of }) => {
    const whose = subjects(of).includes("[") ? "" : subjects(of); // Those of a whole group need no names.
    const words = html("div", {}, step.reason.label, ruling(step.reason), whose && ` (${whose})`);
    return html("li", sourced(step.reason), html("b", {}, amount(step)), words);
  };
  return found.size > 0 && html("ul", { class: "steps" }, [...found.values()].map(row));
}

export const reasons = (found) =>
  html(
    "ul",
    { class: "reasons" },
    found.map((reason) =>
      html(
        "li",
        sourced(reason),
        titled(reason.label),
        ruling(reason),
        " ",
        place(reason) && html("small", {}, place(reason)),
      ),
    ),
  );
