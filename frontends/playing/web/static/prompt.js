// The panel that puts a decision to a player. All that the map offers can be chosen here too, by keyboard.

import { dice, die } from "./dice.js";
import { button, grouped, html, listed, picture, sentence, spaced } from "./dom.js";
import { number, reasons } from "./explain.js";
import { kindTitle, pieceTitle, placeTitle, titled, titledAction, titledWords, wordsOf } from "./titles.js";

const MOST_BUTTONS = 14;
const MOST_SIDES = 20;
const ARROWS = { N: "↑", NE: "↗", E: "→", SE: "↘", S: "↓", SW: "↙", W: "←", NW: "↖" };

export function heading({ seat, view }, who = seat) {
  return html(
    "h2",
    {},
    who && html("span", { class: "who" }, sentence(who)),
    view.phase && html("span", {}, [view.outer_phase, view.phase].filter(Boolean).map(spaced).join(": ")),
  );
}

const handedIn = ({ view }) =>
  view.orders.length > 0 &&
  html("p", { class: "aside" }, "Your sealed orders: ", html("b", {}, view.orders.map(titledAction).join("; ")));

// Where each piece has one order, any of them can be changed until everyone's are in.
function orderSheet(orders, withdrawal) {
  const rows = orders.state.view.orders.map((order) => {
    const [verb, piece, ...rest] = wordsOf(order);
    const title = pieceTitle(piece);
    return html(
      "li",
      { "data-order": piece },
      html("span", {}, html("b", {}, title), " ", titledAction([verb, ...rest].join(" "))),
      button("Change", () => orders.reorder(piece), { "aria-label": `Change the order of ${title}` }),
      button("Cancel", () => orders.perform(`${withdrawal.name} ${piece}`), {
        "aria-label": `Cancel the order of ${title}`,
      }),
    );
  });
  return html("ul", { class: "sheet", "aria-label": "Your sealed orders" }, rows);
}

export function waitingPanel(state) {
  const others = state.view.waiting_for;
  const words = others.length ? `Waiting for ${listed(others)}…` : "Waiting for the others…";
  return [heading(state), html("p", { class: "prompt waiting" }, words), handedIn(state)];
}

export function decisionPanel(orders) {
  const { draft, state } = orders;
  const { decision } = draft;
  const privacy = decision.sealed
    ? "Sealed: all orders are opened together."
    : decision.secret && "Nobody else sees this.";
  const withdrawal = decision.actions.find((action) => action.withdraws);
  const isHandedIn = !state.view.waiting_for.includes(decision.player);
  const prompt = isHandedIn ? "Your orders are in. You can change them until everyone's are." : decision.prompt;
  return [
    heading(state),
    html("p", { class: isHandedIn ? "prompt waiting" : "prompt" }, prompt || "Your turn"),
    privacy && html("p", { class: "aside" }, privacy),
    withdrawal ? orderSheet(orders, withdrawal) : handedIn(state),
    orders.refusals.length > 0 &&
      html(
        "div",
        { class: "refusal", role: "alert" },
        [...grouped(orders.refusals, (refusal) => JSON.stringify(refusal.reasons)).values()].map((alike) => [
          html("h3", {}, alike.map((refusal) => refusal.title).join(" · ")),
          reasons(alike[0].reasons),
        ]),
      ),
    draft.earlier ? underWay(orders) : opening(orders),
  ];
}

function opening(orders) {
  const { draft } = orders;
  const { actions, prompt } = draft.decision;
  const isDeclining = ({ name }) => name === "done" || name === "pass";
  const lone = draft.steps.length === 1 ? draft.steps[0] : null;
  const offer = (action) =>
    button(
      action.label && (action.label !== prompt || action.parameters.length) ? action.label : sentence(action.name),
      () => (action.parameters.length ? orders.narrow(action) : orders.perform(action.name)),
      { "data-action": action.name, class: action.parameters.length ? "more" : null },
    );
  const field = html("input", {
    "aria-label": "Type an action",
    placeholder: "or type an action",
    autocomplete: "off",
    spellcheck: "false",
  });
  const typed = (event) => {
    event.preventDefault();
    orders.perform(field.value);
  };
  return [
    lone && stepPanel(orders, lone, lone.action.label !== prompt),
    html(
      "div",
      { class: "actions" },
      actions.filter((action) => action !== lone?.action && !isDeclining(action) && !action.withdraws).map(offer),
    ),
    html(
      "form",
      { class: "foot", onsubmit: typed },
      field,
      actions
        .filter(isDeclining)
        .map(({ name, label }) =>
          button(sentence(name), () => orders.perform(name), { "data-action": name, class: "primary", title: label }),
        ),
    ),
  ];
}

