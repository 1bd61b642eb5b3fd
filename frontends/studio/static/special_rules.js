// The form that writes a special rule about one of a rule set's values or actions.

import { ask, field } from "./dialogs.js";
import { button, html, sentence, withCode } from "./dom.js";

const VERBS = { forbid: "Forbid", grant: "Make it so", add: "Add or take" };
const QUESTIONS = { forbid: "When is it forbidden?", grant: "When is it so?", add: "When is it added?" };
const HINT =
  "Use the names in your own game, each as one word: “Field gun” is `FieldGun`. Join conditions with `and` or `or`, " +
  "and use brackets if you mix them: `A and (B or C)`.";
const EXAMPLES = {
  Unit: (name) => `a unit, as in \`${name} is Tank\` or \`${name}.owner == Red\``,
  "set of Unit": (name) => `some units, as in \`any(one is Tank for one in ${name})\``,
  Space: (name) => `a place on the map, as in \`${name} has Woods\` or \`${name} in East\``,
  Player: (name) => `a side, as in \`${name} == Red\``,
  number: (name) => `a number, as in \`${name} > 2\``,
};

/** `write` is given the fields of the rule, and rejects if the compiler will not have it. */
export function rowFor(hook, write) {
  const verb = VERBS[hook.change];
  const attempt = (form) => {
    const { words, condition, amount = 0 } = Object.fromEntries(form);
    return write({ hook: hook.name, words, condition, amount: String(amount) });
  };
  const begin = () => ask({ title: "Write a special rule", body: bodyFor(hook), confirm: "Write it", attempt });
  const words = html("span", {}, hook.label || sentence(hook.name), " ", html("code", {}, hook.name));
  return html("div", { class: "setting" }, words, button(`${verb}…`, begin, { "aria-label": `${verb} ${hook.name}` }));
}

function bodyFor({ name, label, change, names }) {
  const told = Object.entries(names).map(([name, type]) =>
    html("li", {}, html("code", {}, name), type && withCode(` is ${EXAMPLES[type]?.(name) ?? `of type ${type}`}`)),
  );
  return [
    html("p", { class: "faint" }, `The usual rule: ${label || sentence(name)}`),
    field("Your rule, in the words that players will see", { name: "words", required: true }),
    change === "add" &&
      field("How much is added? A minus sign takes away", { name: "amount", type: "number", value: 1, required: true }),
    field(`${QUESTIONS[change]} Leave this empty for always`, { name: "condition", spellcheck: "false" }),
    told.length > 0 && html("ul", { class: "faint" }, told),
    html("p", { class: "faint" }, withCode(HINT)),
  ];
}
