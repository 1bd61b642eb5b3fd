// The tool that puts a picture beneath the map, and lines the hexes up with it.

import { html, svg } from "../dom.js";
import { action } from "./controls.js";
import { anywhere } from "./grids.js";
import { Tool } from "./tool.js";

const PICTURES = /\.(png|jpe?g|svg)$/i;

export class Picture extends Tool {
  title = "Picture";
  letter = "i";
  picture = "M3 5h18v14H3zM3 16l5-5 4 4 3-3 6 5M15 9h.01";
  erases = false;
  pans = true;
  /** While the hexes are being lined up: their two labels, and the point that was clicked for the first. */
  #aligning = null;

  get grid() {
    return this.#aligning && anywhere;
  }

  get hint() {
    const { picture } = this.board;
    if (this.#aligning) {
      const corner = this.#aligning.first ? "bottom right" : "top left";
      const aid = this.#aligning.isUsual ? `, the ${corner} one,` : "";
      return `Click where the middle of hex ${this.#next}${aid} is on the picture. You can zoom in first.`;
    }
    if (picture && !picture.markup) return `${picture.file} can't be read. Choose another picture, or remove it.`;
    return picture
      ? "In play, the picture takes the place of the painted terrain."
      : "Put a scan or a drawing beneath the map.";
  }

  get #next() {
    return this.#aligning.labels[this.#aligning.first ? 1 : 0];
  }

  palette() {
    if (this.#aligning) {
      return [this.#hexField("First hex", 0), this.#hexField("Second hex", 1), action("Cancel", () => this.#stop())];
    }
    const { picture, hexes } = this.board;
    return [
      action(picture ? "Another picture…" : "Choose a picture…", () => this.#upload(), {
        class: picture ? null : "primary",
      }),
      this.#atHand(),
      picture?.markup && hexes && action("Line up the hexes", () => this.#align()),
      picture && action("Remove the picture", () => this.write("ErasePicture", {})),
    ];
  }

  #hexField(words, place) {
    const onchange = ({ target }) => {
      const label = target.value.trim().toUpperCase();
      this.#aligning.isUsual = false;
      if (this.sheet.spaces.byKey.get(label)?.terrain) this.#aligning.labels[place] = label;
      else this.desk.say({ words: `There is no hex ${label}` }, true);
      this.desk.chose({ keepsMessage: true });
    };
    return html(
      "label",
      { class: "paint-number" },
      words,
      html("input", { value: this.#aligning.labels[place], onchange, "data-focus": words }),
    );
  }

  get #folder() {
    return this.desk.map.folder && `${this.desk.map.folder}/`;
  }

  /** The pictures that are in the project already, beside the board's file or below it. */
  #atHand() {
    const names = this.desk.studio.fileNames().filter((name) => PICTURES.test(name) && name.startsWith(this.#folder));
    const others = names
      .map((name) => name.slice(this.#folder.length))
      .filter((name) => name !== this.board.picture?.file);
    const options = others.map((name) => html("option", { value: name }, name));
    const attributes = { "aria-label": "A picture in the project", onchange: ({ target }) => this.#use(target.value) };
    return (
      others.length > 0 && html("select", attributes, html("option", { hidden: true }, "From the project…"), options)
    );
  }

  async #upload() {
    const { studio } = this.desk;
    const [file] = await studio.pickFiles({ accept: ".png,.jpg,.jpeg,.svg" });
    if (!file) return;
    const name = await studio.addFile(this.#folder + file.name.replace(/\s+/g, " "), file);
    await this.#use(name.slice(this.#folder.length));
  }

  async #use(file) {
    const isWritten = await this.desk.writeAndShow("Picture", { board: this.board.name, file });
    if (isWritten && this.board.hexes) this.#align();
  }

  #align() {
    const hexes = this.sheet.spaces.all.filter((hex) => hex.terrain);
    this.#aligning = { labels: [hexes[0].key, hexes.at(-1).key], first: null, isUsual: true };
    this.desk.chose();
    this.sheet.stage.focus();
  }

  giveUp() {
    const had = Boolean(this.#aligning);
    this.#aligning = null;
    return had;
  }

  #stop() {
    this.giveUp();
    this.desk.chose();
  }

  get mode() {
    return this.#aligning && "aligning";
  }

  guides() {
    return this.#aligning?.first ? this.#pin(this.#aligning.first, this.#aligning.labels[0]) : [];
  }

  cursor(point) {
    return this.#pin(point, this.#next);
  }

  #pin(point, label) {
    return [super.cursor(point), svg("text", { x: point.x, y: point.y - 18, class: "paint-aim-words" }, label)];
  }

  finish({ point }) {
    const aligning = this.#aligning;
    if (!aligning.first) {
      aligning.first = point;
      return this.desk.chose();
    }
    const toPixels = new DOMMatrix(this.board.picture.matrix).inverse();
    const pins = [aligning.first, point].map((spot, place) => {
      const { x, y } = toPixels.transformPoint({ x: spot.x, y: spot.y });
      return { space: aligning.labels[place], x: Math.max(0, Math.round(x)), y: Math.max(0, Math.round(y)) };
    });
    this.#stop();
    this.write("Picture", { file: this.board.picture.file, pins });
  }
}
