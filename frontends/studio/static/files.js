// The window that lists the project's files, and what can be done to them there.

import { ask, field, problem, say, windowWith } from "./dialogs.js";
import { button, byId, counted, fill, html } from "./dom.js";
import { Refusal } from "./failures.js";
import { ASIDE, baseOf, folderOf, freeName, isText, stemOf, testsOf } from "./names.js";
import { downloadFile, downloadProject, openFiles, openFolder } from "./transfers.js";

const USABLE_NAME = /^[^/]{1,100}$/u; // The service judges the rest.

export function installFiles(studio) {
  let listing = null;
  byId("files").onclick = () => {
    listing = html("div", { class: "files" });
    const inDialog = (title, action, attributes) => button(title, () => action(studio).then(closeIfDone), attributes);
    const closeIfDone = (isDone) => {
      if (!isDone) return;
      dialog.close();
      studio.focusText();
    };
    const footer = html(
      "footer",
      {},
      inDialog("New file", newFile),
      inDialog("Open files…", openFiles),
      inDialog("Open a folder…", openFolder),
      inDialog("Download the project", downloadProject, { disabled: !studio.fileNames().length }),
      button("Close", () => dialog.close(), { class: "last" }),
    );
    list(studio, listing);
    const where = html("p", { class: "faint" }, studio.backend.place.full);
    const dialog = windowWith("Files", { class: "wide" }, where, listing, footer);
  };
  studio.on("files", () => listing?.isConnected && list(studio, listing));
}

function list(studio, listing) {
  const action = (title, name, run) =>
    button(title, () => run(studio, name), { class: "link", "aria-label": `${title} ${name.replace(ASIDE, "")}` });
  const open = async (name) => {
    await studio.workspace.show(name);
    listing.closest("dialog").close();
    studio.focusText();
  };
  const row = (name) =>
    html(
      "li",
      {},
      isText(name) ? button(name, () => open(name), { class: "name" }) : html("span", { class: "name" }, name),
      [action("Rename", name, rename), action("Download", name, downloadFile), action("Put aside", name, putAside)],
    );
  const asideRow = (name) =>
    html("li", {}, html("span", { class: "name" }, name.slice(ASIDE.length)), action("Bring back", name, bringBack));
  const names = studio.fileNames().sort();
  const aside = Object.keys(studio.keeper.stamps).filter((name) => name.startsWith(ASIDE));
  const hadFocus = listing.contains(document.activeElement);
  const wasOpen = listing.querySelector("details")?.open;
  fill(
    listing,
    names.length ? html("ul", {}, names.map(row)) : html("p", { class: "empty" }, "There are no files yet."),
    aside.length > 0 &&
      html(
        "details",
        { open: wasOpen },
        html("summary", {}, `${counted(aside.length, "file")} put aside`),
        html("ul", {}, aside.map(asideRow)),
      ),
  );
  if (hadFocus) listing.querySelector("button, summary")?.focus();
}

function checked(stem) {
  if (!USABLE_NAME.test(stem)) throw new Refusal("A name must have from 1 to 100 characters, and no /");
  return stem;
}

async function newFile(studio) {
  const { scenario } = studio;
  const canTest = scenario && !studio.fileNames().includes(testsOf(scenario));
  const choice = (value, words, isChosen) =>
    html("label", { class: "choice" }, html("input", { type: "radio", name: "kind", value, checked: isChosen }), words);
  const body = [
    choice("rules", "Rules or a map, for a scenario to use", true),
    field("Its name", { name: "stem", value: "my_rules", spellcheck: "false" }),
    canTest && choice("tests", `Tests for ${baseOf(scenario)}`),
  ];
  const form = await ask({ title: "New file", body, confirm: "Create" });
  if (!form) return false;
  let name;
  if (form.get("kind") === "tests") name = await studio.addFile(testsOf(scenario), "scn 1\n\n");
  else {
    const stem = checked(
      form
        .get("stem")
        .trim()
        .replace(/\.scn$/i, "")
        .replace(/\s+/g, "_"),
    );
    await studio.call("files.vet", { name: `${stem}.scn` });
    name = await studio.addFile(studio.beside(`${stem}.scn`), `scn 1\nrules "${stem.replaceAll("_", " ")}"\n\n`);
    say(`To bring it into a scenario, write there: use "${baseOf(name)}"`);
  }
  await studio.goTo({ file: name, line: Infinity });
  return true;
}

async function move(studio, name, to) {
  const { workspace, keeper, backend } = studio;
  await workspace.close(name);
  await keeper.inTurn(() => backend.store.rename(name, to));
  if (isText(name)) await studio.call("files.renamed", { name, to }).catch(problem);
  await keeper.look();
}

async function rename(studio, name) {
  const [{ workspace }, stem] = [studio, stemOf(name)];
  const body = field("New name", { name: "stem", value: stem, required: true, spellcheck: "false" });
  const typed = (await ask({ title: `Rename ${baseOf(name)}`, body, confirm: "Rename" }))?.get("stem").trim();
  if (!typed || typed === stem) return;
  const renamed = (one) => folderOf(one) + checked(typed.replace(/\.scn$/i, "")) + baseOf(one).slice(stem.length);
  await studio.call("files.vet", { name: renamed(name).slice(folderOf(name).length) });
  const names = studio.fileNames();
  const moving = names.filter((one) => one === name || one === testsOf(name)); // Tests go by their scenario's name.
  const taken = moving.map(renamed).find((one) => names.includes(one));
  if (taken) throw new Refusal(`There is already a file called ${taken}`);
  for (const one of moving) {
    const wasShown = one === workspace.shown;
    await move(studio, one, renamed(one));
    if (wasShown) await workspace.show(renamed(one), { focus: false });
  }
}

export async function putAside(studio, name) {
  const aside = freeName(ASIDE + name, (one) => one in studio.keeper.stamps);
  await move(studio, name, aside);
}

export async function bringBack(studio, aside) {
  await studio.keeper.look();
  const name = freeName(aside.slice(ASIDE.length), (one) => one in studio.keeper.stamps);
  await move(studio, aside, name);
  if (isText(name)) await studio.workspace.show(name, { focus: false });
}
