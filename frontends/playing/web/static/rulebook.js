// The rules and charts, in a window over the table.

import { call, problem } from "./api.js";
import { button, byId, fill, html, sentence, spoken, toast } from "./dom.js";
import { outline } from "./outline.js";

const FINDABLE = ".case, .entry";

// The rules' markup is the server's own, in which a scenario's words have been escaped.
function printed(markup) {
  const page = html("div");
  page.innerHTML = markup;
  return page;
}

function unusualOptions(map, view) {
  const changed = map.options.filter(({ name, default: usual }) => spoken(view.options[name]) !== spoken(usual));
  const words = changed.map(({ name }) => `${sentence(name)}: ${spoken(view.options[name])}`).join("; ");
  return (
    words && html("p", { class: "unusual" }, "The rules give the usual options. In this game: ", html("b", {}, words))
  );
}

function find(page, words) {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  const entries = [...page.querySelectorAll(FINDABLE)];
  for (const entry of entries) entry.hidden = !wanted.every((word) => entry.textContent.toLowerCase().includes(word));
  page.classList.toggle("sifted", wanted.length > 0);
  page.classList.toggle("barren", wanted.length > 0 && entries.every((entry) => entry.hidden));
}

function show(book, map, view) {
  const pages = book.rules
    ? { Rules: printed(book.rules), ...(book.charts && { Charts: printed(book.charts) }) }
    : { Rules: outline(map) };
  for (const copy of pages.Charts?.querySelectorAll("[id]") ?? []) copy.removeAttribute("id");
  const field = html("input", { type: "search", placeholder: "Find", "aria-label": "Find in the rules" });
  const sift = () => Object.values(pages).forEach((page) => find(page, field.value));
  const turnTo = (wanted) => {
    for (const [name, page] of Object.entries(pages)) page.hidden = name !== wanted;
    for (const tab of tabs) tab.ariaPressed = String(tab.textContent === wanted);
    text.scrollTop = 0;
  };
  // The address after the # is this link's key, so a reference to a case must not be followed as links are.
  const follow = (event) => {
    const reference = event.target.closest("a[href]");
    if (!reference) return;
    event.preventDefault();
    field.value = "";
    sift();
    turnTo("Rules");
    const cited = byId(reference.getAttribute("href").slice(1));
    text.querySelector(".cited")?.classList.remove("cited");
    cited?.classList.add("cited");
    cited?.scrollIntoView();
  };
  const tabs = Object.keys(pages).map((name) => button(name, () => turnTo(name)));
  const text = html("article", { tabindex: 0, onclick: follow }, unusualOptions(map, view), Object.values(pages));
  field.oninput = sift;
  const close = button("Close", () => byId("rulebook").close(), { class: "primary" });
  fill(byId("rulebook"), html("nav", {}, tabs, field, close), text);
  turnTo("Rules");
}

// `current` gives the latest state and map. The window opens where it was left, unless the rules have changed.
export function wireRulebook(current) {
  const [opener, window] = [byId("open-rulebook"), byId("rulebook")];
  let [shown, place] = [null, 0];
  window.addEventListener("scroll", ({ target }) => window.open && (place = target.scrollTop), true);
  opener.onclick = async () => {
    const { state, map } = current();
    if (!state) return;
    opener.disabled = true;
    try {
      const book = await call("rulebook");
      const edition = JSON.stringify([book, book.rules ? state.view.options : map.id]);
      if (edition !== shown) {
        show(book, map, state.view);
        [shown, place] = [edition, 0];
      }
      window.showModal();
      window.querySelector("article").scrollTop = place;
    } catch (error) {
      toast(problem(error));
    } finally {
      opener.disabled = false;
    }
  };
}
