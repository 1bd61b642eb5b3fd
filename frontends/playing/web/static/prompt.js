// The panel that puts a decision to a player. All that the map offers can be chosen here too, by keyboard.

import { dice, die } from "./dice.js";
import { button, grouped, html, listed, picture, sentence, spaced } from "./dom.js";
import { reasons, sourced } from "./explain.js";
import { consequences, foresight, isTelling } from "./foresight.js";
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

// Why phases went by with nothing asked.
const skipped = ({ skips }) =>
  skips.length > 0 &&
  html(
    "ul",
    { class: "skips" },
    skips.map(({ words, reasons }) =>
      html(
        "li",
        {},
        html("b", {}, words, reasons.length ? ": " : "."),
        reasons.map((reason) => html("span", sourced(reason), titled(reason.label))),
      ),
    ),
  );

// Others hand in while a player is making up their own orders, so this line is patched, and outlives each drawing.
const awaited = html("span", { id: "awaited" });

export function showAwaited({ yet_to_hand_in: players }) {
  awaited.textContent = players ? `Yet to hand in: ${listed(players)}.` : "Who has yet to hand in is a secret.";
}

export function waitingPanel(state) {
  const others = state.view.waiting_for;
  const words = others.length ? `Waiting for ${listed(others)}…` : "Waiting for the others…";
  const isSealed = state.yet_to_hand_in || state.view.orders.length > 0;
  return [
    heading(state),
    skipped(state),
    html("p", { class: "prompt waiting" }, words),
    isSealed && html("p", { class: "aside" }, awaited),
    handedIn(state),
  ];
}

function privacy({ sealed, secret }, canChange) {
  if (!sealed) return secret && "Nobody else sees this.";
  const fate = secret ? "Sealed, and nobody else sees it. " : "Sealed: all orders are opened together. ";
  return [fate, !canChange && html("span", { class: "final" }, "An order cannot be taken back. "), awaited];
}

export function decisionPanel(orders) {
  const { draft, state } = orders;
  if (orders.doubt) return [heading(state), confirmation(orders)];
  const { decision } = draft;
  const withdrawal = decision.actions.find((action) => action.withdraws);
  const isHandedIn = !state.view.waiting_for.includes(decision.player);
  const prompt = isHandedIn ? "Your orders are in. You can change them until everyone's are." : decision.prompt;
  const secrecy = privacy(decision, Boolean(withdrawal));
  return [
    heading(state),
    !draft.earlier && skipped(state),
    html(
      "div",
      { class: draft.earlier ? "about again" : "about" },
      state.subjects.faces.map((face) => picture(face)),
      html("p", { class: isHandedIn ? "prompt waiting" : "prompt" }, prompt || "Your turn"),
    ),
    secrecy && html("p", { class: "aside" }, secrecy),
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

const isDeclining = ({ name }) => name === "done" || name === "pass";

// A button that ends a phase says which.
function declining(name, preview) {
  const phase = preview?.ends_phase && spaced(preview.ends_phase);
  if (!phase) return sentence(name);
  return name === "done" ? `End ${phase}` : `Pass, and end ${phase}`;
}

// What follows from an action. Once the panel has given its warning, a click needs no further yes.
function told(preview) {
  const line = preview && consequences(preview);
  if (line && preview.warning) line.dataset.warned = preview.action;
  return line;
}

function confirmation(orders) {
  const { action, preview, caution } = orders.doubt;
  const [name] = wordsOf(action);
  const title = isDeclining({ name }) ? declining(name, preview) : sentence(titledAction(action));
  const onchange = ({ target }) => orders.unasked[target.checked ? "add" : "delete"](preview.warning);
  return [
    html(
      "div",
      { id: "confirm", role: "alert" },
      html("p", { class: "prompt" }, `${title}?`),
      caution && html("p", { class: "skips" }, caution),
      consequences(preview),
      foresight(preview),
      !caution &&
        html(
          "label",
          { class: "aside" },
          html("input", { type: "checkbox", onchange }),
          " Do not ask again for this reason",
        ),
    ),
    html(
      "div",
      { class: "foot" },
      backButton(orders),
      button(caution ? title : "Yes", () => orders.perform(action), { id: "yes", class: "primary" }),
    ),
  ];
}

const backButton = (orders) => button("‹ Back", () => orders.back(), { class: "back", title: "Esc starts again" });

// The buttons that close the sets being chosen.
function closers(orders, steps) {
  const sets = steps.filter((step) => step.parameter.set);
  return sets.map(({ action, options, members }) => {
    const closer = options.find((option) => option.word === "]");
    const words = `${sets.length > 1 ? sentence(action.name) : "Confirm"} ${members.length || "none"}`;
    return [
      button(words, () => orders.pick(closer), { class: "primary", disabled: !closer, "data-word": "]" }),
      told(orders.previews.get(closer?.text)),
    ];
  });
}

function opening(orders) {
  const { draft } = orders;
  const { actions, prompt } = draft.decision;
  const lone = draft.steps.length === 1 ? draft.steps[0] : null;
  const offer = (action) => [
    button(
      action.label && (action.label !== prompt || action.parameters.length) ? action.label : sentence(action.name),
      () => (action.parameters.length ? orders.narrow(action) : orders.perform(action.name)),
      { "data-action": action.name, class: action.parameters.length ? "more" : null },
    ),
    !action.parameters.length && [foresight(orders.foreseen(action.name)), told(orders.foreseen(action.name))],
  ];
  const declines = actions.filter(isDeclining).map((action) => ({ ...action, preview: orders.foreseen(action.name) }));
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
    declines.map(
      ({ name, preview }) =>
        preview?.roll && [html("h3", {}, `If you ${name === "pass" ? "pass" : "stop"}`), foresight(preview)],
    ),
    html(
      "form",
      { class: "foot", onsubmit: typed },
      field,
      closers(orders, lone ? [lone] : []),
      declines.map(({ name, label, preview }) => [
        button(declining(name, preview), () => orders.perform(name), {
          "data-action": name,
          class: "primary",
          title: label,
        }),
        told(preview),
      ]),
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
    html("div", { class: "foot" }, backButton(orders), closers(orders, draft.steps)),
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
  const closed = orders.previews.get(step.closed);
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
      open.every(({ word }) => orders.board.isStanding(word)));
  return html(
    "div",
    { class: "step", "data-step": action.name },
    isHeaded && html("h3", {}, action.label || sentence(action.name)),
    html(
      "p",
      { class: "aside" },
      sofar.length > 0 && [html("b", {}, titledWords(sofar)), " · "],
      folded ? `Click the ${spaced(parameter.name)} on the map.` : `Choose the ${spaced(parameter.name)}:`,
      parameter.route && onMap && html("span", { class: "with-keys" }, " Shift-click to go by way of one."),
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
    foresight(closed),
    closed?.reasons.length > 0 &&
      html("div", { class: "skips wanting" }, html("b", {}, "Not enough yet:"), reasons(closed.reasons)),
  );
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
  return button([pictured, html("span", {}, caption(orders, option))], () => orders.pick(option), {
    "data-word": option.word,
    class: pictured ? "pictured" : null,
  });
}

function card(orders, option) {
  const preview = orders.previews.get(option.text);
  const act = button(sentence(option.step.action.name), () => orders.pick(option), { class: "primary" });
  const [subject, details] = [chip(orders, option), [foresight(preview), told(preview)]];
  const columns = isTelling(preview) ? [[subject, act], details] : [subject, [details, act]];
  return html(
    "div",
    { class: "card" },
    columns.map((column) => html("div", {}, column)),
  );
}
