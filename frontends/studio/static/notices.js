// Says where the work is kept, and what has been done whenever that went wrong.

import { ask, notice } from "./dialogs.js";
import { byId, download, html } from "./dom.js";
import { bringBack, putAside } from "./files.js";
import { baseOf } from "./names.js";
import { downloadProject } from "./transfers.js";

export function installNotices(studio) {
  const { keeper, workspace, backend } = studio;
  const dismissing = (topic, title, action) => [
    title,
    async () => {
      await action?.();
      notice(topic, null);
    },
  ];

  studio.on("state", () => showState(studio));

  studio.on("conflict", ({ name, copy }) => {
    const topic = `conflict ${copy}`;
    const words =
      `${name} was changed somewhere else while you were writing here. Both versions are kept: ` +
      `the other as ${name}, and yours as ${copy}.`;
    const swap = async () => {
      await Promise.all([studio.open(name), studio.open(copy)]);
      const other = copy.replace(/_my_version(?=[^/]*$)/, "_other_version");
      const kept = await studio.addFile(other, studio.text(name));
      await studio.edit([{ file: name, text: studio.text(copy) }]);
      await putAside(studio, copy);
      studio.say(`Yours is now ${name}, and the other is kept as ${kept}`);
    };
    const choices = [
      ["Open mine", () => workspace.show(copy)],
      dismissing(topic, "Go on with mine", swap),
      dismissing(topic, "Go on with the other"),
    ];
    notice(topic, words, choices);
  });

  studio.on("replaced", ({ name, aside }) => {
    const topic = `replaced ${name}`;
    const words = `${name} was saved somewhere else, without some lines that you wrote here. Yours is kept, under Files.`;
    notice(topic, null);
    notice(topic, words, [
      dismissing(topic, "Open mine as a copy", () => bringBack(studio, aside)),
      dismissing(topic, "OK"),
    ]);
  });

  studio.on("unrecovered", ({ draft, error }) => {
    const topic = `draft ${draft.name}`;
    const words = `This browser holds changes to ${draft.name} that cannot be saved yet. ${error.message}`;
    notice(topic, words, [
      ["Download them", () => download(baseOf(draft.name), draft.text)],
      dismissing(topic, "Later"),
    ]);
  });

  byId("kept").onclick = async () => {
    const body = html("p", {}, backend.place.full);
    const confirm = backend.inBrowser && studio.fileNames().length > 0 && "Download the project";
    if (await ask({ title: "Where your work is kept", body, confirm })) await downloadProject(studio);
  };

  if (!backend.place.isSafe)
    notice("place", backend.place.full, [["Download the project", () => downloadProject(studio)]]);

  addEventListener("beforeunload", (event) => {
    const isAtRisk = backend.place.isSafe ? keeper.files.some((file) => file.isAtRisk) : studio.fileNames().length > 0;
    if (isAtRisk) event.preventDefault();
  });
}

let troubled = [];

function showState({ keeper, workspace, backend }) {
  const unsaved = keeper.files.filter((file) => !file.isSaved);
  const hasFailed = unsaved.some((file) => keeper.outage || file.problem);
  const [state, words] = hasFailed
    ? ["failed", "Not saved yet"]
    : [unsaved.length ? "saving" : "saved", backend.place.brief];
  byId("kept").dataset.state = backend.place.isSafe ? state : "failed";
  if (byId("kept").textContent !== words) byId("kept").textContent = words;

  const held = keeper.files.some((file) => file.isAtRisk)
    ? "This browser cannot keep what you type meanwhile, so download it."
    : "What you type is kept in this browser meanwhile.";
  const downloadAll = (files) => files.forEach((file) => download(baseOf(file.name), file.text));
  notice("outage", keeper.outage && `${keeper.outage} ${held}`, [
    ["Download my text", () => downloadAll(keeper.files)],
  ]);

  const earlier = troubled;
  troubled = keeper.files.filter((file) => file.problem || file.isGone);
  for (const file of earlier.filter((file) => !troubled.includes(file))) notice(`file ${file.name}`, null);
  for (const file of troubled) {
    const { name, problem } = file;
    if (problem) notice(`file ${name}`, `${problem}. ${held}`, [["Download my text", () => downloadAll([file])]]);
    else {
      notice(`file ${name}`, `${name} has been removed or renamed somewhere else.`, [
        ["Save it again", () => keeper.saveAgain(name)],
        ["Close it", () => workspace.close(name)],
      ]);
    }
  }
}
