// Programs and games as objects. Most of their methods are the protocol's, with the handle filled in.

import { GAME_METHODS, PROGRAM_METHODS } from "./methods.js";

function addMethods(owner, methods) {
  for (const [name, [method, handle, ...parameters]] of Object.entries(methods)) {
    owner.prototype[name] = async function (...values) {
      if (values.length > parameters.length) throw new TypeError(`Write ${name}(${parameters.join(", ")})`);
      const given = Object.fromEntries(values.map((value, place) => [parameters[place], value]));
      return this.scnc.call(method, { [handle]: this.handle, ...given });
    };
  }
}

export class Program {
  constructor(scnc, { program, title, players, diagnostics = [] }) {
    Object.assign(this, { scnc, handle: program, title, players, diagnostics });
  }

  async newGame(settings = {}) {
    if (typeof settings !== "object") throw new TypeError("Write newGame({ seed, options, dice })");
    return new Game(this.scnc, await this.scnc.call("new_game", { ...settings, program: this.handle }));
  }
}

export class Game {
  constructor(scnc, { game, players }) {
    // A game's handle also serves as its program's.
    Object.assign(this, { scnc, handle: game, players });
  }

  clone() {
    return this.#opened("clone");
  }

  sample(player, seed) {
    return this.#opened("sample", { player, seed });
  }

  restarted() {
    return this.#opened("restarted");
  }

  async #opened(method, params) {
    return new Game(this.scnc, await this.scnc.call(method, { game: this.handle, ...params }));
  }
}

addMethods(Program, PROGRAM_METHODS);
addMethods(Game, { ...PROGRAM_METHODS, ...GAME_METHODS });

export class Scnc {
  #connection;
  #read;

  // `read` gives the bytes at a URL.
  constructor(connection, read) {
    this.#connection = connection;
    this.#read = read;
  }

  call(method, params) {
    return this.#connection.call(method, params);
  }

  async load(source) {
    return new Program(this, await this.call("load", { text: await this.#text(source) }));
  }

  async restore(source, program) {
    return new Game(this, await this.call("restore", { text: await this.#text(source), program: program?.handle }));
  }

  async compile(source, { name = "scenario.scn", files = {} } = {}) {
    const project = {};
    for (const [path, file] of Object.entries({ ...files, [name]: source })) project[path] = await this.#content(file);
    return new Program(this, await this.#connection.call("compile", { path: name }, project));
  }

  stop() {
    this.#connection.stop(new Error("scnc has been stopped"));
  }

  async #text(source) {
    const content = await this.#content(source);
    return typeof content === "string" ? content : new TextDecoder().decode(content);
  }

  // Bytes stay bytes, since the compiler reads a file in whatever encoding an editor gave it.
  async #content(source) {
    if (source instanceof URL) return new Uint8Array(await this.#read(source));
    if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
    if (source instanceof ArrayBuffer || source instanceof Uint8Array) return new Uint8Array(source);
    if (typeof source !== "string") throw new TypeError("Give text, bytes, a Blob or a URL");
    if (/^[^\s{]+\.(json|scn)$/.test(source)) throw new TypeError(`Give what ${source} holds, or a URL object for it`);
    return source;
  }
}
