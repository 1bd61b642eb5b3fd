// The object that every panel is given: calls to the service, the open texts, the files, and the frame.

import { contentOf } from "./bytes.js";
import { ask, pickFiles, problem, say } from "./dialogs.js";
import { download } from "./dom.js";
import { Frame } from "./frame.js";
import { Keeper } from "./keeping.js";
import { Memory } from "./memory.js";
import { folderOf, PRIVATE } from "./names.js";
import { Workspace } from "./workspace.js";

export class Studio {
  ask = ask;
  download = download;
  pickFiles = pickFiles;
  problem = problem;
  say = say;
  #events = new EventTarget();

  constructor(backend) {
    const tell = (name, detail) => this.tell(name, detail);
    this.backend = backend;
    this.inBrowser = backend.inBrowser;
    this.memory = new Memory(backend.project);
    this.tabMemory = new Memory(backend.project, "sessionStorage"); // For big things, which must not crowd out drafts.
    this.keeper = new Keeper(backend.store, this.memory, tell);
    this.workspace = new Workspace(backend, this.keeper, this.memory, tell);
    this.frame = new Frame(this.memory);
    this.on("outside", ({ name, text }) => this.edit([{ file: name, text }]));
    this.on("files", ({ changed }) => {
      const isUnseen = (name) => !name.startsWith(PRIVATE) && !this.workspace.views.has(name);
      if (changed.some(isUnseen)) this.workspace.changed();
    });
  }

  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(event.detail));
  }

  tell(name, detail = {}) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  // The service

  call(name, fields = {}) {
    return this.backend.call(name, { ...this.workspace.context, ...fields });
  }

  /** Only in the exported page: another Worker, which can be stopped in the middle of its work. */
  spawn() {
    const other = this.backend.spawn();
    return {
      call: (name, fields = {}, onTold = undefined) =>
        other.call(name, { ...this.workspace.context, ...fields }, onTold),
      terminate: () => other.terminate(),
    };
  }

  // The texts

  get scenario() {
    return this.workspace.scenario;
  }

  get version() {
    return this.workspace.version;
  }

  text(name) {
    return this.workspace.text(name);
  }

  open(name) {
    return this.workspace.open(name);
  }

  edit(edits, options) {
    return this.workspace.edit(edits, options);
  }

  undo() {
    this.workspace.undoing.undo();
  }

  redo() {
    this.workspace.undoing.redo();
  }

  goTo(place, options) {
    return this.workspace.goTo(place, options);
  }

  focusText() {
    this.workspace.view?.focus();
  }

  // The files

  fileNames() {
    return Object.keys(this.keeper.stamps).filter((name) => !name.startsWith(PRIVATE));
  }

  beside(name) {
    return folderOf(this.scenario ?? "") + name;
  }

  /** It never overwrites, and so returns the name that the file got. */
  async addFile(name, content) {
    const given = await this.backend.store.create(name, await contentOf(content));
    await this.keeper.look();
    return given;
  }

  readFile(name) {
    return this.backend.store.bytes(name);
  }

  // The frame

  addPanel(panel) {
    return this.frame.addPanel(panel);
  }
}
