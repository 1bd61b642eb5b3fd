// The header, the reference tabs and the ending.

import { button, byId, drawn, fill, html, listed, picture, sentence, spaced, spoken, svg } from "./dom.js";
import { ruling } from "./explain.js";
import { titled } from "./titles.js";

export function emblem(player) {
  return svg(
    "svg",
    { viewBox: "-6 -6 12 12", class: "emblem", "aria-hidden": "true" },
    svg("rect", { x: -6, y: -6, width: 12, height: 12, rx: 2.5, fill: player.colour }),
    svg("path", { d: player.emblem, fill: player.ink }),
  );
}

// On a phone the decision is a tab too, and a second tap on a tab gives its room to the map.
export function wireTabs() {
  const { classList } = document.body;
  const tabs = [...byId("tabs").querySelectorAll("[aria-controls]")];
  for (const tab of tabs) {
    tab.onclick = () => {
      classList.toggle("map-only", document.body.matches(".reading:not(.map-only)") && tab.ariaPressed === "true");
      classList.add("reading");
      for (const other of tabs) {
        other.ariaPressed = String(other === tab);
        byId(other.getAttribute("aria-controls")).hidden = other !== tab;
      }
    };
  }
  byId("play-tab").onclick = () => (classList.contains("reading") ? showOrders() : classList.toggle("map-only"));
  byId("menu").onclick = ({ target }) =>
    (target.ariaExpanded = String(target.closest("header").classList.toggle("open")));
}

export const showOrders = () => document.body.classList.remove("reading", "map-only");

export function showPlayers(map, state, view) {
  const scoring = Object.values(view.points).some(Boolean);
  const awaited = (view === state.view && state.yet_to_hand_in) || view.waiting_for;
  fill(
    byId("players"),
    map.players.map((player) => {
      const role = Object.hasOwn(state.bots, player.name)
        ? "bot"
        : state.seats.length === 1 && state.seats[0] === player.name && "you";
      return html(
        "li",
        { class: awaited.includes(player.name) ? "acting" : null },
        emblem(player),
        spaced(player.name),
        role && html("small", {}, role),
        scoring && html("b", { title: "Points" }, String(view.points[player.name])),
      );
    }),
  );
}

const bounds = (range) => range && html("small", { class: "range" }, ` (${range[0]} to ${range[1]})`);

// The numbers in the top bar, less those that have a track of their own.
export function showTracks(map, tracks) {
  fill(
    byId("tracks"),
    map.variables
      .filter(({ name }) => Object.hasOwn(tracks, name) && !map.tracks.some((track) => track.name === name))
      .map(({ name, label, range }) =>
        html("li", { title: label || null }, sentence(name), " ", html("b", {}, tracks[name]), bounds(range)),
      ),
  );
}

export function showDrawnTracks(tracks) {
  fill(
    byId("drawn-tracks"),
    tracks.map(({ markup, width, height, words }) =>
      svg("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": words }, drawn(markup)),
    ),
  );
  byId("drawn-tracks").hidden = !tracks.length;
}

export function showScenario(map) {
  byId("title").textContent = map.title;
  fill(
    byId("key"),
    html(
      "ul",
      {},
      map.key.map(([sample, words]) =>
        html("li", { class: words.length > 20 ? "wide" : null }, picture(sample, 32), words),
      ),
    ),
    html("h3", {}, "Counters"),
    html(
      "p",
      {},
      "A counter has the colour and emblem of whoever controls it, and a band in its owner's colour if that is someone else. ×2 is a stack, and +2 counts the pieces that it holds.",
    ),
    map.families.some((family) => family.step_word) &&
      html("p", {}, "Dots count the steps or figures left, and rings those lost. A pale band marks a reduced side."),
    html(
      "p",
      {},
      "A gold rim marks a counter that can act, a dashed one a target, and a pink one what a question is about.",
    ),
    html("p", {}, "A faded counter with a tick can do no more in this phase."),
    map.places.length > 0 && html("p", {}, "A place has the rim and emblem of whoever holds it."),
    map.families
      .filter((family) => family.show.length)
      .map((family) => {
        const changing = family.attributes.map((attribute) => attribute.name);
        const printed = family.show.filter((name) => name !== "facing" && !changing.includes(name));
        const worn = family.show.filter((name) => changing.includes(name));
        const parts = [
          printed.length && `${listed(printed)} along the foot`,
          worn.length && `${listed(worn)} as badges`,
          family.show.includes("facing") && "facing as a pointer",
        ];
        return html("p", {}, html("b", {}, spaced(family.name)), `: ${parts.filter(Boolean).join("; ")}.`);
      }),
  );
  const notes = (role) =>
    map.notes.filter((note) => note.role === role).map((note) => html("p", { class: role }, note.text, ruling(note)));
  fill(
    byId("about"),
    notes("note"),
    map.endings.length > 0 && [
      html("h3", {}, "How it ends"),
      html(
        "ul",
        {},
        map.endings.map((ending) => html("li", {}, ending.label || spaced(ending.name), ruling(ending))),
      ),
    ],
    notes("credit"),
  );
}

