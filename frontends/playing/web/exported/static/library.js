// The games that this browser keeps for this page. None is ever written over by a tab that has not seen it.

import { result } from "../browser/database.js";
import { transact } from "./database.js";

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const newestFirst = (records) => records.toSorted((one, other) => other.when - one.when);

// Which game this tab has, so that two tabs each find their own after a reload. It is a nicety, and may be refused.
function tabsGame(id) {
  try {
    if (id) sessionStorage.setItem(`scnc ${location.pathname}`, id);
    return sessionStorage.getItem(`scnc ${location.pathname}`);
  } catch {
    return null;
  }
}

export class Library {
  current = null; // The record of the game on the table.
  #page;
  #listeners;
  #homes = new Map(); // For each of Python's sittings: its record's id, and the save that this tab last saw stored.
  #unstored = new Map(); // Records that the browser refused, by id. They last until the page is closed.
  #writing = Promise.resolve();

  // The listeners are onRefusal(error), which gets null when storing works, onFork(), and picturesOf(album).
  constructor(page, listeners) {
    this.#page = page;
    this.#listeners = listeners;
  }

  get isAtRisk() {
    return [...this.#unstored.values()].some((record) => record.begun);
  }

  // Settles when all that has been played is stored, or has been refused.
  settled() {
    return this.#writing;
  }

  // Those of this title, and those played at this address, since a page may be moved or its scenario renamed.
  async all() {
    const find = (field, value) =>
      transact("readonly", ({ games }) => result(games.index(field).getAll(value))).catch(() => []);
    const stored = await Promise.all([find("title", this.#page.title), find("address", location.pathname)]);
    const byId = new Map([...stored.flat().map((record) => [record.id, record]), ...this.#unstored]);
    return newestFirst([...byId.values()]);
  }

  // The game to go on with. Once the page has been exported anew, that is only one which somebody is in the midst of.
  async latest() {
    const { title, edition } = this.#page;
    const isOwn = (one) => one.edition === edition || (one.title === title && one.address === location.pathname);
    const own = (await this.all()).filter(isOwn);
    const record = own.find(({ id }) => id === tabsGame()) ?? own[0];
    return record && (record.edition === edition || (record.begun && !record.over)) ? record : null;
  }

  // The game on the table as another tab has left it, if one has played on.
  async newer() {
    await this.#writing;
    const { current } = this;
    if (!current || this.#unstored.has(current.id)) return null;
    const stored = await transact("readonly", ({ games }) => result(games.get(current.id))).catch(() => null);
    return stored && current === this.current && stored.save !== current.save ? stored : null;
  }

  // A record as Python takes it. What Python then keeps of that game goes to the same record.
  async lend({ id, save, bots, album }) {
    const sitting = newId();
    this.#homes.set(sitting, { id, save });
    const find = ({ albums }) => result(albums.get(album));
    const pictures = album && album !== this.#page.album ? await transact("readonly", find).catch(() => null) : null;
    return JSON.stringify({ sitting, save, bots, pictures: pictures ?? null });
  }

  keep({ sitting, record }) {
    const { title, edition } = this.#page;
    if (!this.#homes.has(sitting)) this.#homes.set(sitting, { id: newId(), save: null });
    const whole = { ...record, title, edition, address: location.pathname, when: Date.now() };
    this.#writing = this.#writing.then(() => this.#write(this.#homes.get(sitting), whole));
  }

  async #write(home, record) {
    const before = home.id;
    try {
      home.id = await transact("readwrite", async ({ games }) => {
        const stored = await result(games.get(before));
        const id = !stored || [home.save, record.save].includes(stored.save) ? before : newId();
        games.put({ ...record, id });
        return id;
      });
      home.save = record.save;
      this.#unstored.delete(before);
      this.#listeners.onRefusal(null);
      if (home.id !== before) this.#listeners.onFork();
      if (record.album && record.album !== this.current?.album) this.#keepAlbum(record.album).catch(console.warn);
    } catch (error) {
      this.#unstored.set(before, { ...record, id: before });
      this.#listeners.onRefusal(error);
    }
    this.current = { ...record, id: home.id };
    tabsGame(home.id);
  }

  // A game outlives its page's pictures when that is exported again. It can be played even if they are not stored.
  async #keepAlbum(album) {
    if (await transact("readonly", ({ albums }) => result(albums.count(album)))) return;
    const pictures = await this.#listeners.picturesOf(album);
    await transact("readwrite", ({ albums }) => albums.put(pictures, album));
  }

  async remove(id) {
    const wasRefused = this.#unstored.delete(id);
    try {
      await transact("readwrite", async ({ games, albums }) => {
        games.delete(id);
        for (const album of await result(albums.getAllKeys())) {
          if (!(await result(games.index("album").count(album)))) albums.delete(album);
        }
      });
    } catch (error) {
      if (!wasRefused) throw error;
    }
  }
}
