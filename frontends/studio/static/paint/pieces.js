// The tool for the pieces of the set-up.

import { html, sentence, svg } from "../dom.js";
import { adding, choices, sample } from "./controls.js";
import { kindQuestion } from "./rows.js";
import { placed, Tool } from "./tool.js";

const COUNTER = 44;

export class Pieces extends Tool {
  title = "Pieces";
  letter = "p";
  picture = "M4 4h16v16H4zM8 8h8v5.5H8zM8 8l8 5.5M8 13.5L16 8M8 17h2m4 0h2";
  #trays = null;
  #owner;
  #fresh = new Map(); // By space, so that a piece can be dragged before the map has it.

  /** Counters take a whole compilation to draw, so they are asked for only while this tool is in hand. */
  async prepare() {
    this.#trays = (await this.desk.studio.call("paint.kinds")).trays.filter((tray) => tray.kinds.length);
  }

  get #tray() {
    return this.#trays?.find((tray) => tray.owner === this.#owner) ?? this.#trays?.[0];
  }

  get #kind() {
    return this.#tray?.kinds.find((kind) => kind.name === this.chosen) ?? this.#tray?.kinds[0];
  }

  get hint() {
    if (!this.#trays) return "Fetching the counters…";
    if (!this.#kind) return "There is no counter yet. Make one with “New piece”, or mend the text's mistakes.";
    return "Click to place a piece, or drag one to move it. The right button takes one away.";
  }

  palette() {
    const adder = adding("New piece", () => this.#addKind());
    if (!this.#kind) return this.#trays ? [adder] : [];
    const owners = this.#trays.map(({ owner, colour }) => {
      const picture = svg(
        "svg",
        { viewBox: "-16 -16 32 32", "aria-hidden": "true" },
        svg("circle", { r: 9, fill: colour }),
      );
      return { key: owner, words: sentence(owner ?? "Nobody"), picture };
    });
    const kinds = this.#tray.kinds.map(({ name, title, markup }) => ({
      key: name,
      words: title,
      picture: sample(markup, COUNTER),
    }));
    const chooseOwner = (owner) => {
      this.#owner = owner;
      this.desk.chose();
    };
    return [
      choices("Owner", owners, this.#tray.owner, chooseOwner),
      html("span", { class: "paint-divider" }),
      choices("Kind", kinds, this.#kind.name, (key) => this.choose(key)),
      adder,
    ];
  }

  async #addKind() {
    const [{ desk }, like] = [this, this.#kind];
    const known = new Set(this.#trays.flatMap(({ kinds }) => kinds.map(({ name }) => name)));
    const prepare = async () => kindQuestion(like, await desk.studio.call("paint.kind_form", { like: like?.name ?? "" }));
    if (!(await desk.askAndWrite("NewKind", prepare))) return;
    await this.prepare();
    const newIn = (tray) => tray?.kinds.find(({ name }) => !known.has(name));
    const tray = [this.#tray, ...this.#trays].find(newIn);
    if (tray) this.#owner = tray.owner;
    this.choose(newIn(tray)?.name);
  }

  #carried({ path }) {
    const fresh = this.#fresh.get(path[0].key);
    return path[0] !== path.at(-1) && (fresh?.wet.isConnected ? fresh.markup : this.board.pieces[path[0].key]);
  }

  preview(gesture) {
    const [from, to, carried] = [gesture.path[0], gesture.path.at(-1), this.#carried(gesture)];
    if (gesture.isErasing) return this.rubbedOut([to]);
    if (carried) return svg("g", {}, this.rubbedOut([from]), placed(carried, to));
    return this.#kind && placed(this.#kind.markup, to);
  }

  finish(gesture) {
    const [from, to, carried] = [gesture.path[0], gesture.path.at(-1), this.#carried(gesture)];
    const wet = this.preview(gesture);
    if (gesture.isErasing) this.desk.write("ErasePiece", { at: this.spot(to) }, wet);
    else if (carried) this.desk.write("MovePiece", { start: this.spot(from), end: this.spot(to) }, wet);
    else if (this.#kind)
      this.desk.write("Piece", { kind: this.#kind.name, owner: this.#tray.owner, at: this.spot(to) }, wet);
    if (wet && !gesture.isErasing) this.#fresh.set(to.key, { wet, markup: carried || this.#kind.markup });
  }
}
