// What has happened: the log, the dice, and the places at which the replay can stop.

import { dice } from "./dice.js";
import { byId, fill, html, sentence, spaced } from "./dom.js";

const MOST_DICE = 40;
const MOST_TRAILS = 14;
const MOVES = ["move", "move_stack"];
const EXITS = ["exit", "exit_stack"];
// A page with thousands of lines is slow to lay out, so it holds only a window on the log.
const WINDOW = 300;

function roll({ text, data }) {
  // The text is "Roll: 3, 5 (why)", and the dice take the place of its numbers.
  const why = text.match(/\((.*)\)$/s)?.[1] ?? "";
  return [html("span", {}, why), dice(data.faces)];
}

const isRoll = ({ kind, data }) => kind === "roll" && Array.isArray(data.faces) && data.faces.length <= MOST_DICE;

export class Log {
  events = [];
  mark = "";
  // Each stop is a number of events: none, and then those up to each action.
  stops = [0];
  #lines = html("div");
  #first = 0; // The number of events before the window.
  #earlier = html("button", { hidden: true, onclick: () => this.#showEarlier() }, "Show earlier lines");
  #later = html("button", { hidden: true, onclick: () => this.#showLater() }, "Show later lines");
  #atEnd = true;

  constructor(colourOf, onPick) {
    this.colourOf = colourOf;
    const page = byId("log");
    fill(page, this.#earlier, this.#lines, this.#later);
    // The newest line stays in sight as panels come and go, unless the reader has scrolled back.
    let height = 0;
    page.addEventListener("scroll", () => {
      if (page.clientHeight === height) this.#atEnd = page.scrollHeight - page.scrollTop - height < 30;
    });
    new ResizeObserver(() => {
      height = page.clientHeight;
      this.#keepUp();
    }).observe(page);
    page.addEventListener("click", ({ target }) => {
      const line = target.closest(".action");
      if (line && getSelection().isCollapsed) onPick(this.#first + [...this.#lines.children].indexOf(line) + 1);
    });
  }

  take({ from, events, mark }) {
    const wasUpToDate = this.#last === this.events.length;
    this.#atEnd ||= !from;
    this.events.length = from;
    while (this.stops.at(-1) > from) this.stops.pop();
    for (const event of events) {
      this.events.push(event);
      if (event.kind === "action") this.stops.push(this.events.length);
    }
    this.mark = mark;
    while (this.#lines.lastChild && this.#last > from) this.#lines.lastChild.remove();
    if (from <= this.#first || (this.#atEnd && events.length > WINDOW)) this.#showAround(this.events.length);
    else if (wasUpToDate) this.#lines.append(...this.#linesOf(this.#last, this.#last + WINDOW));
    if (this.#atEnd) this.#dropEarliest();
    this.#offerMore();
    this.#keepUp();
    const rolled = from > 0 ? events.findLastIndex(isRoll) : -1;
    if (rolled >= 0) this.#throw(...events.slice(rolled));
  }

  get #last() {
    return this.#first + this.#lines.childElementCount;
  }

  #linesOf(first, last) {
    return this.events.slice(first, last).map((event, place) => this.#line(event, this.events[first + place + 1]));
  }

  #showAround(place) {
    this.#first = Math.max(0, Math.min(place - WINDOW / 2, this.events.length - WINDOW));
    fill(this.#lines, this.#linesOf(this.#first, this.#first + WINDOW));
    this.#offerMore();
  }

  #showEarlier() {
    const [top, first] = [this.#lines.querySelector("p:not([hidden])"), Math.max(0, this.#first - WINDOW)];
    this.#lines.prepend(...this.#linesOf(first, this.#first));
    this.#first = first;
    this.#atEnd = false;
    this.#offerMore();
    top?.scrollIntoView({ block: "center" });
  }

  #showLater() {
    this.#lines.append(...this.#linesOf(this.#last, this.#last + WINDOW));
    this.#offerMore();
  }

  #dropEarliest() {
    for (; this.#lines.childElementCount > WINDOW; this.#first++) this.#lines.firstChild.remove();
  }

  #offerMore() {
    this.#earlier.hidden = this.#first === 0;
    this.#later.hidden = this.#last === this.events.length;
  }

  #keepUp() {
    if (this.#atEnd) byId("log").scrollTop = byId("log").scrollHeight;
  }

  // Every event has an element, even one with nothing to say, so that the two are numbered alike.
  #line(event, next) {
    const { kind, line, data } = event;
    const style = { "--colour": this.colourOf(data.player) };
    if (isRoll(event)) return html("p", { class: "roll" }, roll(event));
    if (kind === "phase") return html("p", { class: "phase", style }, spaced(line));
    if (kind !== "action") return html("p", { class: kind === "ending" ? "ending" : null, hidden: !line }, line);
    const [verb] = data.action.split(" ");
    const rest = line.slice(line.indexOf(verb, data.player.length) + verb.length);
    // A card from another's hand has no title until the next line turns it up.
    const turnedUp = ["play", "discard"].includes(next?.kind) ? Object.values(next.data) : [];
    return html(
      "p",
      { class: "action", style, title: "Show the game at this point" },
      html("b", {}, sentence(data.player)),
      " ",
      spaced(verb),
      rest.replace(/\bHidden\d+\b/g, (name) => (turnedUp.includes(name) ? "(a card)" : name)),
    );
  }

  // The last roll stays beside the map, with what came of it.
  #throw(event, next) {
    const result = next?.kind === "say" && html("b", {}, next.line);
    fill(byId("dice"), roll(event), result);
    byId("dice").hidden = false;
  }

  hideDice() {
    byId("dice").hidden = true;
  }

  point(at) {
    this.#lines.querySelector(".current")?.classList.remove("current");
    const place = Math.max(0, (at ?? this.events.length) - 1);
    if (place < this.#first || place >= this.#last) this.#showAround(place);
    const line = at === null ? null : this.#lines.children[place - this.#first];
    line?.classList.add("current");
    line?.scrollIntoView({ block: "nearest" });
    this.#atEnd = !line;
    this.#keepUp();
  }

  // The latest run of moves by one player, or those of the action that the replay shows.
  // Each has `pieces`, and the `spaces` that they went through. Those that then left the map are marked `exits`.
  moves(at) {
    const nextStop = this.stops.find((stop) => stop > at) ?? Infinity;
    const events = at === null ? this.events.slice(-200) : this.events.slice(Math.max(0, at - 1), nextStop - 1);
    let [player, mover, run] = [null, null, []];
    for (const { kind, data } of events) {
      if (kind === "action") player = data.player;
      if (!MOVES.includes(kind) && !EXITS.includes(kind)) continue;
      if (player !== mover) [mover, run] = [player, []];
      const pieces = data.pieces ?? [data.piece];
      if (MOVES.includes(kind)) run.push({ pieces, spaces: [data.origin, ...data.route] });
      else {
        const from = data.space ?? run.findLast((move) => move.pieces.includes(pieces[0]))?.spaces.at(-1);
        run.push({ pieces, spaces: [from], exits: true });
      }
    }
    return run.slice(-MOST_TRAILS);
  }
}
