// The header, the reference tabs and the ending.

import { button, byId, fill, html, listed, picture, sentence, spaced, spoken, svg } from "./dom.js";
import { ruling } from "./explain.js";

export function emblem(player) {
  return svg(
    "svg",
    { viewBox: "-6 -6 12 12", class: "emblem", "aria-hidden": "true" },
    svg("rect", { x: -6, y: -6, width: 12, height: 12, rx: 2.5, fill: player.colour }),
    svg("path", { d: player.emblem, fill: player.ink }),
  );
}

export function wireTabs() {
  const tabs = [...byId("tabs").children];
  for (const tab of tabs) {
    tab.onclick = () => {
      for (const other of tabs) {
        other.ariaPressed = String(other === tab);
        byId(other.getAttribute("aria-controls")).hidden = other !== tab;
      }
    };
  }
}

export function showPlayers(map, state, view) {
  const scoring = Object.values(view.points).some(Boolean);
  fill(
    byId("players"),
    map.players.map((player) => {
      const role = Object.hasOwn(state.bots, player.name)
        ? "bot"
        : state.seats.length === 1 && state.seats[0] === player.name && "you";
      return html(
        "li",
        { class: view.waiting_for.includes(player.name) ? "acting" : null },
        emblem(player),
        spaced(player.name),
        role && html("small", {}, role),
        scoring && html("b", { title: "Points" }, String(view.points[player.name])),
      );
    }),
  );
}

export function showTracks(map, tracks) {
  fill(
    byId("tracks"),
    map.variables
      .filter(({ name }) => Object.hasOwn(tracks, name))
      .map(({ name, label }) => html("li", { title: label || null }, sentence(name), " ", html("b", {}, tracks[name]))),
  );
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

export function showFacts(map, view, figures = {}) {
  const rows = (entries, values) =>
    entries
      .filter(({ name }) => Object.hasOwn(values, name))
      .flatMap((entry) => {
        const keyed = entry.keys?.length ? values[entry.name] : [{ key: [], value: values[entry.name] }];
        return keyed.map(({ key, value }, index) =>
          html(
            "tr",
            {},
            html(
              "th",
              { scope: "row" },
              [sentence(entry.name), ...key.map(spoken)].join(" · "),
              !index && entry.label && html("small", {}, entry.label),
            ),
            html("td", {}, spoken(value)),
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

export function endingPanel(map, { label, ending, result, winners, points }) {
  const verdict =
    { draw: "A draw", defeat: "Everyone loses" }[result] ?? `${listed(winners)} ${winners.length > 1 ? "win" : "wins"}`;
  const scoring = Object.values(points).some(Boolean);
  return html(
    "div",
    { id: "ending" },
    html("h2", {}, "The game is over"),
    html("p", { class: "verdict" }, verdict),
    html("p", {}, label || spaced(ending)),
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
