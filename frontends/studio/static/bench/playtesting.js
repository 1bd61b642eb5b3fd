// Has bots play many games, and shows the report.

import { field } from "../dialogs.js";
import { button, counted, fill, html } from "../dom.js";
import { BOTS, OptionsButton } from "./options.js";
import { withLinks } from "./places.js";
import { Tool } from "./tool.js";
import { Viewer } from "./viewer.js";

const LAST_REPORT = "playtest";
const WELCOME = [
  "Is the game fair?",
  "Bots play it many times. The report says who wins and how, how long a game lasts, and which rules are never used.",
  "More games give surer figures. You can go on writing meanwhile, and Stop keeps the games so far.",
];

export class Playtesting extends Tool {
  constructor(studio, runner, play) {
    super(studio, runner, {
      kind: "playtesting",
      title: "Playtest",
      order: 22,
      verb: "Start the playtest",
      welcome: WELCOME,
    });
    this.play = play;
    this.games = html("input", {
      type: "number",
      min: 1,
      max: 1_000_000,
      value: studio.inBrowser ? 100 : 200,
      required: true,
    });
    const bots = Object.entries(BOTS).map(([value, words]) => html("option", { value }, words));
    this.bot = html("select", { "aria-label": "Who plays" }, bots);
    this.options = new OptionsButton(studio);
    fill(this.controls, html("label", {}, this.games, " games"), this.bot, this.options.element);
    this.#recall();
  }

  /** A report takes long to make, so the last one outlives a reload. */
  #recall() {
    const { result, asked, heading } = this.studio.tabMemory.get(LAST_REPORT) ?? {};
    if (!result) return;
    this.#showReport(result, asked, heading);
    const words = `This is about ${asked.scenario}, as it stood at a playtest before the page was reloaded.`;
    this.result.prepend(html("p", { class: "stale" }, words));
  }

  forgetScenario() {
    this.options.take({});
  }

  async fields() {
    return { games: this.games.valueAsNumber, bot: this.bot.value, options: this.options.chosen };
  }

  showNews({ done, wins }) {
    if (!wins) return;
    const row = ([player, won]) =>
      html(
        "tr",
        {},
        html("th", {}, player),
        html("td", {}, html("meter", { max: done, value: won })),
        html("td", {}, won),
      );
    this.say(
      `Wins in ${counted(done, "game")} so far`,
      html("table", { class: "wins" }, Object.entries(wins).map(row)),
    );
  }

  async showStopped(news, asked) {
    if (!news?.report) return this.say("Stopped", html("p", {}, "No game had been finished yet."));
    const page = await this.studio.backend.call("jobs.report", { ...asked, report: news.report });
    this.show({ ...news, ...page }, asked, `Stopped after ${counted(news.done, "game")}`);
  }

  show(result, asked, heading = `${counted(result.done, "game")} played`) {
    const { tabMemory } = this.studio;
    if (!tabMemory.set(LAST_REPORT, { result, asked, heading })) tabMemory.set(LAST_REPORT, null);
    this.#showReport(result, asked, heading);
  }

  #showReport(result, asked, heading) {
    const viewer = new Viewer("The report", result.html);
    const failure = ({ message, game }) =>
      html(
        "p",
        { class: "caution" },
        html("span", {}, "A rule failed at ", withLinks(this.studio, message, result.files)),
        game && button("See it at the table", () => this.#putOnTheTable(game, asked)),
      );
    const actions = [
      button("Watch a game…", () => this.#watch(asked, result.done)),
      this.downloadButton("Download the report", result),
      button("Print", () => viewer.print()),
    ];
    fill(
      this.result,
      html("div", { class: "toolbar" }, html("h2", {}, heading), actions),
      result.failures.map(failure),
      viewer.frame,
    );
  }

  async #watch(asked, games) {
    const { studio } = this;
    const number = field("Its number in the report", {
      name: "number",
      type: "number",
      min: 1,
      max: games,
      value: 1,
      required: true,
    });
    const words = html(
      "p",
      {},
      "It is put on the table as it ended. Click a line of the Log to go back to that moment.",
    );
    const form = await studio.ask({ title: "Watch a game", body: [number, words], confirm: "Put it on the table" });
    if (!form) return;
    studio.say("The bots are playing that game again…");
    const fields = { ...asked, number: Number(form.get("number")) };
    const { game } = await this.runner.run(fields, () => {}, new AbortController().signal);
    if (game) await this.#putOnTheTable(game, asked);
    else studio.say("That game could not be set up.");
  }

  async #putOnTheTable(game, { scenario }) {
    if (scenario === this.studio.scenario) await this.play.resume(game);
    else this.studio.say(`That is a game of ${scenario}. Open that file first.`);
  }
}
