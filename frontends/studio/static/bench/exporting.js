// Writes the game as one page.

import { fill, html } from "../dom.js";
import { OptionsButton } from "./options.js";
import { Tool } from "./tool.js";

const WELCOME = [
  "Give your game to a friend",
  "The game becomes one web page, which you can send or put on a site. It opens in a browser, and needs no network and nothing installed.",
  "People share one screen, or play against bots.",
];

/** An exported studio gives the game the Python that it carries itself, with the game's own packages. */
class Carried {
  async interpreter() {
    const { packedFile } = await import("browser/files.js");
    return new TextDecoder().decode(await packedFile("game/interpreter.json"));
  }

  async into(page) {
    const { packedFolder } = await import("browser/files.js");
    const files = { ...packedFolder("python/"), "packages.zip": packedFolder("game/")["packages.zip"] };
    const element = ([name, text]) =>
      html("script", { type: "text/plain", "data-file": `python/${name}` }, text).outerHTML;
    const end = page.lastIndexOf("</body>");
    return page.slice(0, end) + Object.entries(files).map(element).join("\n") + page.slice(end);
  }
}

export class Exporting extends Tool {
  constructor(studio, runner) {
    super(studio, runner, { kind: "exporting", title: "Export", order: 25, verb: "Export the game", welcome: WELCOME });
    this.carried = studio.inBrowser ? new Carried() : null;
    this.seats = html("select", { "aria-label": "Who plays when it opens" });
    this.options = new OptionsButton(studio);
    fill(this.controls, this.seats, this.options.element);
    this.forgetScenario();
    studio.on("checked", () => this.panel.isShown && this.#listSeats());
  }

  forgetScenario() {
    this.options.take({});
    this.#showSeats([]);
  }

  onShow() {
    super.onShow();
    if (this.studio.scenario) this.#listSeats();
  }

  async #listSeats() {
    const { players } = await this.studio.call("play.offer");
    if (players.join() !== this.players.join()) this.#showSeats(players);
  }

  #showSeats(players) {
    const person = this.seats.value;
    this.players = players;
    const alone = (player) =>
      html("option", { value: player, selected: player === person }, `A person plays ${player} against bots`);
    fill(this.seats, html("option", { value: "" }, "People play every side"), players.length > 1 && players.map(alone));
  }

  async fields() {
    const others = this.seats.value ? this.players.filter((player) => player !== this.seats.value) : [];
    const bots = Object.fromEntries(others.map((player) => [player, ""]));
    return { bots, options: this.options.chosen, interpreter: await this.carried?.interpreter() };
  }

  async show({ name, html: page }) {
    const whole = this.carried ? await this.carried.into(page) : page;
    this.studio.download(name, whole, "text/html");
    this.say(
      `${name} is among your downloads`,
      html("p", {}, `It is ${(whole.length / 1e6).toFixed(1)} MB. Open it to play, or send it to someone.`),
      html(
        "p",
        {},
        "If the game has secrets, the table hides them, but anyone who looks inside the file can find them.",
      ),
      html("p", {}, this.downloadButton("Download it again", { name, html: whole })),
    );
  }
}
