// The map panel: its tools and palettes, and keeping the map in step with the text.

import { objection } from "../dialogs.js";
import { button, fill, html } from "../dom.js";
import { Boxes, Outlines } from "./boxes.js";
import { Heights, Marks, Regions, Terrain } from "./brushes.js";
import { Captions } from "./captions.js";
import { action, choices, icon, keepingFocus, renew } from "./controls.js";
import { Finding } from "./finding.js";
import { askForBoard, askForSize } from "./forms.js";
import { Hand } from "./hand.js";
import { Links, Rivers, Roads } from "./lines.js";
import { Picture } from "./picture.js";
import { Pieces } from "./pieces.js";
import { Places } from "./places.js";
import { boxCalled } from "./rows.js";
import { Sheet } from "./sheet.js";
import { Writer } from "./writer.js";

const TOOLS = [
  ...[Finding, Terrain, Heights, Regions, Rivers, Roads, Marks, Places],
  ...[Boxes, Outlines, Links, Pieces, Picture],
];
const PAUSE = 700; // Milliseconds without a change before the counters are worked out, which is slow.
const MOST_TABS = 4;
const ICONS = {
  undo: "M8 5L3 10l5 5M3 10h11a5.5 5.5 0 0 1 0 11h-3",
  redo: "M16 5l5 5-5 5M21 10H10a5.5 5.5 0 0 0 0 11h3",
  erase: "M9 20l-5.5-5.5L14 4l7 7-9 9zM9 9l7 7M9 20h12",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  in: "M12 5v14M5 12h14",
  out: "M5 12h14",
};

export function install(studio) {
  studio.painter = new Desk(studio);
}

class Desk {
  sheet = new Sheet();
  map = null;
  #boardName = null;
  #scenario = null;
  #message = null;
  #dry = []; // The looks of strokes that are in the text, and not yet on the map.
  #pictures = "";
  #asked = 0;
  #askedVersion = null;
  #pause;
  #isSettled = false;

