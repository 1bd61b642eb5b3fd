// Takes files into the project from the rest of the computer, and gives them back as downloads.

import { base64, bytesOf, contentOf } from "./bytes.js";
import { pickFiles, say } from "./dialogs.js";
import { counted, download } from "./dom.js";
import { Refusal } from "./failures.js";
import { baseOf, isTests, isText, stemOf } from "./names.js";

const ENDINGS = [".scn", ".scn.txt", ".png", ".jpg", ".jpeg", ".svg"];
const MOST_NAMED = 3;

// A folder may hold anything, so the rest is not even read.
const isWorthReading = ({ name }) => ENDINGS.some((ending) => name.toLowerCase().endsWith(ending));

/** These two return whether anything was chosen. */
export async function openFiles(studio) {
  const files = await pickFiles({ accept: [...ENDINGS, ".txt", ".zip"].join(), multiple: true });
  if (files.length) await takeIn(studio, Object.fromEntries(files.map((file) => [file.name, file])));
  return files.length > 0;
}

export async function openFolder(studio) {
  const files = await pickFiles({ folder: true });
  const named = files.filter(isWorthReading).map((file) => [file.webkitRelativePath, file]);
  if (files.length) await takeIn(studio, Object.fromEntries(named));
  return files.length > 0;
}

export function acceptDrops(studio) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
  const onDrop = async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : [[file.name, file]];
    });
    await takeIn(studio, Object.fromEntries((await Promise.all(found)).flat()));
  };
  // Before the editor sees the drop, or it would paste the file's text.
  addEventListener("drop", onDrop, { capture: true });
}

async function filesUnder(folder) {
  const [reader, found] = [folder.createReader(), []];
  const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await more(); entries.length; entries = await more()) {
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) found.push(...(await filesUnder(entry)));
      else if (isWorthReading(entry)) {
        found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]);
      }
    }
  }
  return found;
}

/** `given` has each File by the name that it is to have. */
async function takeIn(studio, given) {
  const encode = async ([name, file]) => ({ name, data: base64(await contentOf(file)) });
  say("Opening…");
  await studio.keeper.flush();
  const files = await Promise.all(Object.entries(given).map(encode));
  const { names, leftOut } = await studio.call("files.add", { files });
  await studio.keeper.look();
  const added = `Copied ${names.length === 1 ? names[0] : counted(names.length, "file")} into the project.`;
  const rest = leftOut.slice(0, MOST_NAMED).join(", ");
  say(rest ? `${added} Only .scn files and pictures with ordinary names are taken, so not ${rest}.` : added);
  const texts = names.filter(isText).sort((one, other) => one.split("/").length - other.split("/").length);
  const first = texts.find((name) => !isTests(name)) ?? texts[0];
  if (first) await studio.workspace.show(first);
}

export async function downloadProject(studio) {
  const { data, isWhole } = await studio.call("files.pack");
  download(`${stemOf(studio.scenario ?? "project.scn")}.zip`, bytesOf(data), "application/zip");
  if (!isWhole) throw new Refusal("The .zip is not complete: this folder holds more than the studio lists.");
}

export async function downloadFile(studio, name) {
  download(baseOf(name), studio.text(name) ?? (await studio.readFile(name)));
}
