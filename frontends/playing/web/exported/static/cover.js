// What lies over the table while Python starts, or if it cannot.

import { byId, fill, html } from "../dom.js";

const bar = () => byId("cover").querySelector("progress");

export function showProgress(fraction, words) {
  byId("cover").hidden = false;
  bar().value = fraction;
  byId("cover-step").textContent = words;
}

export function uncover() {
  byId("cover").hidden = true;
}

export function showFailure(words, details, ...buttons) {
  byId("cover").hidden = byId("cover-failure").hidden = false;
  bar().hidden = byId("cover-step").hidden = true;
  fill(byId("cover-failure"), html("p", {}, words), html("pre", {}, details), buttons);
}