  constructor(studio) {
    this.studio = studio;
    this.captions = new Captions(studio, this.sheet);
    this.tools = TOOLS.map((Tool) => new Tool(this));
    this.hand = new Hand(this.sheet, (point) => this.captions.tellOf(point));
    this.hand.take(this.tools[0]);
    this.writer = new Writer(studio, () => this.#follow());
    this.panel = studio.addPanel({ id: "map", title: "Map", order: 10, onShow: () => this.#follow() });
    this.#build();
    studio.on("change", ({ isTyped }) => {
      if (isTyped && this.#message) this.say(null); // Its line may have moved.
      this.#unsettle();
      this.tools[0].forget();
    });
    studio.on("checked", () => this.#follow());
  }

  get tool() {
    return this.hand.tool;
  }

  #build() {
    const part = (name, attributes) => html("div", { class: `paint-${name}`, ...attributes });
    const names = ["bar", "rail", "palette", "options", "blank", "fade"];
    const parts = (this.parts = Object.fromEntries(names.map((name) => [name, part(name)])));
    const { camera, stage } = this.sheet;
    const zoom = [
      this.#iconButton("in", "Zoom in", () => camera.zoom(1.4)),
      this.#iconButton("out", "Zoom out", () => camera.zoom(1 / 1.4)),
      this.#iconButton("fit", "Show the whole map", () => this.sheet.fit()),
    ];
    const oninput = ({ target }) => stage.style.setProperty("--paint", target.value);
    fill(
      parts.fade,
      "Picture",
      html("input", {
        type: "range",
        min: 0,
        max: 1,
        step: 0.05,
        value: 0.5,
        oninput,
        "aria-label": "How strongly the terrain shows over the picture",
      }),
      "Terrain",
    );
    parts.desk = html(
      "div",
      { class: "paint-desk", hidden: true },
      parts.bar,
      parts.rail,
      html("div", { class: "paint-tray" }, parts.palette, parts.options),
      html(
        "div",
        { class: "paint-easel" },
        stage,
        this.captions.notice,
        parts.fade,
        html("div", { class: "paint-zoom" }, zoom),
      ),
      this.captions.foot,
    );
    renew(parts.blank, html("p", { class: "faint" }, "Drawing the map…"));
    fill(this.panel.element, parts.desk, parts.blank);
    this.panel.element.addEventListener("keydown", (event) => this.#key(event));
    for (const name of ["focus", "blur"]) stage.addEventListener(name, () => this.#showWords());
  }

  #iconButton(name, title, onClick) {
    return button(icon(ICONS[name]), onClick, {
      title,
      "aria-label": title,
      "data-focus": name,
      class: "paint-square",
    });
  }

  // Following the text

  #unsettle() {
    clearTimeout(this.#pause);
    this.#isSettled = false;
    this.panel.element.ariaBusy = true;
  }

  /** The map at once, and its counters when nothing more has happened for a while. */
  async #follow() {
    if (!this.panel.isShown || this.writer.isBusy || this.#isSettled) return;
    clearTimeout(this.#pause);
    if (this.#askedVersion !== this.studio.version) await this.#refresh(false);
    clearTimeout(this.#pause);
    const settle = () => (this.hand.isDrawing ? (this.#pause = setTimeout(settle, PAUSE)) : this.#refresh(true));
    if (!this.writer.isBusy) this.#pause = setTimeout(settle, this.map?.board?.counters ? PAUSE : PAUSE / 2);
  }

  async #refresh(inFull) {
    const { studio } = this;
    const [asked, { version, scenario }, dry] = [++this.#asked, studio, [...this.#dry]];
    this.#askedVersion = version;
    if (scenario !== this.#scenario) this.#turnTo(scenario);
    let map = { boards: [], board: null };
    try {
      if (scenario) map = await studio.call("paint.map", { board: this.#boardName, in_full: inFull });
      if (map.board) await this.#prepare(map, inFull);
    } catch (error) {
      this.#askedVersion = null;
      if (!this.map?.board) renew(this.parts.blank, html("p", {}, error.message));
      return this.say({ words: error.message }, true);
    }
    if (asked !== this.#asked) return;
    this.map = { ...map, version };
    if (map.board) this.sheet.show(map.board);
    for (const look of dry) look.remove();
    this.#dry = this.#dry.filter((look) => !dry.includes(look));
    this.#isSettled = inFull && version === studio.version && !this.writer.isBusy;
    this.panel.element.ariaBusy = !this.#isSettled;
    this.#show();
  }

  async #prepare(map, inFull) {
    if (map.pictures.join() !== this.#pictures) {
      this.sheet.draw("pictures", (await this.studio.call("paint.pictures")).markup);
      this.#pictures = map.pictures.join();
    }
    if (inFull) await this.tool.prepare?.();
  }

  #turnTo(scenario) {
    this.#scenario = scenario;
    this.#boardName = this.#message = this.sheet.board = null;
    for (const tool of this.tools) tool.giveUp?.();
    this.hand.take(this.tools[0]);
  }

  async #showBoard(name) {
    this.#boardName = name;
    this.#message = null;
    this.hand.cancel();
    if (this.tool.mode) this.tool.giveUp();
    fill(this.sheet.layers.wet);
    await this.#refresh(false);
    this.#follow();
  }

  // Writing

  /** `look` is shown at once, and until the map has the stroke. Resolves to Python's answer, if it was written. */
  async write(sort, stroke, look) {
    if (look) this.sheet.layers.wet.append(look);
    this.#unsettle();
    this.say(null);
    const answer = await this.writer.write(sort, stroke);
    const isWritten = Boolean(answer?.edits?.length);
    if (look && isWritten) this.#dry.push(look);
    else look?.remove();
    if (answer?.refusal) this.say(answer.refusal, true);
    else if (answer && !isWritten && sort.startsWith("Erase"))
      this.say({ words: "There is nothing of that sort there to erase." });
    else if (answer) {
      const [follower, outdated] = [answer.followers[0], answer.outdated[0]];
      const [first, next] = [
        follower && { words: `\`${follower.text}\` follows the map, so it now covers other spaces.`, place: follower },
        outdated && { words: "Comments and quoted words still give hexes their old labels.", place: outdated },
      ].filter(Boolean);
      if (first) this.say({ ...first, next });
    }
    return isWritten ? answer : null;
  }

  /** Counters and places are drawn at once only `inFull`. */
  async writeAndShow(sort, stroke, look, { inFull = false } = {}) {
    const answer = await this.write(sort, stroke, look);
    if (answer && sort === "NewBoard") this.#boardName = answer.name;
    if (answer) await this.#refresh(inFull);
    this.#follow();
    return answer;
  }

  /** `prepare` gives a question, as in rows.js. If its stroke is refused it is put again, with all that was typed. */
  async askAndWrite(sort, prepare) {
    this.parts.desk.inert = true; // Python takes a while, and a click meanwhile is meant for the form.
    try {
      return await this.#askUntilWritten(sort, await prepare());
    } catch (error) {
      this.say({ words: error.message }, true);
      return null;
    } finally {
      this.parts.desk.inert = false;
      this.sheet.stage.focus();
    }
  }

  async #askUntilWritten(sort, question) {
    let [refusal, focus] = [null, null];
    for (;;) {
      const form = await this.studio.ask({ ...question, body: [question.body, refusal], focus });
      const answer = form && (await this.writeAndShow(sort, question.read(form), null, { inFull: true }));
      if (!form || !this.#message?.isRefusal) return answer;
      refusal = objection(this.#message.words);
      focus = boxCalled(this.#message.field, question.body) ?? refusal;
    }
  }

  async #addBoard() {
    const fields = await askForBoard(this.studio, !this.map.boards.length);
    if (!fields || !(await this.writeAndShow("NewBoard", fields))) return;
    this.#take(this.tools.find((tool) => tool instanceof (fields.shape === "boxes" ? Boxes : Terrain)));
    this.sheet.stage.focus();
  }

  async #resize() {
    const { name, hexes, lattice } = this.sheet.board;
    const { columns, rows } = hexes ?? { columns: lattice.x.count, rows: lattice.y.count };
    const size = await askForSize(this.studio, columns, rows, Boolean(hexes));
    if (size) this.writeAndShow("Resize", { board: name, ...size }, null, { inFull: true });
  }

  #undo() {
    if (this.hand.isDrawing) this.hand.cancel();
    else if (!this.writer.takeBack()) this.studio.undo();
    this.say(null);
  }

  // Tools

  async #take(tool) {
    this.tool.giveUp?.();
    this.hand.take(tool);
    this.chose();
    if (!tool.prepare) return;
    await tool.prepare().catch((error) => this.say({ words: error.message }, true));
    this.#show();
  }

  /** Something in a palette has changed. */
  chose({ keepsEraser = false, keepsMessage = false } = {}) {
    this.hand.isErasing &&= keepsEraser;
    if (!keepsMessage) this.#message = null;
    this.#show();
  }

  #toggleEraser() {
    this.hand.isErasing = this.tool.erases && !this.hand.isErasing;
    this.chose({ keepsEraser: true });
  }

  #key(event) {
    const key = event.key.toLowerCase();
    if (!this.map?.board || event.altKey || event.target.matches("input:not([type=checkbox], [type=range]), select"))
      return;
    const tool = this.tools.find((one) => one.letter === key && one.suits);
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" || event.shiftKey) return;
      this.#undo();
    } else if (tool) this.#take(tool);
    else if (key === "e") this.#toggleEraser();
    else if (key === "escape" && this.tool.giveUp?.()) this.chose();
    else return;
    event.preventDefault();
  }

  // Showing

  #show() {
    const { parts, map } = this;
    parts.desk.hidden = !map.board;
    parts.blank.hidden = Boolean(map.board);
    if (!map.board) return keepingFocus(parts.blank, () => renew(parts.blank, this.#blank()));
    if (!this.tool.suits) this.hand.take(this.tools[0]);
    const { tool, hand, sheet } = this;
    const eraser = action([icon(ICONS.erase), "Erase"], () => this.#toggleEraser(), {
      "aria-pressed": String(hand.isErasing),
      "data-focus": "erase",
      title: "Erase (E)",
    });
    keepingFocus(parts.desk, () => {
      const { scrollTop } = parts.palette;
      renew(parts.bar, this.#bar());
      renew(parts.rail, this.#rail());
      renew(parts.palette, tool.palette());
      renew(parts.options, tool.erases && eraser, tool.options());
      parts.palette.scrollTop = scrollTop;
      parts.palette.classList.toggle("crowded", parts.palette.scrollHeight > parts.palette.clientHeight);
    });
    sheet.makeRoom(tool instanceof Boxes);
    fill(sheet.layers.guides, tool.guides());
    this.captions.showNotice(map);
    parts.fade.hidden = !map.board.picture?.markup || Boolean(tool.mode);
    sheet.stage.dataset.mode = tool.mode || (tool.pans ? "panning" : "painting");
    sheet.stage.classList.toggle("erasing", hand.isErasing);
    hand.redraw();
    this.captions.tellOf(hand.point);
    this.#showWords();
  }

  #blank() {
    const { mistake, is_campaign: isCampaign } = this.map;
    if (!this.studio.scenario) return html("p", { class: "faint" }, "Open a scenario to see its map.");
    if (isCampaign)
      return html("p", { class: "faint" }, "A campaign has no map of its own. Open one of its scenarios.");
    if (mistake) return html("p", {}, "The map can't be drawn until this is mended: ", this.captions.worded(mistake));
    return [
      icon(this.tools[1].picture),
      html("h2", {}, "There is no map yet"),
      html("p", { class: "faint" }, "Start one here and paint it. It is written into the text as you go."),
      action("Start a map…", () => this.#addBoard(), { class: "primary" }),
      this.#message && html("p", { class: "paint-refused" }, this.captions.worded(this.#message)),
    ];
  }

  #bar() {
    const { boards, board } = this.map;
    const entries = boards.map(({ name, title }) => ({ key: name, words: title }));
    const options = boards.map(({ name, title }) =>
      html("option", { value: name, selected: name === board.name }, title),
    );
    const onchange = ({ target }) => this.#showBoard(target.value);
    return [
      boards.length > MOST_TABS
        ? html("select", { "aria-label": "Map", "data-focus": "maps", onchange }, options)
        : choices("Map", entries, board.name, (name) => this.#showBoard(name), { class: "paint-joined" }),
      (board.hexes || board.lattice?.kind === "cells") && action("Size…", () => this.#resize()),
      action("New map…", () => this.#addBoard()),
      html("span", { class: "paint-gap" }),
      this.#iconButton("undo", "Undo", () => this.#undo()),
      this.#iconButton("redo", "Redo", () => this.studio.redo()),
    ];
  }

  #rail() {
    const entries = this.tools
      .filter((tool) => tool.suits)
      .map(({ title, letter, picture }) => ({
        key: title,
        words: title,
        picture: icon(picture),
        hint: `${title} (${letter.toUpperCase()})`,
      }));
    const take = (title) => this.#take(this.tools.find((tool) => tool.title === title));
    return choices("Tool", entries, this.tool.title, take, { class: "paint-tools" });
  }

  /** A message is {words, place}, perhaps with a `next`, and stays until the next stroke or choice. */
  say(message, isRefusal = false) {
    this.#message = message && { ...message, isRefusal };
    if (this.map && !this.map.board) this.#show();
    this.#showWords();
  }

  #showWords() {
    if (!this.map?.board) return;
    const hint = this.hand.isErasing
      ? "Erasing. Press Erase again, or pick from the palette, to paint."
      : this.tool.hint;
    this.captions.showWords(this.#message, hint);
  }
}
