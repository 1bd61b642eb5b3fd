// The games that this browser keeps, and what the page says of itself.

import { button, byId, download, fill, html, toast } from "../dom.js";

const close = () => byId("dialog").close();

function show(...content) {
  fill(byId("dialog"), content);
  if (!byId("dialog").open) byId("dialog").showModal();
}

export const downloadSave = (name, text) => download(name, text, "application/json");

function described({ title, when, actions, over }) {
  const time = new Date(when).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const length = actions === 1 ? "1 action" : `${actions} actions`;
  return html("span", {}, time, html("small", {}, `${title}: ${length}`, over && ", ended"));
}

function keptGame(runner, page, record) {
  async function open() {
    close();
    const flaw = await runner.resume(record, "An earlier game was opened. The other is kept under Load.");
    if (flaw) toast(`That game cannot be opened: ${flaw}`);
  }
  async function remove() {
    await runner.library.remove(record.id).catch((error) => toast(`That game cannot be deleted: ${error.message}`));
    await showKept(runner, page);
  }
  const confirm = () =>
    show(
      html("h2", {}, "Delete this game?"),
      html("ul", { class: "kept" }, html("li", {}, described(record))),
      html(
        "div",
        { class: "foot" },
        button("Keep it", () => showKept(runner, page)),
        button("Delete", remove, { class: "primary" }),
      ),
    );
  return html(
    "li",
    {},
    described(record),
    button("Open", open),
    button("Save", () => downloadSave(page.name, record.save)),
    button("Delete", confirm),
  );
}

export async function showKept(runner, page) {
  const { library } = runner;
  const others = (await library.all()).filter(({ id, actions }) => actions && id !== library.current?.id);
  function pickFile() {
    close();
    byId("file").click();
  }
  if (!others.length) return pickFile();
  show(
    html("h2", {}, "Load a game"),
    html("p", {}, "This browser keeps these, beside the one on the table."),
    html(
      "ul",
      { class: "kept" },
      others.map((record) => keptGame(runner, page, record)),
    ),
    html("div", { class: "foot" }, button("Close", close), button("From a file…", pickFile, { class: "primary" })),
  );
}

export function showAbout() {
  const paragraph = (heading, words) => html("p", {}, html("b", {}, heading), " ", words);
  show(
    html("h2", {}, "About this page"),
    paragraph(
      "It holds every secret.",
      "The table shows each player only what they may know, but the rules, the hidden pieces and the dice to come are" +
        " all in this page and in each save. Anyone who cares to look inside can find them.",
    ),
    paragraph(
      "It sends nothing anywhere.",
      "The game is kept in this browser, and is lost with the browser's data, or when a private window is closed." +
        " Save downloads a file that this page and the command “scnc play” both open.",
    ),
    paragraph(
      "It was made with scnc,",
      "and has unchanged copies of these within it. Each is published under this name, on npm or PyPI, with a link to" +
        " its source.",
    ),
    html("div", { class: "licences" }, byId("licences").content.cloneNode(true)),
    html("div", { class: "foot" }, button("Close", close)),
  );
}
