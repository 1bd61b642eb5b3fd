// The back end of `scnc studio`: a server, with the files in its folder. The key is the part of the link after the #.

import { base64, bytesOf } from "./bytes.js";
import { answerIn, Unreachable } from "./failures.js";

const STOPPED = "The studio has been stopped. Run scnc studio again in the same folder, and this page will carry on.";

async function call(name, fields = {}) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };
  let reply;
  try {
    reply = await (await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(fields) })).json();
  } catch {
    throw new Unreachable(STOPPED);
  }
  if ("error" in reply) throw new Unreachable(reply.error);
  return answerIn(reply);
}

// A browser opens six connections to a server. Calls that may wait behind a check leave one of them for saving.
const MOST_SLOW_CALLS = 5;
const queue = [];
let slowCalls = 0;

async function slowCall(name, fields) {
  if (++slowCalls > MOST_SLOW_CALLS) await new Promise((go) => queue.push(go));
  try {
    return await call(name, fields);
  } finally {
    slowCalls--;
    queue.shift()?.();
  }
}

const store = {
  stamps: async () => (await call("files.list")).stamps,
  read: async (name) => (await call("files.read", { name })).text,
  bytes: async (name) => bytesOf((await call("files.bytes", { name })).data),
  save: async (name, text, over) => (await call("files.save", { name, text, over })).theirs,
  create: async (name, bytes) => (await call("files.create", { name, data: base64(bytes) })).name,
  rename: (name, to) => call("files.rename", { name, to }),
};

export async function connect() {
  const { folder } = await call("files.folder");
  return {
    inBrowser: false,
    project: folder,
    place: {
      isSafe: true,
      brief: `Saved in the folder ${folder.split(/[\\/]/).findLast(Boolean)}`,
      full: `Your work is saved as you type, in the folder ${folder}`,
    },
    store,
    call: slowCall,
    callAside: slowCall,
    isStarting: () => false,
  };
}