// A view leaves out the entries that still have their first value, but each player's is worth a row.
function entriesOf({ keys, secret, default: first }, values, players) {
  if (secret || keys.join() !== "Player") return values;
  const unset = players.filter(({ name }) => !values.some(({ key }) => key[0] === name));
  const place = ({ key }) => players.findIndex(({ name }) => name === key[0]);
  return [...values, ...unset.map(({ name }) => ({ key: [name], value: first }))].sort((a, b) => place(a) - place(b));
}

export function showFacts(map, view, figures = {}) {
  const rows = (entries, values) =>
    entries
      .filter(({ name }) => Object.hasOwn(values, name))
      .flatMap((entry) => {
        const held = values[entry.name];
        const keyed = entry.keys?.length ? entriesOf(entry, held, map.players) : [{ key: [], value: held }];
        return keyed.map(({ key, value }, index) =>
          html(
            "tr",
            {},
            html(
              "th",
              { scope: "row" },
              [sentence(entry.name), ...key.map(spoken).map(titled)].join(" · "),
              !index && entry.label && html("small", {}, entry.label),
            ),
            html("td", {}, titled(spoken(value)), bounds(entry.range)),
          ),
        );
      });
  const section = (title, found) => found.length > 0 && [html("h3", {}, title), html("table", {}, found)];
  const points = Object.values(view.points).some(Boolean) ? Object.keys(view.points).map((name) => ({ name })) : [];
  fill(
    byId("facts"),
    section("Points", rows(points, view.points)),
    section("Figures", rows(map.values, figures)),
    section("Records", rows(map.variables, view.variables)),
    section("Options", rows(map.options, view.options)),
  );
}

let shownTroubles = "";

// With `onDismiss`, each warning has a button.
export function showTroubles(troubles, onDismiss) {
  const wanted = JSON.stringify(troubles);
  if (wanted === shownTroubles) return; // Drawing them again would lose the reader's place.
  shownTroubles = wanted;
  fill(
    byId("troubles"),
    troubles.map(({ topic, title, details, severity }) =>
      html(
        "div",
        { class: severity },
        severity === "warning" && onDismiss && button("Dismiss", () => onDismiss(topic)),
        html("b", {}, title),
        details && html("pre", {}, details),
      ),
    ),
  );
}

// Says whether the game on the table has the rules of the designer's file.
export function showRules({ file, current }) {
  const label = byId("rules");
  label.classList.toggle("astray", file !== null && !current);
  if (file === null) {
    label.textContent = "Following no file";
    label.title = "This game keeps the rules in its save. To follow a scenario, resume with --watch FILE.";
  } else if (current) {
    label.textContent = `Following ${file}`;
    label.title = "When the file changes, the game is played again under its rules.";
  } else {
    label.textContent = `This game has its save's rules, not those of ${file}. New game or an edit takes the file's.`;
    label.title = "";
  }
}

export function endingPanel(map, { endings, result, winners, points }) {
  const verdict =
    { draw: "A draw", defeat: "Everyone loses" }[result] ?? `${listed(winners)} ${winners.length > 1 ? "win" : "wins"}`;
  const scoring = Object.values(points).some(Boolean);
  return html(
    "div",
    { id: "ending" },
    html("h2", {}, "The game is over"),
    html("p", { class: "verdict" }, verdict),
    ...Object.entries(endings).map(([name, label]) => html("p", {}, label || spaced(name))),
    html(
      "ul",
      {},
      map.players
        .filter((player) => scoring || winners.includes(player.name))
        .map((player) =>
          html("li", {}, emblem(player), spaced(player.name), scoring && html("b", {}, String(points[player.name]))),
        ),
    ),
  );
}
