// Starts the table's own page, with a Worker in place of the server.

import { useTransport } from "../api.js";
import { packedFile } from "../browser/files.js";
import { button, byId, toast } from "../dom.js";
import { showFailure, uncover } from "./cover.js";
import { downloadSave, showAbout, showKept } from "./dialogs.js";
import { Runner } from "./runner.js";

const CANNOT_RUN =
  "The game cannot run. It needs the whole file, and a recent Chrome, Edge, Firefox or Safari with WebAssembly allowed.";

async function start() {
  const page = JSON.parse(new TextDecoder().decode(await packedFile("facts.json")));
  const runner = new Runner(page, async (error) => {
    const record = library.current ?? (await library.latest());
    const save = record && button("Save the game", () => downloadSave(page.name, record.save));
    showFailure(CANNOT_RUN, error.message, save);
  });
  const { library } = runner;
  useTransport(async (name, body, signal) => {
    const response = await runner.carry(name, body, signal);
    if (name === "map" || !response.ok) uncover();
    return response;
  });
  await import("../main.js");

  byId("load").onclick = () => showKept(runner, page);
  byId("seats").after(button("About", showAbout, { id: "about-page" }));
  addEventListener("beforeunload", (event) => library.isAtRisk && event.preventDefault());
  followOtherTabs(runner);
}

function followOtherTabs(runner) {
  let isLooking = false;
  async function catchUp() {
    if (document.hidden || isLooking) return;
    isLooking = true;
    const record = await runner.library.newer();
    const flaw = record && (await runner.resume(record, "The game has gone on in another tab."));
    if (flaw) toast(`The other tab's game cannot be opened: ${flaw}`);
    isLooking = false;
  }
  addEventListener("focus", catchUp);
  document.addEventListener("visibilitychange", catchUp);
}

start().catch((error) => showFailure(CANNOT_RUN, error.message));
