// What has happened: the log, the dice, and the places at which the replay can stop.

import { byId, fill, html, sentence, spaced, svg } from "./dom.js";

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const MOST_DICE = 40;
const MOST_TRAILS = 14;

function die(face, pipped) {
  const marks = pipped
    ? PIPS[face - 1].map((pip) =>
        svg("circle", { cx: 5.5 + 4.5 * (pip % 3), cy: 5.5 + 4.5 * Math.floor(pip / 3), r: 1.8 }),
      )
    : svg("text", { x: 10, y: 14, "text-anchor": "middle", "font-size": face > 99 ? 7 : 11 }, String(face));
  return svg(
    "svg",
    { viewBox: "0 0 20 20", class: "die", role: "img", "aria-label": face },
    svg("rect", { x: 0.5, y: 0.5, width: 19, height: 19, rx: 4 }),
    marks,
  );
}

function roll({ text, data }) {
  const pipped = data.faces.every((face) => face >= 1 && face <= 6);
  // The text is "Roll: 3, 5 (why)", and the dice take the place of its numbers.
  const why = text.match(/\((.*)\)$/s)?.[1] ?? "";
  return [
    html("span", {}, why),
    html(
      "span",
      { class: "dice" },
      data.faces.map((face) => die(face, pipped)),
    ),
  ];
}

const isRoll = ({ kind, data }) => kind === "roll" && Array.isArray(data.faces) && data.faces.length <= MOST_DICE;

export class Log {
  events = [];
  mark = "";
  #diceTimer;
  #atEnd = true;

  constructor(colourOf, onPick) {
    this.colourOf = colourOf;
    const page = byId("log");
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
      if (line && getSelection().isCollapsed) onPick([...page.children].indexOf(line) + 1);
    });
  }

  take({ from, events, mark }) {
    const page = byId("log");
    this.#atEnd ||= !from;
    const lines = document.createDocumentFragment();
    for (const event of events) lines.append(this.#line(event));
    if (!from) page.replaceChildren();
    else for (let held = this.events.length; held > from; held--) page.lastChild.remove();
    page.append(lines);
    this.#keepUp();
    const rolled = from > 0 && events.findLast(isRoll);
    if (rolled) this.#throw(rolled);
    this.events = this.events.slice(0, from).concat(events);
    this.mark = mark;
  }

  #keepUp() {
    if (this.#atEnd) byId("log").scrollTop = byId("log").scrollHeight;
  }

  // Every event has an element, even one with nothing to say, so that the two are numbered alike.
  #line(event) {
    const { kind, line, data } = event;
    const style = { "--colour": this.colourOf(data.player) };
    if (isRoll(event)) return html("p", { class: "roll" }, roll(event));
    if (kind === "phase") return html("p", { class: "phase", style }, spaced(line));
    if (kind !== "action") return html("p", { class: kind === "ending" ? "ending" : null, hidden: !line }, line);
    return html(
      "p",
      { class: "action", style, title: "Show the game at this point" },
      html("b", {}, sentence(data.player)),
      " ",
      line.slice(line.indexOf(data.action, data.player.length)),
    );
  }

  #throw(event) {
    const tray = byId("dice");
    fill(tray, roll(event));
    tray.hidden = false;
    clearTimeout(this.#diceTimer);
    this.#diceTimer = setTimeout(() => (tray.hidden = true), 7000);
  }

  hideDice() {
    byId("dice").hidden = true;
  }

  // Each stop is a number of events: none, and then those up to each action.
  get stops() {
    return [0, ...this.events.flatMap((event, index) => (event.kind === "action" ? [index + 1] : []))];
  }

  point(at) {
    byId("log").querySelector(".current")?.classList.remove("current");
    const line = at === null ? null : byId("log").children[Math.max(0, at - 1)];
    line?.classList.add("current");
    line?.scrollIntoView({ block: "nearest" });
    this.#atEnd = !line;
    this.#keepUp();
  }

  // The latest run of moves by one player, or those of the action that the replay shows.
  moves(at) {
    const next = at === null ? -1 : this.events.findIndex((event, index) => index >= at && event.kind === "action");
    const events = this.events.slice(at === null ? -200 : Math.max(0, at - 1), next < 0 ? undefined : next);
    let [player, mover, run] = [null, null, []];
    for (const { kind, data } of events) {
      if (kind === "action") player = data.player;
      if (kind !== "move") continue;
      if (player !== mover) [mover, run] = [player, []];
      run.push(data);
    }
    return run.slice(-MOST_TRAILS);
  }
}
