// The browser's IndexedDB, with promises.

const LONGEST_WAIT = 20_000; // Some browsers neither open it nor refuse.

export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** `create` is given the database if it is new. */
export function openDatabase(name, create) {
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => create(request.result);
  const silence = new Promise((_, reject) => setTimeout(reject, LONGEST_WAIT, new Error("It does not answer")));
  return Promise.race([result(request), silence]);
}
