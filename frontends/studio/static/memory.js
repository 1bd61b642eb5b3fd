// Small things that the browser keeps for one project. Storage may be full or forbidden, and the studio goes on.

export class Memory {
  /** `storage` is a name, since even to look at a forbidden one throws. */
  constructor(project, storage = "localStorage") {
    this.storage = storage;
    this.prefix = `scnc-studio ${JSON.stringify(project)} `; // Quoted, so that none begins with another's.
  }

  get(key) {
    try {
      return JSON.parse(window[this.storage].getItem(this.prefix + key));
    } catch {
      return null;
    }
  }

  /** Null forgets the key. Returns whether it was done. */
  set(key, value) {
    try {
      if (value === null) window[this.storage].removeItem(this.prefix + key);
      else window[this.storage].setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  keys() {
    try {
      const ours = Object.keys(window[this.storage]).filter((key) => key.startsWith(this.prefix));
      return ours.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }
}

export const uniqueId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
