// Finds words in the manual, a section at a time.

import { lexer } from "marked";
import { html } from "./dom.js";
import { anchorOf } from "./markdown.js";

const MOST_FOUND = 30;
const [BEFORE, AFTER] = [50, 130]; // The letters of an excerpt, on each side of the word.

const plain = (markdown) =>
  markdown
    .replace(/<!--.*?-->|\]\([^)]*\)|```\w*|[`*[]|-{3,}/gs, "")
    .replace(/[\s|]+/g, " ")
    .trim();

function sectionsOf(page, markdown) {
  const sections = [];
  for (const { type, text, raw } of lexer(markdown)) {
    if (type === "heading") sections.push({ page, heading: plain(text), anchor: anchorOf(text), text: "" });
    else if (sections.length) sections.at(-1).text += raw;
  }
  return sections.map((section) => ({ ...section, title: sections[0].heading, text: plain(section.text) }));
}

/** It matches the start of a word, and leaves off a plural. */
const patternFor = (word) => new RegExp(`(?<![\\p{L}\\p{N}])${word.replace(/(?<=...[^s])s$/, "")}`, "giu");

export class ManualIndex {
  /** `pages` has the Markdown of each, by its name. The `favoured` ones are written for designers, and rank higher. */
  constructor(pages, favoured) {
    this.sections = Object.entries(pages).flatMap(([page, markdown]) => sectionsOf(page, markdown));
    this.favoured = favoured;
  }

  /** The sections that have all the words, the best first, each with an `excerpt`. */
  find(sought) {
    const patterns = (sought.match(/[\p{L}\p{N}_]+/gu) ?? []).map(patternFor);
    const found = this.sections.map((section) => ({ ...section, score: this.#score(section, patterns) }));
    return found
      .filter(({ score }) => score > 0)
      .sort((one, other) => other.score - one.score)
      .slice(0, MOST_FOUND)
      .map((section) => ({ ...section, excerpt: excerptOf(section.text, patterns[0]) }));
  }

  #score({ page, heading, text }, patterns) {
    const count = (words, pattern) => words.match(pattern)?.length ?? 0;
    const scores = patterns.map((pattern) => 4 * count(heading, pattern) + Math.log2(1 + count(text, pattern)));
    if (scores.includes(0)) return 0;
    return scores.reduce((sum, score) => sum + score, 0) * (this.favoured.includes(page) ? 2 : 1);
  }
}

function excerptOf(text, pattern) {
  const [match] = text.matchAll(pattern);
  if (!match) return `${text.slice(0, BEFORE + AFTER)}…`;
  const [start, end] = [match.index, match.index + match[0].length];
  const before = start > BEFORE ? text.slice(start - BEFORE, start).replace(/^\S*/, "…") : text.slice(0, start);
  return [before, html("mark", {}, match[0]), text.slice(end, end + AFTER), end + AFTER < text.length ? "…" : ""];
}
