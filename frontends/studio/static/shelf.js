// Picks rules from the shelf. The scenario's `use` lines are the only truth: each choice is an edit to them.

import { button, fill, html, sentence } from "./dom.js";
import { shelved } from "./names.js";
import { rowFor } from "./special_rules.js";

const [NAMED, BROUGHT, UNUSED] = [0, 1, 2]; // How a scenario has a rule set, in the order of the list.
const FLAG = { yes: true, no: false };
const RANGE = /^(-?\d+)\.\.(-?\d+)$/;
const STILL_NEEDED = "Your text still speaks of those rules. Delete what is marked, or add them again.";

export class Shelf {
  #cards = null;
  #arrangedFor = null;
  #isSound = false;
  #droppedAt = null; // The version of the text that lost a rule set.
  #turn = Promise.resolve();

  constructor(studio) {
    this.studio = studio;
    const label = "Search the rules, by any word";
    this.search = html("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      oninput: () => this.#cards && this.#arrange(this.#arrangedFor),
    });
    this.list = html("div", { class: "sheet rule-sets" }, html("p", { class: "empty" }, "Reading the shelf…"));
    this.nothing = html("p", { class: "empty", hidden: true }, "No rule set has those words.");
    this.panel = studio.addPanel({ id: "shelf", title: "Rules", order: 15, onShow: () => this.#show() });
    this.panel.element.append(html("div", { class: "toolbar" }, this.search), this.list);
    studio.on("checked", ({ version, sound }) => {
      this.#isSound = sound;
      if (version === this.#droppedAt && !sound) studio.say(STILL_NEEDED);
      if (this.panel.isShown && this.#cards) this.#refresh().catch(console.error);
    });
  }

  async #show() {
    if (!this.#cards) {
      const { ruleSets } = await this.studio.call("shelf.list");
      const titles = Object.fromEntries(ruleSets.map(({ name, title }) => [name, title]));
      this.#cards ??= ruleSets.map((ruleSet) => new Card(ruleSet, titles, this));
    }
    this.#arrange();
    await this.#refresh();
  }

  /** The best matches come first, then the game's own. Nothing then moves from under the pointer. */
  #arrange(scenario = null) {
    this.#arrangedFor = scenario;
    const sought = this.search.value.toLowerCase().split(/[\s_]+/);
    for (const card of this.#cards) card.seek(sought);
    this.nothing.hidden = this.#cards.some((card) => !card.element.hidden);
    const ordered = this.#cards.toSorted(
      (one, other) => one.depth - other.depth || one.rank - other.rank || one.title.localeCompare(other.title),
    );
    const words = "Add the rules that your game has. Then change a setting, or write a special rule.";
    const elements = ordered.map((card) => card.element);
    fill(this.list, html("p", { class: "faint" }, words), elements, this.nothing);
    this.list.scrollTop = 0;
  }

  async #refresh() {
    const { version, scenario } = this.studio;
    const { used, players } = scenario ? await this.studio.call("shelf.used") : { used: {}, players: [] };
    if (version !== this.studio.version) return;
    for (const card of this.#cards) card.update(used[card.name], players);
    if (scenario !== this.#arrangedFor) this.#arrange(scenario);
  }

  choose(verb, fields) {
    this.attempt(verb, fields).catch(this.studio.problem);
  }

  /** Choices are made in turn, each on the text that the last one left. It rejects if this one is refused. */
  attempt(verb, fields) {
    const work = async () => {
      const wasSound = this.#isSound;
      for (let isDone = false; !isDone;) {
        const { version } = this.studio;
        const { edits } = await this.studio.call(`shelf.${verb}`, fields);
        isDone = await this.studio.edit(edits, { version, reveal: true });
      }
      if (verb === "drop" && wasSound) this.#droppedAt = this.studio.version;
    };
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }
}

class Card {
  rank = UNUSED;
  #shownNeeds = "[]";

  constructor({ name, title, note, brings, settings, hooks, allWords }, titles, shelf) {
    Object.assign(this, { name, title, titles, usualNote: note });
    const labels = settings.map((setting) => `${setting.name} ${setting.label}`);
    this.texts = [`${name} ${title}`, [note, ...labels].join(" "), allWords].map((text) => text.toLowerCase());
    this.note = html("p", {}, note);
    this.state = html("small");
    this.toggle = button("Add", () => {
      this.details.open = this.rank !== NAMED;
      shelf.choose(this.rank === NAMED ? "drop" : "add", { name });
    });
    this.settings = settings.map(
      (setting) => new Setting(setting, (value) => shelf.choose("set", { name, setting: setting.name, value })),
    );
    const rows = this.settings.map((setting) => setting.element);
    this.details = html("details", {}, html("summary", {}, `Settings (${settings.length})`), rows);
    const hookRows = hooks.map((hook) => rowFor(hook, (fields) => shelf.attempt("amend", { name, ...fields })));
    this.special = html("details", { hidden: true }, html("summary", {}, "Write a special rule"), hookRows);
    this.needs = html("div", { class: "needs" });
    this.supply = (need) => shelf.choose("supply", { name, need });
    this.element = html(
      "article",
      { "data-name": name },
      html("header", {}, html("h3", {}, title), this.state, this.toggle),
      this.note,
      this.needs,
      settings.length > 0 && this.details,
      hooks.length > 0 && this.special,
      html(
        "footer",
        {},
        brings.length > 0 && `Brings ${this.#listed(brings)}. `,
        button("See how they are written", () => shelf.studio.goTo({ file: shelved(name), line: 1 }), { class: "link" }),
      ),
    );
  }

  /** `depth` is how far in the words were found: in the title, on the card, or only in the rules' own text. */
  seek(words) {
    this.depth = this.texts.findIndex((text) => words.every((word) => text.includes(word)));
    this.element.hidden = this.depth < 0;
  }

  #listed(names) {
    return new Intl.ListFormat("en-GB").format(names.map((name) => this.titles[name] ?? name));
  }

  /** `use` says how the scenario has this rule set, if it does. */
  update(use, players) {
    const rank = use ? (use.named ? NAMED : BROUGHT) : UNUSED;
    this.rank = rank;
    this.element.dataset.state = ["named", "brought", "unused"][rank];
    this.state.textContent = ["In your game", `Comes with ${this.#listed(use?.broughtBy.slice(-1) ?? [])}`, ""][rank];
    this.toggle.textContent = rank === NAMED ? "Take out" : "Add";
    this.toggle.ariaLabel = `${this.toggle.textContent} ${this.title}`;
    this.toggle.hidden = rank === BROUGHT;
    this.special.hidden = rank === UNUSED;
    this.note.textContent = use?.note ?? this.usualNote;
    for (const setting of this.settings) setting.update(use?.values[setting.name], players);
    this.#showNeeds(use?.needs ?? []);
  }

  /** They are drawn again only if they have changed, so that a button keeps the keyboard's focus. */
  #showNeeds(needs) {
    if (JSON.stringify(needs) === this.#shownNeeds) return;
    this.#shownNeeds = JSON.stringify(needs);
    const row = ({ name, label, title }) =>
      html(
        "div",
        { class: "setting" },
        html("span", {}, label || sentence(name), " ", html("code", {}, name)),
        button(title, () => this.supply(name)),
      );
    const hadFocus = this.needs.contains(document.activeElement);
    fill(this.needs, needs.length > 0 && html("h4", {}, "Your game can give these rules:"), needs.map(row));
    if (hadFocus) this.element.querySelector(".needs button, summary, footer button").focus();
  }
}

class Setting {
  constructor(setting, onChange) {
    Object.assign(this, setting);
    this.control = controlFor(setting);
    this.control.name = setting.name;
    this.control.onchange = ({ target }) => {
      if (target.reportValidity())
        onChange(target.type === "checkbox" ? (target.checked ? "yes" : "no") : target.value);
    };
    const words = html("span", {}, setting.label || sentence(setting.name), " ", html("code", {}, setting.name));
    this.element = html("label", { class: "setting" }, words, this.control);
    this.update(undefined, []);
  }

  update(given, players) {
    const [{ control }, value] = [this, given ?? this.default];
    if (control.type === "checkbox") {
      control.checked = FLAG[value] ?? false;
      control.indeterminate = !(value in FLAG);
    } else if (control.type === "select-one") {
      const choices = new Set([this.default, ...(this.members ?? players), value]);
      const options = [...choices].map((choice) => html("option", {}, choice));
      fill(control, options);
      control.value = value;
    } else if (control !== document.activeElement) {
      control.value = control.placeholder = value; // A number's box cannot hold a formula, but can show it.
    }
  }
}

function controlFor({ type, allowed, members }) {
  if (type === "flag") return html("input", { type: "checkbox" });
  if (members || type === "Player") return html("select");
  const [, min, max] = allowed?.match(RANGE) ?? [];
  return html("input", max ? { type: "number", min, max } : { type: "text", spellcheck: "false" });
}
