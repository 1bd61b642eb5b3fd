// The Play panel: the table, which follows the text, and the making of a test from what was played.

import { button, counted, fill, html } from "../dom.js";
import { askForOptions } from "./options.js";
import { withLinks } from "./places.js";
import { TableFrame } from "./table.js";

const FROM_THE_START = { seed: null, actions: 0, attempts: [] };

export class Play {
  #table = null;
  #followed = { files: {} };
  #standing = null;
  #mark = FROM_THE_START; // Where the stretch for the next test begins, and the attempts that lie before it.
  #attempts = []; // The actions that were refused in this game: { after, seat, action }.
  #following = Promise.resolve();
  #isWaitingToFollow = false;
  #isRecording = false;
  #isChecked = false; // Until then, the studio does not know which file is the scenario.
  #options = {};

  constructor(studio) {
    this.studio = studio;
    this.panel = studio.addPanel({
      id: "play",
      title: "Play",
      order: 20,
      onShow: () => this.#isChecked && this.#follow(),
    });
    this.recorder = button("Make a test", () => this.#record(), {
      title: "Write what was played as a test, with its dice and its refusals",
    });
    this.stretch = html("span", { class: "faint advice" });
    this.marker = button("", () => this.#moveMark(), { class: "link" });
    this.earlier = button("Earlier games", () => this.#chooseEarlier());
    const options = button("Options…", () => this.#beginWithOptions(), { title: "Begin a game with other options" });
    this.toolbar = html("div", { class: "toolbar", hidden: true }, this.recorder, this.stretch, this.earlier, options);
    this.notices = html("div", { role: "status" });
    this.stage = html("div", { class: "result" });
    this.panel.element.classList.add("tool");
    fill(this.panel.element, this.toolbar, this.notices, this.stage);
    this.#putAway("Setting the table…");
    studio.on("checked", () => {
      this.#isChecked = true;
      if (this.panel.isShown) this.#follow();
    });
    studio.on("change", () => {
      if (this.#table && this.#table.scenario !== studio.scenario) this.#putAway("Setting the table…");
    });
  }

  #putAway(words) {
    [this.#table, this.#standing, this.#mark, this.#options] = [null, null, FROM_THE_START, {}];
    this.#attempts = [];
    this.toolbar.hidden = true;
    fill(this.notices);
    fill(this.stage, html("p", { class: "empty" }, words));
  }

  /** One at a time, and no more than one waits. */
  #follow() {
    if (this.#isWaitingToFollow) return this.#following;
    this.#isWaitingToFollow = true;
    this.#following = this.#following.then(async () => {
      this.#isWaitingToFollow = false;
      await this.#takeTheText().catch((error) => this.#table || this.#putAway(error.message));
    });
    return this.#following;
  }

  async #takeTheText() {
    const { studio } = this;
    const { scenario } = studio;
    if (scenario === null) return this.#putAway("Open a scenario to play it.");
    const followed = await studio.call("play.follow");
    if (scenario !== studio.scenario) return;
    this.#followed = followed;
    if (!followed.standing) return this.#putAway(withLinks(studio, followed.cause, followed.files));
    this.#show(followed.standing);
    if (this.#table) return;
    const table = new TableFrame(studio, {
      onStanding: (standing) => JSON.stringify(standing) === JSON.stringify(this.#standing) || this.#show(standing),
      onPlace: ({ file, line }) => studio.goTo({ file: this.#followed.files[file] ?? file, line }),
      onRefused: (refused) => this.#noteRefused(refused),
      onLost: () => this.#follow(),
    });
    await table.open();
    if (scenario !== studio.scenario) return;
    this.#table = table;
    fill(this.stage, table.element);
  }

  #noteRefused({ seat, actions }) {
    const after = this.#standing.actions;
    const others = this.#attempts.filter((one) => one.after !== after || !actions.includes(one.action));
    this.#attempts = [...others, ...actions.map((action) => ({ after, seat, action }))];
    this.#showStretch();
  }

  /** Earlier ones are kept too, since an undo can take the mark back to the start. */
  get #attemptsSinceMark() {
    return this.#attempts.filter((one) => !this.#mark.attempts.includes(one));
  }

  #show(standing) {
    const isSameGame = standing.seed === this.#standing?.seed;
    // While the rules refuse an action, the play after it may yet return.
    this.#attempts = this.#attempts.filter(({ after }) => isSameGame && (standing.refusal || after <= standing.actions));
    this.#standing = standing;
    if (standing.seed !== this.#mark.seed || standing.actions < this.#mark.actions) this.#mark = FROM_THE_START;
    this.toolbar.hidden = false;
    this.earlier.hidden = !standing.earlier;
    this.#showStretch();
    this.#showNotices();
  }

  /** A mistake is told here too. It comes and goes with the typing, and a notice would make the table jump. */
  #showStretch() {
    const isCurrent = this.#followed.is_current;
    const { actions } = this.#standing;
    const count = actions - this.#mark.actions;
    const refusals = this.#attemptsSinceMark.filter(({ after }) => after <= actions).length;
    const parts = [count && counted(count, "action"), refusals && counted(refusals, "refusal")];
    const stretch = parts.filter(Boolean).join(" and ");
    this.toolbar.classList.toggle("behind", !isCurrent);
    this.recorder.disabled = !stretch || !isCurrent;
    this.marker.textContent = stretch ? "Begin it here instead" : "Take the whole game";
    if (!isCurrent) fill(this.stretch, "The text has a mistake, so these are the last good rules.");
    else if (!stretch) fill(this.stretch, "from what you play next. ", actions > 0 && this.marker);
    else if (count < actions) fill(this.stretch, `from the last ${stretch}. `, this.marker);
    else fill(this.stretch, `from the whole game: ${stretch}. `, this.marker);
  }

  #showNotices() {
    const { cause, files } = this.#followed;
    const { refusal } = this.#standing;
    const notice = (heading, words) =>
      html(
        "p",
        { class: "caution" },
        html("span", {}, html("b", {}, heading), " ", withLinks(this.studio, words, files)),
      );
    fill(
      this.notices,
      cause && notice("Play goes on with earlier rules.", cause),
      refusal &&
        notice(
          "The rules now refuse an action, so the game has gone back to it.",
          `If you change them back, the rest returns.\n${refusal}`,
        ),
    );
  }

