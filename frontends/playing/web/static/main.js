// Follows the server's game, and decides whose view of it this screen shows.

import { call, problem, Refusal } from "./api.js";
import { Board } from "./board.js";
import { button, byId, drawn, fill, html, spaced, toast } from "./dom.js";
import { dismiss, wireHost } from "./host.js";
import { describeSpace, Inspector } from "./inspector.js";
import { Log } from "./log.js";
import { Orders } from "./orders.js";
import {
  emblem,
  endingPanel,
  showDrawnTracks,
  showFacts,
  showPlayers,
  showRules,
  showScenario,
  showTracks,
  showTroubles,
  wireTabs,
} from "./pages.js";
import { heading, showAwaited, waitingPanel } from "./prompt.js";
import { wireRulebook } from "./rulebook.js";
import { takePieces, takeScenario } from "./titles.js";

let state = null;
let seat = null;
let claimed = null; // The seat whose player has said that they are the one at a shared screen.
let at = null; // A place in the log during a replay, or else null.
let shown = null; // Names what the panel shows, so that a draft outlives news that does not touch it.
let following = new AbortController();
let sending = false;
let showing = 0;

const playerOf = (name) => board.map?.players.find((player) => player.name === name);
const colourOf = (name) => playerOf(name)?.colour ?? "#77726a";
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const board = new Board({
  onClick(spot, event) {
    const wasChoosing = orders.draft?.earlier && !spot.pieces.length;
    orders.click(spot, event);
    if (!wasChoosing && !spot.isCard) inspector.show(spot);
  },
  onHover(spot, event) {
    byId("pointed").textContent = spot?.space ? describeSpace(board, spot.space) : "";
    orders.hover(spot, event);
  },
});
const orders = new Orders(board, (action) => change("act", { action }));
const inspector = new Inspector(board, () => ({ seat, at }));
const log = new Log(colourOf, (place) => replay(place));

// The seat that this screen should show. A shared one shows nobody's secrets until their owner asks.
function rightSeat({ decision, ready, seats }) {
  const next = decision ? ready.find((entry) => entry.seat === seat) : ready[0];
  if (next && (seats.length < 2 || !next.secrets || (decision && claimed === seat))) return next.seat;
  claimed = null;
  return seats.length === 1 ? seats[0] : null;
}

function sit(chosen) {
  seat = claimed = chosen;
  follow();
}

async function follow() {
  following.abort();
  const { signal } = (following = new AbortController());
  let lost = false;
  while (!signal.aborted) {
    try {
      // A browser allows a site only six connections, so a tab that is out of sight does not hold one open.
      const version = !lost && !document.hidden && shown && state?.seat === seat ? state.version : null;
      const fresh = await call("state", { seat, version, log: log.mark }, signal);
      if (lost || shown === null || fresh.version !== state?.version) await take(fresh, signal);
      lost = false;
      if (document.hidden && fresh.seat === seat) await pause(2500);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === 403 && seat !== null) return sit(null);
      const final = error instanceof Refusal && error.status < 422;
      showTroubles([
        { title: error instanceof Refusal ? error.message : "The server cannot be reached. Trying again…" },
      ]);
      if (final) return;
      lost = true;
      await pause(1000);
    }
  }
}

async function take(fresh, signal) {
  const rightful = rightSeat(fresh);
  if (rightful !== seat) {
    [seat, shown] = [rightful, null];
    orders.close();
    return;
  }
  const map = fresh.map === board.map?.id || at !== null ? null : await call("map", { seat }, signal);
  if (signal?.aborted) return;
  if (map) setMap(map);
  const old = state;
  state = fresh;
  if (old?.seat !== seat) {
    inspector.close();
    if (!fresh.log.from) log.hideDice();
  }
  if (old && fresh.notice && fresh.notice.id !== old.notice?.id) toast(fresh.notice.text);
  const lostItsPlace = !fresh.log.from || fresh.log.from < at;
  log.take(fresh.log);
  showTroubles(fresh.troubles, fresh.host && dismiss);
  showRules(fresh.rules);
  byId("menu").hidden = byId("save").hidden = byId("seats").hidden = !fresh.host;
  byId("load").hidden = byId("new").hidden = !fresh.can_replace;
  if (at !== null && (lostItsPlace || !shown)) await replay(null);
  else if (at === null) show(fresh);
  showControls();
  showAwaited(fresh);
  refreshSeats();
}

function setMap(map) {
  takeScenario(map);
  board.setMap(map);
  showScenario(map);
  fetchPictures(map.pictures.join());
}

