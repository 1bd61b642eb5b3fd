// The database of games. Every exported page on a site, or on a disk, may share the one database.

import { openDatabase } from "../browser/database.js";

function create(database) {
  const games = database.createObjectStore("games", { keyPath: "id" });
  for (const field of ["title", "address", "album"]) games.createIndex(field, field);
  database.createObjectStore("albums");
}

let opened = null;

// Gives `work` the stores, and what it returns once all its changes are safely made.
export async function transact(mode, work) {
  const database = await (opened ??= openDatabase("scnc games", create));
  database.onclose = () => (opened = null);
  database.onversionchange = () => {
    database.close();
    opened = null;
  };
  const transaction = database.transaction(["games", "albums"], mode);
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("It gave up"));
  });
  const stores = { games: transaction.objectStore("games"), albums: transaction.objectStore("albums") };
  return (await Promise.all([work(stores), done]))[0];
}
