// What only the host can do: save, load, start again, seat bots and hand out links.

import { call, problem, send } from "./api.js";
import { button, byId, fill, html, spaced, toast } from "./dom.js";
import { emblem } from "./pages.js";

const reporting = (work) => (event) => work(event).catch((error) => toast(problem(error)));
const closeButton = (words) => button(words, () => byId("dialog").close());

function ask(...content) {
  fill(byId("dialog"), content);
  if (!byId("dialog").open) byId("dialog").showModal();
}

function linkField(key, name) {
  const link = `${location.origin}${location.pathname}#${key}`;
  const field = html("input", {
    readonly: true,
    value: link,
    "aria-label": `Link for ${name}`,
    onfocus: () => field.select(),
  });
  return [field, html("a", { href: link, target: "_blank", rel: "noopener" }, "Open")];
}

const fateOfThisGame = ({ copies }) => (copies ? `This one will be kept ${copies}.` : "This one will not be kept.");

function seatingAdvice({ links, private: isPrivate }) {
  if (isPrivate) return "Send each player their own link. Whoever has a link sees that seat's secrets.";
  if (!Object.keys(links).length) return "Everyone plays at this screen.";
  return "Everyone plays at this screen. For one private link a seat, start the table with --private.";
}

export const dismiss = reporting((topic) => call("dismiss", { topic }));

const seatingOf = ({ bots, host }) => JSON.stringify([bots, host.links]);

// `current` gives the latest state and map. Returns what to call when they change, which keeps Seats up to date.
export function wireHost(current) {
  byId("save").onclick = reporting(async () => {
    const href = URL.createObjectURL(await (await send("save")).blob());
    html("a", { href, download: current().state.host.save }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = reporting(async ({ target }) => {
    const [file] = target.files;
    if (file) await send(`load?name=${encodeURIComponent(file.name)}`, file).finally(() => (target.value = ""));
  });

  const begin = reporting(async () => {
    byId("dialog").close();
    await call("new");
  });
  byId("new").onclick = () =>
    ask(
      html("h2", {}, "Start a new game?"),
      html("p", {}, fateOfThisGame(current().state.host)),
      html("div", { class: "foot" }, closeButton("Keep playing"), button("Start", begin, { class: "primary" })),
    );

  const seats = () => {
    const { state, map } = current();
    const links = new Map(Object.entries(state.host.links));
    const row = (player) => {
      const seated = Object.hasOwn(state.bots, player.name) ? state.bots[player.name] : "";
      const onchange = reporting(({ target }) => call("bot", { player: player.name, bot: target.value || null }));
      const choices = [...new Set(["", ...state.host.bots, seated])].map((bot) =>
        html("option", { value: bot, selected: bot === seated }, bot ? `Bot: ${bot}` : "A person"),
      );
      return html(
        "div",
        { class: "seat" },
        html("span", {}, emblem(player), spaced(player.name)),
        html("select", { onchange, "aria-label": `Who plays ${player.name}` }, choices),
        links.has(player.name) && linkField(links.get(player.name), player.name),
      );
    };
    const spectators = links.get("(spectator)");
    return [
      html("h2", { id: "seating", "data-shows": seatingOf(state) }, "Seats"),
      html("p", {}, seatingAdvice(state.host)),
      map.players.map(row),
      spectators && html("div", { class: "seat" }, html("span", {}, "Spectators"), linkField(spectators, "spectators")),
      html("div", { class: "foot" }, closeButton("Close")),
    ];
  };
  byId("seats").onclick = () => ask(seats());

  return () => {
    const [dialog, shown] = [byId("dialog"), byId("seating")?.dataset.shows];
    if (!dialog.open || !shown || shown === seatingOf(current().state)) return;
    const focused = [...dialog.querySelectorAll("select")].indexOf(document.activeElement);
    ask(seats());
    dialog.querySelectorAll("select")[focused]?.focus();
  };
}
