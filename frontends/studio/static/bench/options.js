// Asks for the values of a scenario's options.

import { button, html, sentence } from "../dom.js";

function fieldFor({ name, label, range, choices }, value) {
  const control = choices
    ? html(
        "select",
        { name },
        choices.map((choice) => html("option", { selected: choice === value }, choice)),
      )
    : html("input", { name, value, required: true, ...(range && { type: "number", min: range[0], max: range[1] }) });
  return html("label", { class: "option" }, html("span", {}, label || sentence(name)), control);
}

/** Those that differ from their defaults, by name, or null if it was cancelled. */
export async function askForOptions(studio, chosen, confirm) {
  const { options } = await studio.call("play.offer");
  if (!options.length) {
    const words = "This scenario has none. An option is a line such as this, and the rules can then use its name:";
    const example = html("code", {}, 'option turns: number = 6 in 1..20 "Turns until nightfall"');
    return studio.ask({ title: "Options", body: [html("p", {}, words), example] });
  }
  const body = options.map((option) =>
    fieldFor(option, new Map(Object.entries(chosen)).get(option.name) ?? option.default),
  );
  const form = await studio.ask({ title: "Options", body, confirm });
  if (!form) return null;
  const changed = options.filter((option) => form.get(option.name) !== option.default);
  return Object.fromEntries(changed.map(({ name }) => [name, form.get(name)]));
}

/** A button that keeps what was `chosen`, and says how much that is. */
export class OptionsButton {
  constructor(studio) {
    this.element = button("", async () =>
      this.take((await askForOptions(studio, this.chosen, "Use these")) ?? this.chosen),
    );
    this.take({});
  }

  take(chosen) {
    const count = Object.keys(chosen).length;
    this.chosen = chosen;
    this.element.textContent = count ? `Options: ${count} changed` : "Options…";
  }
}

export const BOTS = {
  greedy: "Sensible bots (greedy)",
  random: "Bots that play at random",
  search: "Stronger, slow bots (search)",
};
