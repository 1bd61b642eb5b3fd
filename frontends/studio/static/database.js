// The files of the exported studio, which the browser keeps. It has the methods of the store in served.js.

import { openDatabase, result } from "browser/database.js";
import { Refusal } from "./failures.js";
import { uniqueId } from "./memory.js";
import { freeName } from "./names.js";

const TABLES = ["contents", "stamps"];

/** Runs work on the files as one transaction, which no other tab can come between. */
async function inIndexedDb() {
  const database = await openDatabase("scnc-studio", (made) => TABLES.forEach((one) => made.createObjectStore(one)));
  return async (mode, work) => {
    const transaction = database.transaction(TABLES, mode, { durability: "strict" });
    const [contents, stamps] = TABLES.map((table) => transaction.objectStore(table));
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(new Refusal(`This browser would not keep that: ${whyNot(transaction.error)}`));
    });
    const files = {
      get: (name) => result(contents.get(name)),
      async stamps() {
        const [names, values] = await Promise.all([result(stamps.getAllKeys()), result(stamps.getAll())]);
        return Object.fromEntries(names.map((name, place) => [name, values[place]]));
      },
      put: (name, bytes, stamp) => [contents.put(bytes, name), stamps.put(stamp, name)],
      delete: (name) => [contents.delete(name), stamps.delete(name)],
    };
    return (await Promise.all([work(files), ended]))[0];
  };
}

const whyNot = (error) => (error?.name === "QuotaExceededError" ? "it has no room left" : error?.message);

function inThisTabOnly() {
  const held = new Map();
  const files = {
    get: (name) => held.get(name)?.bytes,
    stamps: () => Object.fromEntries([...held].map(([name, { stamp }]) => [name, stamp])),
    put: (name, bytes, stamp) => held.set(name, { bytes, stamp }),
    delete: (name) => held.delete(name),
  };
  return async (_, work) => work(files);
}

const textOf = (bytes) => (bytes ? new TextDecoder().decode(bytes) : null);

export class Database {
  static async open() {
    try {
      return new Database(await inIndexedDb(), true);
    } catch {
      return new Database(inThisTabOnly(), false);
    }
  }

  constructor(transact, lasts) {
    this.transact = transact;
    this.lasts = lasts;
  }

  stamps() {
    return this.transact("readonly", (files) => files.stamps());
  }

  bytes(name) {
    return this.transact("readonly", (files) => files.get(name));
  }

  async read(name) {
    return textOf(await this.bytes(name));
  }

  save(name, text, over) {
    return this.transact("readwrite", async (files) => {
      const theirs = textOf(await files.get(name));
      if (![null, text, ...over].includes(theirs)) return theirs;
      if (theirs !== text) files.put(name, new TextEncoder().encode(text), uniqueId());
      return null;
    });
  }

  create(name, bytes) {
    navigator.storage?.persist?.().catch(() => {}); // It is only a request not to be cleared when the disk is full.
    return this.transact("readwrite", async (files) => {
      const taken = await files.stamps();
      const free = freeName(name, (candidate) => candidate in taken);
      files.put(free, bytes, uniqueId());
      return free;
    });
  }

  rename(name, to) {
    return this.transact("readwrite", async (files) => {
      const bytes = await files.get(name);
      if (!bytes) throw new Refusal(`There is no file ${name}`);
      if (await files.get(to)) throw new Refusal(`There is already a file called ${to}`);
      files.put(to, bytes, uniqueId());
      files.delete(name);
    });
  }

  /** Takes what Python has written: each name with its bytes, or null if it has gone. All get the same `stamp`. */
  take(written, stamp) {
    return this.transact("readwrite", (files) => {
      for (const [name, bytes] of written) {
        if (bytes) files.put(name, bytes, stamp);
        else files.delete(name);
      }
    });
  }
}
