// Puts the studio together. "backend" is served.js or packed.js, as the page's import map says.

import { connect } from "backend";
import { Assistant } from "./assisting.js";
import { Checker, colours } from "./checking.js";
import { notice, problem, say } from "./dialogs.js";
import { byId } from "./dom.js";
import { Refusal, Unreachable } from "./failures.js";
import { installFiles } from "./files.js";
import { Gallery } from "./gallery.js";
import { Manual } from "./manual.js";
import { baseOf, isShipped } from "./names.js";
import { installNotices } from "./notices.js";
import { PANELS } from "./panels.js";
import { Shelf } from "./shelf.js";
import { Studio } from "./studio.js";
import { acceptDrops } from "./transfers.js";

// So that no click needs a handler of its own for a refusal.
addEventListener("unhandledrejection", (event) => {
  problem(event.reason);
  if (event.reason instanceof Refusal || event.reason instanceof Unreachable) event.preventDefault();
});

async function start() {
  const studio = new Studio(await connect());
  const { workspace } = studio;
  const checker = new Checker(studio, workspace, studio.backend);
  const assistant = new Assistant(studio, workspace, checker.problems);
  workspace.extend = (file) => [colours, assistant.extensions(file)];
  const gallery = new Gallery(studio, new Manual(studio));
  new Shelf(studio);
  for (const install of PANELS) install(studio);
  installFiles(studio);
  acceptDrops(studio);
  installNotices(studio);
  installKeys(studio);
  studio.on("shown", ({ file }) => (document.title = file ? `${baseOf(file)} · scnc studio` : "scnc studio"));
  await studio.keeper.start();
  await reopen(studio);
  studio.on("cursor", (place) => studio.memory.set("cursor", place));
  if (workspace.shown === null) await gallery.show();
  window.studio = studio;
}

/** The files that were open last time, and the one that the link names. */
async function reopen(studio) {
  const { workspace, memory } = studio;
  const { names = [], shown, scenario } = memory.get("open") ?? {};
  const named = new URLSearchParams(location.search).get("file");
  if (named) history.replaceState(null, "", location.pathname + location.hash);
  const stillThere = names.filter((name) => studio.fileNames().includes(name) || (isShipped(name) && name === shown));
  for (const name of named ? [...stillThere, named] : stillThere) await workspace.open(name).catch(problem);
  if (workspace.views.has(scenario) && !named) workspace.setScenario(scenario);
  const first = [named, shown, ...stillThere].find((name) => workspace.views.has(name));
  const cursor = memory.get("cursor");
  if (first) await (cursor?.file === first ? workspace.goTo(cursor) : workspace.show(first));
}

function installKeys(studio) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const key = (event.ctrlKey || event.metaKey ? "Mod-" : "") + event.key.toLowerCase();
    const isTyping = event.target.matches(
      "textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])",
    );
    if (key === "Mod-s") saveNow(studio);
    else if (key === "f6") moveFocus(studio);
    else if (key === "Mod-z" && !isTyping && !event.shiftKey) studio.undo();
    else if ((key === "Mod-z" || key === "Mod-y") && !isTyping) studio.redo();
    else return;
    event.preventDefault();
  });
}

async function saveNow({ keeper, backend }) {
  await keeper.flush();
  if (keeper.files.every((file) => file.isSaved)) say(backend.place.full);
}

/** From the text to its mistakes, to the panels, to the top bar, and round again. */
function moveFocus(studio) {
  const isIn = (id) => byId(id).contains(document.activeElement);
  const firstMistake = byId("problem-list").querySelector("button");
  if (isIn("editors") && firstMistake) firstMistake.focus();
  else if (isIn("writing")) studio.frame.focusTab();
  else if (isIn("side")) byId("new").focus();
  else studio.focusText();
}

start().catch((error) => {
  notice("start", error.message, [["Try again", () => location.reload()]]);
  if (!(error instanceof Unreachable)) throw error;
});
