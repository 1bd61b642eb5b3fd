// Words that lead to a line in the editor.

import { button, html } from "../dom.js";
import { baseOf } from "../names.js";

/** A mistake or a failure, with its help. */
export const placed = (studio, { message, help, place }) => [
  button(
    [html("span", { class: "line" }, `${baseOf(place.file)}, line ${place.start.line + 1}`), " ", message],
    () => studio.goTo(place),
    { class: "link placed" },
  ),
  help && html("p", { class: "help" }, help),
];

/** Words in which each FILE:LINE is a link. `files` has the project's name for each FILE that they may give. */
export function withLinks(studio, words, files) {
  const names = Object.keys(files).sort((one, other) => other.length - one.length);
  const pieces = [];
  let done = 0;
  for (const found of words.matchAll(/:(\d+)(:\d+)?/g)) {
    const name = names.find((name) => words.endsWith(name, found.index));
    if (!name) continue;
    const place = { file: files[name], line: Number(found[1]) };
    const link = button(`${baseOf(name)}, line ${place.line}`, () => studio.goTo(place), { class: "link" });
    pieces.push(words.slice(done, found.index - name.length), link);
    done = found.index + found[0].length;
  }
  return [...pieces, words.slice(done)];
}