function underWay(orders) {
  const { draft } = orders;
  return [
    draft.finished.map((option) => [
      html("h3", {}, option.step.action.label || sentence(option.step.action.name)),
      card(orders, option),
    ]),
    draft.steps.map((step) => stepPanel(orders, step, true)),
    html(
      "div",
      { class: "foot" },
      button("‹ Back", () => orders.back(), { title: "Esc starts again" }),
    ),
  ];
}

// Real dice are entered a face at a time.
function rollPanel(orders, { action, words, options }) {
  const faces = options.map((option) => option.word);
  const rolled = words.slice(1);
  return html(
    "div",
    { class: "step", "data-step": action.name },
    rolled.length > 0 && dice(rolled, faces),
    html("p", { class: "aside" }, `Click the face of die ${rolled.length + 1} of ${action.dice}:`),
    html(
      "div",
      { class: "chips" },
      options.map((option) =>
        button(die(option.word, faces), () => orders.choose([option]), { "data-word": option.word, class: "face" }),
      ),
    ),
  );
}

function stepPanel(orders, step, isHeaded) {
  const { action, words, parameter, options, members } = step;
  if (action.dice && options.length <= MOST_SIDES) return rollPanel(orders, step);
  const sofar = words.slice(1, parameter.set ? words.lastIndexOf("[") : undefined);
  const closer = options.find((option) => option.word === "]");
  const open = options.filter((option) => option !== closer);
  const asCards = orders.draft.earlier && orders.hasCards(step);
  const list = html(
    "div",
    { class: asCards ? "cards" : "chips" },
    open.map((option) => (asCards ? card : chip)(orders, option)),
  );
  const onMap = step.type === "space" && open.length > 6;
  const folded =
    onMap ||
    (step.type === "piece" &&
      open.length > MOST_BUTTONS &&
      !parameter.set &&
      open.every(({ word }) => isStanding(orders, word)));
  return html(
    "div",
    { class: "step", "data-step": action.name },
    isHeaded && html("h3", {}, action.label || sentence(action.name)),
    html(
      "p",
      { class: "aside" },
      sofar.length > 0 && [html("b", {}, titledWords(sofar)), " · "],
      folded ? `Click the ${spaced(parameter.name)} on the map.` : `Choose the ${spaced(parameter.name)}:`,
      parameter.route && onMap && " Shift-click to go by way of one.",
    ),
    members.length > 0 &&
      html(
        "div",
        { class: "chips" },
        members.map((member) =>
          button(`${titled(member)} ×`, () => orders.drop(step, member), {
            class: "member",
            "aria-label": `Take out ${titled(member)}`,
          }),
        ),
      ),
    folded ? html("details", {}, html("summary", {}, `List all ${open.length}`), list) : list,
    parameter.set &&
      button(members.length ? `Confirm ${members.length}` : "Confirm none", () => orders.choose([closer]), {
        class: "primary",
        disabled: !closer,
        "data-word": "]",
      }),
    members.length > 0 && orders.previews.get(closer?.text)?.numbers.map(number),
  );
}

function isStanding({ board }, name) {
  return Boolean(board.pieces.get(name)?.space) && !board.pieces.get(name).holder;
}

function caption({ board }, { step, word }) {
  if (step.type === "Direction") return `${ARROWS[word] ?? ""} ${word}`;
  if (step.type === "Region") return board.map.regions.find((region) => region.name === word)?.label || spaced(word);
  const space = step.type === "space" && board.spaces.get(word);
  if (space) {
    const [name, title] = [space.layer.boxes ? spaced(space.label) : word, placeTitle(word)];
    return title && title !== name ? `${name} (${title})` : name;
  }
  if (step.type === "Kind") return kindTitle(word);
  if (step.type !== "piece") return spaced(word);
  // Pieces with one title are told apart by where they stand.
  const [title, where] = [pieceTitle(word), board.spaceOf(word)];
  const hasNamesake = step.options.some((other) => other.word !== word && pieceTitle(other.word) === title);
  return hasNamesake && where ? `${title} (${spaced(where.label)})` : title;
}

const face = ({ step, word }) =>
  ["piece", "Kind"].includes(step.type) && step.faces.has(word) && picture(step.faces.get(word));

function chip(orders, option) {
  const pictured = face(option);
  return button([pictured, html("span", {}, caption(orders, option))], () => orders.choose([option]), {
    "data-word": option.word,
    class: pictured ? "pictured" : null,
  });
}

function card(orders, option) {
  const numbers = orders.previews.get(option.text)?.numbers ?? [];
  return html(
    "div",
    { class: "card" },
    chip(orders, option),
    html(
      "div",
      {},
      numbers.map(number),
      !numbers.length && button(sentence(option.step.action.name), () => orders.choose([option]), { class: "primary" }),
    ),
  );
}
