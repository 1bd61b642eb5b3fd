// The browser's IndexedDB, with promises. Every exported page on a site, or on a disk, may share the one database.

const LONGEST_WAIT = 20_000; // Some browsers neither open it nor refuse.

export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function open() {
  const request = indexedDB.open("scnc games", 1);
  request.onupgradeneeded = () => {
    const games = request.result.createObjectStore("games", { keyPath: "id" });
    for (const field of ["title", "address", "album"]) games.createIndex(field, field);
    request.result.createObjectStore("albums");
  };
  const silence = new Promise((_, reject) => setTimeout(reject, LONGEST_WAIT, new Error("It does not answer")));
  return Promise.race([result(request), silence]);
}

let opened = null;

// Gives `work` the stores, and what it returns once all its changes are safely made.
export async function transact(mode, work) {
  const database = await (opened ??= open());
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