// Drawings refer to the designer's pictures, and show them once they are on the page. Play does not wait for them.
async function fetchPictures(wanted) {
  const store = byId("pictures");
  if (!wanted || store.dataset.wanted === wanted) return;
  store.dataset.wanted = wanted;
  try {
    const { markup } = await call("pictures", {});
    if (store.dataset.wanted === wanted) fill(store, drawn(markup));
  } catch (error) {
    delete store.dataset.wanted;
    toast(problem(error));
  }
}

function show(position) {
  const { view } = position;
  takePieces(view);
  const moves = log.moves(at);
  board.setPosition(
    position,
    moves.filter((move) => move.exits),
  );
  board.trace(
    "trails",
    moves.map(({ pieces, spaces }) => ({ spaces, colour: colourOf(board.pieces.get(pieces[0])?.controller) })),
  );
  showPlayers(board.map, state, view);
  showTracks(board.map, position.tracks);
  showDrawnTracks(position.drawn_tracks);
  showFacts(board.map, view, position.figures);
  inspector.refresh();
  document.title = (state.view.waiting_for.includes(seat) ? "● " : "") + board.map.title;
  document.body.classList.toggle("replaying", at !== null);
  const panel = byId("orders");
  const wanted = JSON.stringify([seat, at, state.stamp, state.decision ? null : [state.ready, state.skips]]);
  if (wanted === shown) return;
  shown = wanted;
  panel.style.setProperty("--colour", colourOf(seat));
  panel.style.setProperty("--ink", playerOf(seat)?.ink ?? "#fff");
  if (at === null && state.decision) return orders.begin(state);
  orders.close();
  if (at !== null)
    fill(
      panel,
      heading({ view }, "Replay"),
      html("p", { class: "prompt" }, at ? log.events[at - 1].line : "The start of the game"),
      button("Back to the game", () => replay(null), { class: "primary" }),
    );
  else if (view.outcome) fill(panel, endingPanel(board.map, view.outcome));
  else fill(panel, state.ready.length ? handOver() : waitingPanel(state));
}

function handOver() {
  return [
    heading(state),
    html("p", { class: "prompt" }, "Pass the screen. The others should look away."),
    html(
      "div",
      { class: "actions" },
      state.ready.map(({ seat }) =>
        button([playerOf(seat) && emblem(playerOf(seat)), `I am ${spaced(seat)}`], () => sit(seat), {
          "data-seat": seat,
        }),
      ),
    ),
  ];
}

// Sends an action or an undo. A second click while the first is on its way is dropped.
async function change(name, fields) {
  if (sending) return;
  sending = true;
  following.abort();
  try {
    const fresh = await call(name, { seat, stamp: state.stamp, log: log.mark, ...fields });
    inspector.close();
    if (name === "undo") log.hideDice();
    if (fresh.seat === seat) await take(fresh);
  } finally {
    sending = false;
    follow();
  }
}

async function undo() {
  if (state?.undo && at === null) await change("undo", state.undo).catch((error) => toast(problem(error)));
}

function showControls() {
  const { stops } = log;
  const slider = byId("slider");
  byId("undo").disabled = !state.undo || at !== null;
  slider.max = stops.length - 1;
  slider.value = at === null ? slider.max : stops.indexOf(at);
  slider.disabled = !state.can_replay || stops.length < 2;
  byId("earlier").disabled = slider.disabled || at === 0;
  byId("later").disabled = byId("now").disabled = at === null;
}

async function replay(place) {
  const ticket = ++showing;
  const wanted = !state.can_replay || place === log.stops.at(-1) ? null : (place ?? null);
  try {
    const past = wanted === null ? null : await call("position", { seat, at: wanted });
    const map = (past ?? state).map === board.map.id ? null : await call("map", { seat, at: wanted });
    if (ticket !== showing) return;
    at = wanted;
    if (map) setMap(map);
    show(past ?? state);
    log.point(at);
    showControls();
  } catch (error) {
    toast(problem(error));
  }
}

const slide = (by) => replay(log.stops[Math.max(0, Number(byId("slider").value) + by)]);
byId("slider").oninput = () => slide(0);
byId("earlier").onclick = () => slide(-1);
byId("later").onclick = () => slide(1);
byId("now").onclick = () => replay(null);
byId("undo").onclick = undo;
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") orders.cancel();
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input")) undo();
});
// The second half of a double click would answer whatever is asked next, perhaps for another player.
addEventListener(
  "click",
  (event) =>
    event.detail > 1 &&
    event.target.closest("#orders button:not(.face), #piles .playing-card") &&
    event.stopPropagation(),
  true,
);
addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", () => sending || follow());
wireTabs();
const current = () => ({ state, map: board.map });
const refreshSeats = wireHost(current);
wireRulebook(current);
follow();
