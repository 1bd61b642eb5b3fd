// What the panel says in words: a notice over the map, and at its foot a hint or a message and what is pointed at.

import { button, html, sentence, withCode } from "../dom.js";
import { renew } from "./controls.js";

const KEYS = "Arrows move · Enter clicks · Space drags · Delete erases";

export const lineOf = (place) => place.line ?? place.start.line + 1;

export class Captions {
  notice = html("div", { class: "paint-notice" });
  #words = html("div", { class: "paint-words", role: "status" });
  #where = html("div", { class: "paint-where", "aria-live": "polite" });
  foot = html("div", { class: "paint-foot" }, this.#words, this.#where);

  constructor(studio, sheet) {
    Object.assign(this, { studio, sheet });
    sheet.stage.setAttribute("aria-description", KEYS);
  }

  /** A message, with a link to its line. */
  worded({ words, place, next }) {
    const file = place && place.file !== this.studio.scenario ? ` of ${place.file.split(/[:/]/).at(-1)}` : "";
    const link = place && button(`Line ${lineOf(place)}${file}`, () => this.studio.goTo(place), { class: "link" });
    return [withCode(words), /[.?!]$/.test(words) ? " " : ". ", link, next && [". ", this.worded(next)]];
  }

  showNotice(map) {
    const words = this.#noticeOf(map);
    renew(this.notice, words && html("p", {}, words));
  }

  #noticeOf({ mistake, shelved, set_up: failure }) {
    if (mistake) return ["This is the last good map. To paint again, mend this: ", this.worded(mistake)];
    const fromTheShelf = "This map comes from the shelf, so only pieces and links can be added to it.";
    if (shelved) return this.worded({ words: fromTheShelf, place: shelved });
    return failure && `The set-up fails, so the pieces are shown as they are written. ${failure}`;
  }

  showWords(message, hint) {
    const keys = this.sheet.stage.matches(":focus-visible") && html("span", { class: "paint-keys" }, KEYS);
    this.#words.classList.toggle("paint-refused", Boolean(message?.isRefusal));
    renew(this.#words, message ? this.worded(message) : [hint, keys]);
  }

  tellOf(point) {
    const space = point && this.sheet.spaces.at(point);
    if (!space) return renew(this.#where);
    const areas = this.sheet.board.areas.filter((area) => area.spaces.includes(space.key)).map((area) => area.title);
    const facts = [sentence(space.terrain ?? "no hex"), space.height && `height ${space.height}`, ...areas];
    renew(this.#where, `${space.key} · ${facts.filter(Boolean).join(", ")}`);
  }
}
