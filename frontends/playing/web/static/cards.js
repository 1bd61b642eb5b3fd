// Decks and bags, in a strip below the map: the heaps, the cards in play, and the hand of whoever is looking.

import { button, byId, drawn, fill, grouped, html, svg } from "./dom.js";

const face = ({ title, text, values, picture }, pictureSize) => [
  html("b", {}, title),
  picture && svg("svg", { viewBox: `0 0 ${pictureSize.join(" ")}`, "aria-hidden": "true" }, drawn(picture)),
  html("span", {}, text),
  values.length > 0 && html("small", {}, values.join(" · ")),
];

// Lists the cards of a heap that the seat knows.
function leafThrough(pile, heap, pictureSize) {
  const dialog = byId("dialog");
  const unknown = heap.count - heap.known.length;
  const alike = grouped(heap.known, ({ title, values }) => JSON.stringify([title, values]));
  fill(
    dialog,
    html("h2", {}, `${pile.title}: ${heap.title}`),
    html(
      "div",
      { class: "spread" },
      [...alike.values()].map((cards) =>
        html(
          "div",
          { class: "playing-card" },
          face(cards[0], pictureSize),
          cards.length > 1 && html("i", {}, `×${cards.length}`),
        ),
      ),
    ),
    unknown > 0 && html("p", { class: "aside" }, `And ${unknown} that you have not seen.`),
    html(
      "div",
      { class: "foot" },
      button("Close", () => dialog.close(), { class: "primary" }),
    ),
  );
  dialog.showModal();
}

function stacked(pile, heap, holder, pictureSize) {
  const top = heap.role === "discards" && heap.known.length === heap.count && heap.known.at(-1);
  const seen = heap.role !== "discards" && heap.known.length > 0 && `${heap.known.length} seen`;
  const parts = [html("b", {}, String(heap.count)), html("small", {}, top ? top.title : seen)];
  const style = holder ? { background: holder.colour, color: holder.ink } : {};
  const attributes = { class: `heap ${heap.role}`, style };
  return heap.known.length
    ? button(parts, () => leafThrough(pile, heap, pictureSize), { ...attributes, title: "Look through them" })
    : html("div", attributes, parts);
}

// Returns each card that can be clicked, as {pieces, element}.
export function showPiles(piles, { player }, { players, card_picture: pictureSize }, onClick) {
  const clickable = [];
  const spread = (card) => {
    const pieces = [card.name];
    const element = button(face(card, pictureSize), (event) => onClick({ space: null, pieces, isCard: true }, event), {
      class: "playing-card",
      "data-piece": card.name,
      title: [card.title, card.text].filter(Boolean).join(": "),
    });
    clickable.push({ pieces, element });
    return element;
  };
  const shown = (pile, heap) => {
    const isOwn = heap.role === "hand" && heap.player === player;
    const isSpread = (isOwn || heap.role === "in_play") && heap.known.length === heap.count;
    const holder = players.find(({ name }) => name === heap.player);
    return html(
      "figure",
      { "data-heap": heap.role, "data-player": heap.player, class: isOwn ? "own" : null },
      html("div", {}, isSpread ? heap.known.map(spread) : stacked(pile, heap, holder, pictureSize)),
      html("figcaption", {}, isOwn ? "Your hand" : heap.title),
    );
  };
  fill(
    byId("piles"),
    piles.map((pile) =>
      html(
        "section",
        {},
        html("h3", {}, pile.title),
        html(
          "div",
          {},
          pile.heaps.map((heap) => shown(pile, heap)),
        ),
      ),
    ),
  );
  byId("piles").classList.toggle("pictured", Boolean(pictureSize));
  byId("piles").hidden = !piles.length;
  return clickable;
}
