// Ways to tell the designer something, or to ask.

import { button, byId, html, withCode } from "./dom.js";

let toastTimer;

/** A message that passes. */
export function say(words) {
  const toast = byId("toast");
  toast.hidePopover();
  toast.textContent = words;
  toast.showPopover(); // Afresh, so that it lies above any open dialog.
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.hidePopover(), 3000 + 50 * words.length);
}

export const problem = (error) => say(error.message ?? String(error));

/** A message that stays, until another takes its `topic`. Null takes it away. `choices` are [words, action] pairs. */
export function notice(topic, words, choices = []) {
  const earlier = [...byId("notices").children].find((element) => element.dataset.topic === topic);
  if (earlier?.firstChild.textContent === words) return;
  earlier?.remove();
  if (words === null) return;
  const buttons = choices.map(([title, action]) => button(title, action));
  byId("notices").append(html("div", { "data-topic": topic }, html("p", {}, words), buttons));
}

/** A modal window, which goes when it is closed. */
export function windowWith(title, attributes, ...content) {
  const dialog = html("dialog", { "aria-label": title, ...attributes }, html("h2", {}, title), content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Why a form's answers were not taken. */
export const objection = (words) => html("p", { class: "objection", role: "alert", tabindex: -1 }, withCode(words));

/**
 * The form's fields, or null if it was cancelled. With no `confirm`, it only informs.
 * `attempt` is given the fields before the window closes. If it throws, the window stays open and says why.
 * `focus` is the element to begin at, if that is not the first.
 */
export function ask({ title, body = [], confirm, attempt, focus }) {
  const cancel = button(confirm ? "Cancel" : "Close", () => dialog.close());
  const submit = confirm && html("button", { class: "primary", value: "yes" }, confirm);
  const form = html("form", { method: "dialog" }, body, html("footer", {}, cancel, submit));
  const dialog = windowWith(title, {}, form);
  if (document.activeElement === cancel && submit) submit.focus();
  focus?.focus();
  document.activeElement.select?.();
  if (attempt) closeOnSuccess(dialog, form, attempt);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes" ? new FormData(form) : null));
  });
}

function closeOnSuccess(dialog, form, attempt) {
  let isTrying = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isTrying) return;
    isTrying = true;
    form.querySelector(".objection")?.remove();
    try {
      await attempt(new FormData(form));
      dialog.close("yes");
    } catch (error) {
      form.querySelector("footer").before(objection(error.message));
      form.querySelector("footer").scrollIntoView({ block: "nearest" });
    }
    isTrying = false;
  });
}

export const field = (words, attributes) => html("label", { class: "field" }, words, html("input", attributes));

export function pickFiles({ accept, multiple = false, folder = false } = {}) {
  const input = html("input", { type: "file", accept, multiple, webkitdirectory: folder });
  input.click();
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...input.files]);
  });
}