  #moveMark() {
    const { seed, actions } = this.#standing;
    const hasStretch = actions > this.#mark.actions || this.#attemptsSinceMark.length > 0;
    this.#mark = hasStretch ? { seed, actions, attempts: this.#attempts } : FROM_THE_START;
    this.#show(this.#standing);
    this.marker.focus();
  }

  async #record() {
    if (this.#isRecording) return;
    const { studio } = this;
    this.#isRecording = true;
    this.recorder.textContent = "Writing the test…";
    try {
      const [{ version }, { seed }, attempts] = [studio, this.#standing, this.#attempts];
      const stretch = { since: this.#mark.actions, attempts: this.#attemptsSinceMark };
      const { edit, title, actions } = await studio.call("play.record", stretch);
      if (!(await studio.edit([edit], { version })))
        return studio.say("The text changed meanwhile. Press Make a test again.");
      this.#mark = { seed, actions, attempts };
      this.#show(this.#standing);
      await studio.goTo(title);
      studio.say("The test is added, and it passes. Type a name for it, if you like.");
    } finally {
      this.#isRecording = false;
      this.recorder.textContent = "Make a test";
    }
  }

  async #beginWithOptions() {
    const options = await askForOptions(this.studio, this.#options, "Begin a new game");
    if (!options) return;
    await this.studio.call("play.begin", { options });
    this.#options = options;
  }

  async #chooseEarlier() {
    const { games } = await this.studio.call("play.earlier");
    const choice = ({ steps, time }, place) =>
      html(
        "label",
        { class: "choice" },
        html("input", { type: "radio", name: "game", value: place, checked: place === 0 }),
        html(
          "span",
          { class: "line" },
          new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
        ),
        html("span", {}, `${counted(steps.length, "action")}, up to ${steps.at(-1).join(": ")}`),
      );
    const words = html(
      "p",
      {},
      "It is played again under the rules as they are now. The present game takes its place here.",
    );
    const form = await this.studio.ask({
      title: "Earlier games",
      body: [words, games.map(choice)],
      confirm: "Put it on the table",
    });
    if (form) await this.resume(games[form.get("game")]);
  }

  async resume(game) {
    await this.studio.call("play.resume", { game });
    this.panel.show();
  }
}
