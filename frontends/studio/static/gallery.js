// The first screen: the tutorial, the starters and the shipped games.

import { ask, field } from "./dialogs.js";
import { button, byId, fill, html } from "./dom.js";
import { isTests, isText } from "./names.js";
import { openFiles } from "./transfers.js";

const MOST_OWN_FILES = 12;

export class Gallery {
  #listed = null;
  #own = html("span", { class: "own" });

  constructor(studio, manual) {
    Object.assign(this, { studio, manual });
    byId("new").onclick = () => this.show();
    studio.on("shown", ({ file }) => (file === null ? this.show() : this.#hide()));
    studio.on("files", () => this.#listOwn());
    byId("gallery").addEventListener("keydown", ({ key }) => key === "Escape" && this.#goBack());
  }

  #listOwn() {
    const { studio } = this;
    const names = studio.fileNames().filter((name) => isText(name) && !isTests(name));
    const buttons = names.slice(0, MOST_OWN_FILES).map((name) => button(name, () => studio.workspace.show(name)));
    fill(this.#own, buttons);
  }

  #hide() {
    byId("gallery").hidden = true;
    byId("desk").hidden = false;
    this.studio.frame.show();
  }

  #goBack() {
    const { workspace } = this.studio;
    if (workspace.shown) workspace.show(workspace.shown);
  }

  async show() {
    const { studio } = this;
    byId("gallery").hidden = false;
    byId("desk").hidden = true;
    this.#listed ??= await studio.call("gallery.list");
    const { starters, games, tutorial } = this.#listed;
    this.#listOwn();
    const section = (title, words, cards) =>
      html("section", {}, html("h3", {}, title), html("p", {}, words), html("div", { class: "cards" }, cards));
    fill(
      byId("gallery"),
      html(
        "header",
        {},
        html("h2", {}, "Make a board wargame"),
        html("p", {}, "Write its rules in plain words, paint its map, and play it as you go."),
        html(
          "div",
          { class: "toolbar" },
          studio.workspace.shown && button("Back to my game", () => this.#goBack(), { class: "primary" }),
          this.#own,
          button("Open a file or a project…", () => openFiles(studio)),
        ),
        html("p", { class: "faint" }, studio.backend.place.full),
      ),
      section("Start a game", "Each of these is small and can be played at once. Change it until it is yours.", [
        card(tutorial, () => this.#making(() => this.manual.startTutorial()), "featured"),
        starters.map((starter) => card(starter, () => this.#start(starter))),
      ]),
      section(
        "Or take a whole game apart",
        "You get a copy of your own, with its tests.",
        games.map((game) => card(game, () => this.#making(() => this.#open("gallery.copy", { name: game.name })))),
      ),
      byId("licences") &&
        html("footer", {}, button("Licences of the parts in this page", showLicences, { class: "link" })),
    );
    byId("gallery").querySelector("button").focus();
  }

  async #start({ name, title, size }) {
    const count = (words, side) =>
      field(words, { name: side, type: "number", value: size[side], min: size.least, max: size.most, required: true });
    const body = [
      field("What is your game called?", { name: "title", value: "My Game", required: true, maxlength: 100 }),
      size && html("div", { class: "pair" }, count("Columns on the map", "columns"), count("Rows", "rows")),
      size && html("p", { class: "faint" }, "You can change all of this later."),
    ];
    const form = await ask({ title, body, confirm: "Start" });
    if (!form) return;
    const [columns, rows] = ["columns", "rows"].map((side) => Number(form.get(side)));
    await this.#making(() => this.#open("gallery.start", { name, title: form.get("title"), columns, rows }));
  }

  async #open(call, fields) {
    const { studio } = this;
    const { name } = await studio.call(call, fields);
    await studio.keeper.look();
    await studio.workspace.show(name);
    studio.frame.showFirst();
  }

  /** The exported page may still be starting Python, so this can take some seconds. */
  async #making(work) {
    const waiting = html("p", { class: "waiting", role: "status" }, "Getting your game ready…");
    document.body.append(waiting);
    byId("gallery").inert = true;
    try {
      await work();
    } finally {
      waiting.remove();
      byId("gallery").inert = false;
    }
  }
}

const showLicences = () =>
  ask({ title: "Licences", body: html("div", { class: "prose" }, byId("licences").content.cloneNode(true)) });

const card = ({ name, title, summary, preview }, onClick, look = "") =>
  button(
    [
      html("span", { class: "preview" }, preview && html("img", { src: preview, alt: "" })),
      html("strong", {}, title),
      html("span", { class: "summary" }, summary),
    ],
    onClick,
    { class: `card ${look}`, "data-name": name },
  );
