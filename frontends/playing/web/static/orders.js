// Turns clicks into actions, and shows what a click would do or why it cannot.

import { call, problem, Refusal } from "./api.js";
import { button, byId, fill, html, toast } from "./dom.js";
import { Draft } from "./draft.js";
import { consequences, foresight, isTelling } from "./foresight.js";
import { showOrders } from "./pages.js";
import { decisionPanel, heading } from "./prompt.js";
import { titledAction, wordsOf } from "./titles.js";

const MOST_CARDS = 12;

export class Orders {
  draft = null;
  refusals = [];
  previews = new Map();
  doubt = null; // A whole action that waits for a yes: {action, preview, caution}.
  unasked = new Set(); // The warnings that the player has had enough of.
  #done = {}; // The preview of "done", which serves for as long as the same question is put.
  #coming = null; // The drawing of the next draft, while that is on its way.
  #ticket = 0;
  #hovered = null;

  constructor(board, submit) {
    Object.assign(this, { board, submit });
  }

  get #regions() {
    return new Map(this.board.map.regions.map((region) => [region.name, region.spaces]));
  }

  async begin(state) {
    this.close();
    this.state = state;
    await this.#become(Draft.start(state.decision));
  }

  close() {
    this.#ticket++;
    this.draft = this.doubt = null;
    this.previews = new Map();
    this.board.highlight([], new Map());
    this.board.bar(null);
    this.hover(null);
  }

  // Of several drafts on their way from the server, only the last asked for is shown.
  #become(coming) {
    return (this.#coming = this.#takeUp(coming));
  }

  // A quick second click is meant for the draft that the first one asked for. False if the decision has passed.
  async #caughtUp() {
    const { state } = this;
    for (let awaited; awaited !== this.#coming;) await (awaited = this.#coming);
    return state === this.state && this.draft !== null;
  }

  async #takeUp(coming) {
    const ticket = ++this.#ticket;
    byId("orders").ariaBusy = "true";
    try {
      const draft = await coming;
      const cards = draft.steps.filter((step) => draft.earlier && this.hasCards(step)).flatMap((step) => step.options);
      const texts = [
        ...[...draft.finished, ...cards].map(({ text }) => text),
        ...draft.steps.flatMap((step) => step.closed ?? []),
      ];
      await Promise.all([this.#preview(texts), draft.earlier || this.#previewButtons(draft.decision)]);
      if (ticket !== this.#ticket) return;
      [this.draft, this.refusals, this.doubt] = [draft, [], null];
      if (draft.earlier) showOrders();
      this.board.bar(null);
      this.hover(null);
      this.#show(true);
    } catch (error) {
      if (ticket !== this.#ticket) return;
      if (this.draft) toast(problem(error));
      else
        fill(
          byId("orders"),
          heading(this.state),
          html("p", { class: "refusal" }, problem(error)),
          button("Try again", () => this.begin(this.state)),
        );
    } finally {
      byId("orders").ariaBusy = "false";
    }
  }

  // To foresee the end of a phase can take as long as to play it, so that is not done again after each move.
  async #previewButtons({ player, prompt, actions }) {
    const { view, tracks, bots } = this.state;
    const question = JSON.stringify([player, prompt, view.phase, view.outer_phase, tracks, bots]);
    const names = actions.filter((action) => !action.parameters.length).map((action) => action.name);
    const previews = await this.#preview(names.filter((name) => name !== "done" || question !== this.#done.question));
    const preview = previews.find(({ action }) => action === "done");
    if (preview) this.#done = { question: preview.roll ? null : question, preview };
  }

  // What the panel says of an action that has a button.
  foreseen(action) {
    return action === "done" ? this.#done.preview : this.previews.get(action);
  }

  hasCards(step) {
    return (
      step.type === "piece" &&
      step.options.length <= MOST_CARDS &&
      step.options.every((option) => option.whole) &&
      !step.parameter.set
    );
  }

  async #preview(actions) {
    const known = this.previews;
    const fresh = actions.filter((action) => !known.has(action));
    const answer = fresh.length ? await call("previews", { seat: this.state.seat, actions: fresh }) : { previews: [] };
    for (const preview of answer.previews) known.set(preview.action, preview);
    return actions.map((action) => known.get(action));
  }

  #show(reveal = false) {
    const { draft, board } = this;
    const regions = this.#regions;
    const words = (type) => draft.options.filter((option) => option.step.type === type).map((option) => option.word);
    const spaces = [...new Set([...words("space"), ...words("Region").flatMap((name) => regions.get(name) ?? [])])];
    const { subjects } = this.state;
    const roles = new Map(subjects.pieces.map((piece) => [piece, "subject"]));
    for (const { step, word } of draft.options.filter(({ step }) => step.type === "piece"))
      roles.set(word, draft.named.length && !step.parameter.set ? "target" : "ready");
    const doubted = wordsOf(this.doubt?.action ?? "").slice(1);
    for (const piece of [...draft.named, ...doubted.filter((word) => board.pieces.has(word))])
      roles.set(piece, "chosen");
    const aimed = [...draft.aimed, ...subjects.spaces, ...doubted];
    board.highlight(spaces, roles, { waypoints: draft.waypoints, aimed });
    // A piece that another holds is chosen in the panel, so it is no reason to move the map.
    const standing = words("piece").filter((piece) => board.isStanding(piece));
    if (reveal) board.reveal([...spaces, ...standing.map((piece) => board.spaceOf(piece).name)], this.#origin);
    const panel = byId("orders");
    const hadFocus = panel.contains(document.activeElement);
    fill(panel, decisionPanel(this));
    if (hadFocus) panel.querySelector("#yes, button, summary")?.focus({ preventScroll: true });
    if (this.doubt || this.refusals.length) showOrders();
    panel.scrollTop = 0;
    panel.querySelector(".refusal, .wanting, .step .summary")?.scrollIntoView({ block: "nearest" });
  }

  // Where the piece stands that the action is about.
  get #origin() {
    return this.board.spaceOf(this.draft.named[0] ?? this.state.subjects.pieces[0])?.name;
  }

  choose(options, draft = this.draft, confirm = false) {
    if (!draft) return;
    if (options.length === 1 && options[0].whole && !confirm) return this.perform(draft.spelled(options[0]));
    return this.#become(draft.after(options));
  }

  // Chooses what a button of the panel offered, if that is still on offer.
  async pick({ step, word }) {
    if (!(await this.#caughtUp())) return;
    const isSame = (other) =>
      other.word === word && other.step.action === step.action && other.step.parameter === step.parameter;
    const option = [...this.draft.options, ...this.draft.finished].find(isSame);
    if (option) await this.choose([option]);
  }

  narrow(action) {
    return this.draft && this.#become(this.draft.narrowed(action));
  }

  // Starts another order for a piece that has one.
  reorder(piece) {
    const root = this.draft?.root;
    const options = root?.meant({ pieces: [piece] }, null, true).filter(({ step }) => !step.action.withdraws);
    return options?.length && this.choose(options, root, true);
  }

  drop(step, member) {
    return this.draft && this.#become(this.draft.without(step, member));
  }

  back() {
    if (this.doubt) return this.#become(this.draft);
    return this.draft?.earlier && this.#become(this.draft.earlier);
  }

  cancel() {
    return this.draft && this.#become(this.draft.root);
  }

  // A step that cannot be undone waits for a yes, unless the panel has said so already.
  async perform(action) {
    const { draft } = this;
    if (!draft) return; // The button belongs to a decision that has passed.
    try {
      if (action !== this.doubt?.action) {
        const [preview] = await this.#preview([action]);
        if (draft !== this.draft) return;
        [this.doubt, this.refusals] = [this.#doubtAbout(preview), []];
        if (this.doubt) return this.#show();
      }
      await this.submit(action);
    } catch (error) {
      if (error instanceof Refusal && error.status === 422 && this.draft)
        this.#refuse([{ action, title: titledAction(action), reasons: error.reasons }]);
      else toast(problem(error));
    }
  }

  #doubtAbout(preview) {
    const { action, warning, ends_phase: phase } = preview;
    const { skips } = this.state;
    // The player may not have noticed that the phase which they mean to end is over, and that this is the next.
    const over = phase && ["done", "pass"].includes(action) && skips.find((one) => one.may_surprise);
    if (over) return { action, preview, caution: `${over.words}, and you have done nothing yet in this phase.` };
    const isTold = [...byId("orders").querySelectorAll("[data-warned]")].some(
      ({ dataset }) => dataset.warned === action,
    );
    return warning && !isTold && !this.unasked.has(warning) ? { action, preview } : null;
  }

  #refuse(refusals, space = null) {
    [this.refusals, this.doubt] = [refusals, null];
    this.board.bar(space);
    this.#show();
    // For a page that shows the table in a frame.
    const detail = { seat: this.state.seat, actions: refusals.map(({ action }) => action) };
    document.dispatchEvent(new CustomEvent("refused", { detail }));
  }

  async click(spot, event) {
    if (!this.draft || !(await this.#caughtUp())) return;
    const { draft } = this;
    const regions = this.#regions;
    const meant = draft.meant(spot, regions);
    if (this.doubt && event.detail > 1) return; // A second click says yes, but not half of a double one.
    if (event.shiftKey && spot.space && draft.steps.some((step) => step.parameter.route)) {
      const others = draft.waypoints.filter((space) => space !== spot.space);
      draft.waypoints = others.length < draft.waypoints.length ? others : [...others, spot.space];
      return this.#show();
    }
    // A first click on a piece may be only to look at it, so it never acts by itself.
    const mayBeLooking = !draft.earlier && !this.#isPlainPlay(spot);
    if (meant.length) return this.choose(meant, draft, mayBeLooking && meant[0].step.type === "piece");
    const set = draft.steps.find((step) => spot.pieces.some((piece) => step.members.includes(piece)));
    if (set)
      return this.drop(
        set,
        spot.pieces.find((piece) => set.members.includes(piece)),
      );
    if (spot.pieces.some((piece) => draft.named.includes(piece)) || !(spot.space || spot.pieces.length))
      return this.cancel();
    const another = draft.root.meant(spot, regions, true);
    return another.length ? this.choose(another, draft.root, true) : this.#whyNot(spot);
  }

  // A card can be read as it lies, so a click plays it, unless the click might have meant another use of cards.
  #isPlainPlay({ isCard, pieces }) {
    const familyOf = (name) => this.board.pieces.get(name)?.family;
    const takesOne = (step) => step.options.some(({ word }) => familyOf(word) === familyOf(pieces[0]));
    return isCard && this.draft.steps.filter(takesOne).length === 1;
  }

  async #whyNot(spot) {
    const { draft } = this;
    const attempts = draft.attempts(spot, this.board.spaces.get(spot.space)?.region);
    if (!attempts.length) return this.cancel();
    try {
      const previews = await this.#preview(attempts.map((attempt) => attempt.text));
      const refusals = previews.map(({ action, reasons }, index) => ({
        action,
        title: attempts[index].step.action.label || titledAction(attempts[index].text),
        reasons,
      }));
      // Before anything is chosen, a click on another side's piece is curiosity and not a mistake.
      const curious =
        !draft.earlier && spot.pieces.length && this.board.pieces.get(spot.pieces[0]).controller !== this.state.seat;
      if (draft === this.draft)
        this.#refuse(curious ? [] : refusals.filter(({ reasons }) => reasons.length), curious ? null : spot.space);
    } catch (error) {
      toast(problem(error));
    }
  }

  async hover(spot, event) {
    const { draft, board } = this;
    const meant = spot && draft ? draft.meant(spot, this.#regions) : [];
    byId("stage").classList.toggle("aiming", meant.length > 0);
    const option = meant.length === 1 && meant[0].whole ? meant[0] : null;
    const action = option && draft.spelled(option);
    if (action === this.#hovered) return;
    this.#hovered = action;
    const tip = byId("tip");
    tip.hidden = true;
    board.trace("route", []);
    const [preview] = action ? await this.#preview([action]).catch(() => []) : [];
    if (!preview || action !== this.#hovered) return;
    board.trace("route", [{ spaces: [this.#origin, ...preview.route], colour: "#2b2620" }]);
    if (!(preview.roll || (isTelling(preview) && !preview.route.length))) return;
    const title = html("h3", {}, option.step.action.label || titledAction(action));
    fill(tip, title, foresight(preview), consequences(preview));
    tip.hidden = false;
    const room = byId("window").getBoundingClientRect();
    const [x, y] = [event.clientX - room.left, event.clientY - room.top];
    tip.style.left = `${Math.max(8, x + 44 + tip.offsetWidth < room.width ? x + 44 : x - 44 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(8, Math.min(y + 30, room.height - tip.offsetHeight - 8))}px`;
  }
}
