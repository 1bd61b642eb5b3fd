// Small things that the browser keeps for one project. Storage may be full or forbidden, and the studio goes on.

export class Memory {
  constructor(project) {
    this.prefix = `scnc-studio ${JSON.stringify(project)} `; // Quoted, so that none begins with another's.
  }

  get(key) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  }

  /** Null forgets the key. Returns whether it was done. */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  keys() {
    try {
      const ours = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return ours.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }
}

export const uniqueId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
