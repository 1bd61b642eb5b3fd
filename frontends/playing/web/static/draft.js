// An action in the making. Several can be open at once: a piece that is clicked might go on to move or to attack.

import { call } from "./api.js";

// For each of an action's words after its name, the place of its parameter. One more entry is for the word to come.
function placesOf(words) {
  const places = [0];
  let inSet = false;
  for (const word of words.slice(1)) {
    inSet = word === "[" || (inSet && word !== "]");
    places.push(places.at(-1) + (inSet ? 0 : 1));
  }
  return places;
}

export class Draft {
  // `steps` are the unfinished actions with the words that can follow; `finished` are whole ones that await a yes.
  constructor(decision, steps, finished = [], earlier = null) {
    Object.assign(this, { decision, finished, earlier });
    this.waypoints = [];
    this.steps = steps.map((step) => this.#read(step));
    this.options = this.steps.flatMap((step) => step.options);
  }

  static async open(decision, begun, finished = [], earlier = null) {
    const { steps } = begun.length ? await call("steps", { seat: decision.player, begun }) : { steps: [] };
    return new Draft(decision, steps, finished, earlier);
  }

  static start(decision) {
    return Draft.open(
      decision,
      decision.actions.filter((action) => action.parameters.length).map((action) => action.name),
    );
  }

  #read({ words, choices, faces }) {
    const action = this.decision.actions.find((action) => action.name === words[0]);
    const last = action.parameters.length - 1;
    const place = Math.min(placesOf(words).at(-1), last);
    const parameter = action.parameters[place];
    const type = parameter.type.replace(/^(list of |maybe )+/, "");
    const step = { action, words, parameter, type, faces: new Map(Object.entries(faces)) };
    step.members = parameter.set ? words.slice(words.lastIndexOf("[") + 1) : [];
    step.options = choices.map((word) => ({
      step,
      word,
      text: [...words, word].join(" "),
      whole: place === last && (!parameter.set || word === "]"),
    }));
    // The action as it would be with no more members: worth a preview if that finishes it, or is refused.
    if (step.members.length && (place === last || !choices.includes("]"))) step.closed = [...words, "]"].join(" ");
    return step;
  }

  get root() {
    return this.earlier?.root ?? this;
  }

  // The pieces that have been named so far.
  get named() {
    return this.#chosen("piece");
  }

  // The spaces that have been named so far, such as the target of an attack.
  get aimed() {
    return this.#chosen("space");
  }

  #chosen(type) {
    const lines = [
      ...this.steps.map((step) => [step.action, step.words]),
      ...this.finished.map((o) => [o.step.action, [...o.step.words, o.word]]),
    ];
    return lines.flatMap(([{ parameters }, words]) => {
      const places = placesOf(words);
      return words.slice(1).filter((word, at) => !"[]".includes(word) && parameters[places[at]].type.endsWith(type));
    });
  }

  // The options that a click means: a piece if it can, or else the space, or else a region around it.
  meant({ space, pieces }, regions, onlyPieces = false) {
    const those = (type, fits) => this.options.filter((option) => option.step.type === type && fits(option.word));
    const guesses = pieces.map((piece) => those("piece", (word) => word === piece));
    if (!onlyPieces) {
      guesses.push(those("space", (word) => word === space));
      guesses.push(those("Region", (word) => regions.get(word)?.includes(space)));
    }
    return guesses.find((guess) => guess.length) ?? [];
  }

  // What a click would have meant, had the rules allowed it.
  attempts({ space, pieces }, region) {
    const words = { piece: pieces[0], space, Region: region };
    return this.steps
      .filter((step) => Object.hasOwn(words, step.type) && words[step.type])
      .map((step) => ({
        step,
        text: [...step.words, words[step.type], ...(step.parameter.set ? ["]"] : [])].join(" "),
      }));
  }

  spelled(option) {
    return option.step.parameter.route && this.waypoints.length
      ? `${option.text} via ${this.waypoints.join(" ")}`
      : option.text;
  }

  after(options) {
    const begun = options.filter((option) => !option.whole).map((option) => option.text);
    return Draft.open(
      this.decision,
      begun,
      options.filter((option) => option.whole),
      this,
    );
  }

  without(step, member) {
    return Draft.open(
      this.decision,
      [step.words.filter((word, place) => word !== member || place <= step.words.lastIndexOf("[")).join(" ")],
      [],
      this,
    );
  }

  narrowed(action) {
    const draft = new Draft(this.decision, [], [], this);
    draft.steps = this.steps.filter((step) => step.action === action);
    draft.options = draft.steps.flatMap((step) => step.options);
    return draft;
  }
}
