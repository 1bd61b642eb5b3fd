// The tutorial and the rest of the manual, beside the editor. An example goes into the game with one click.

import { button, fill, html } from "./dom.js";
import { rendered } from "./markdown.js";
import { baseOf } from "./names.js";
import { ManualIndex } from "./searching.js";

const TUTORIAL = "tutorial.md";
const PAGES = {
  [TUTORIAL]: "Tutorial",
  "cookbook.md": "Cookbook",
  "language.md": "Language",
  "studio.md": "The studio",
};
const FOR_DESIGNERS = [...Object.keys(PAGES), "shelf.md", "painting.md", "trying.md"];
const BUILT_UP = [TUTORIAL, "cookbook.md"]; // Their examples go one after another into one file.
const TERMINAL_OR_STUDIO = /<!-- terminal -->.*?<!-- studio\n(.*?)-->/gs;
const FILE_NAME = /<!-- file: (\S+\.scn) -->/;
const NAMED_EXAMPLES = new RegExp(`${FILE_NAME.source}\n\`\`\`scn\n(.*?)\`\`\``, "gs");

/** Most of an example is enough, since the designer is invited to change it. */
function holds(text, example) {
  const present = new Set(wordyLines(text));
  const wanted = wordyLines(example);
  return wanted.filter((line) => present.has(line)).length > wanted.length / 2;
}

const wordyLines = (text) =>
  text
    .split("\n")
    .filter((line) => /\p{L}{2}/u.test(line))
    .map((line) => line.replace(/\s+/g, ""));

export class Manual {
  #trail = [];
  #examples = [];
  #pages = null;
  #index = null;

  constructor(studio) {
    this.studio = studio;
    this.back = button("Back", () => this.#goBack(), { disabled: true });
    this.links = Object.entries(PAGES).map(([page, title]) =>
      button(title, () => this.#go(page), { "data-page": page }),
    );
    this.contents = html("select", { "aria-label": "Contents", onchange: () => this.#jump() });
    this.sheet = html("article", { class: "sheet", tabindex: 0, "aria-label": "The manual" });
    this.sheet.onscrollend = () => this.#remember();
    const label = "Search the manual";
    this.search = html("input", { type: "search", placeholder: label, "aria-label": label });
    this.search.oninput = this.search.onclick = () => this.#showFound();
    this.search.onkeydown = ({ key }) => {
      if (key === "Enter") this.found.querySelector("button")?.click();
    };
    this.found = html("div", { class: "sheet found", hidden: true, "aria-live": "polite" });
    this.panel = studio.addPanel({ id: "manual", title: "Learn", order: 50, onShow: () => this.#resume() });
    const toolbar = html("div", { class: "toolbar" }, this.back, this.links, this.contents, this.search);
    this.panel.element.append(toolbar, this.found, this.sheet);
    studio.on("checked", () => this.#markExamples());
  }

  async #allPages() {
    const forStudio = ([page, markdown]) => [page, markdown.replace(TERMINAL_OR_STUDIO, "$1")];
    this.#pages ??= Object.fromEntries(Object.entries(await this.studio.backend.call("manual.pages")).map(forStudio));
    return this.#pages;
  }

  async #markdown(page) {
    return (await this.#allPages())[page] ?? "That page is not part of the manual.";
  }

  async #showFound() {
    this.#index ??= new ManualIndex(await this.#allPages(), FOR_DESIGNERS);
    const sought = this.search.value.trim();
    if (!sought) return this.sheet.hidden && this.#resume();
    const entry = ({ page, anchor, title, heading, excerpt }) =>
      button(
        [html("b", {}, heading === title ? title : `${title} › ${heading}`), html("span", {}, excerpt)],
        () => this.#go(page, anchor).then(() => this.sheet.focus({ preventScroll: true })),
      );
    const entries = this.#index.find(sought).map(entry);
    const nothing = html("p", { class: "empty" }, "No section of the manual has all those words.");
    fill(this.found, entries.length ? entries : nothing);
    this.#remember();
    [this.found.hidden, this.sheet.hidden] = [false, true];
    this.found.scrollTop = 0;
  }

  async startTutorial() {
    const [[, name, text]] = (await this.#markdown(TUTORIAL)).matchAll(NAMED_EXAMPLES);
    await this.#startFile(name, text);
    this.reading = { page: TUTORIAL, top: 0 };
    this.panel.show();
    await this.#go(TUTORIAL);
  }

  async #startFile(name, text) {
    const { studio } = this;
    const file = await studio.addFile(name, text);
    await studio.goTo({ file, line: Infinity });
    studio.workspace.setScenario(file); // The checker would say so too, but it may still be starting.
    this.#markExamples();
  }

  #remember() {
    if (!this.panel.isShown || this.sheet.hidden || !this.reading) return;
    this.reading.top = this.sheet.scrollTop;
    this.studio.memory.set("reading", this.reading);
  }

  #resume() {
    return this.#read(this.reading ?? this.studio.memory.get("reading") ?? { page: TUTORIAL, top: 0 });
  }

  async #go(page, anchor = "") {
    this.#remember();
    const here = this.reading && { ...this.reading };
    await this.#read({ page, top: 0 });
    if (here && (here.page !== page || anchor)) this.#trail.push(here);
    this.back.disabled = !this.#trail.length;
    [...this.sheet.querySelectorAll("[data-anchor]")].find((one) => one.dataset.anchor === anchor)?.scrollIntoView();
    this.#remember();
  }

  #jump() {
    return this.#go(this.reading.page, this.contents.value);
  }

  #listContents() {
    const headings = [...this.sheet.querySelectorAll("h3[data-anchor]")];
    const options = headings.map((heading) => html("option", { value: heading.dataset.anchor }, heading.textContent));
    fill(this.contents, html("option", { value: "" }, "Contents…"), options);
  }

  async #goBack() {
    await this.#read(this.#trail.pop());
    this.back.disabled = !this.#trail.length;
  }

  async #read({ page, top }) {
    const markdown = await this.#markdown(page);
    let fileName = null;
    this.#examples = [];
    const own = {
      html(token) {
        fileName = token.raw.match(FILE_NAME)?.[1] ?? null;
        return null;
      },
      code: (token, block) => (token.lang === "scn" ? this.#example(page, token.text, fileName, block) : block),
      link: (target, words) => this.#link(page, target, words),
    };
    fill(this.sheet, rendered(markdown, own));
    [this.found.hidden, this.sheet.hidden] = [true, false];
    this.#listContents();
    this.reading = { page, top };
    this.sheet.scrollTop = top;
    for (const link of this.links) link.ariaPressed = link.dataset.page === page;
    this.#markExamples();
    this.#remember();
  }

  #link(page, target, words) {
    if (/^https?:/.test(target)) return html("a", { href: target, target: "_blank", rel: "noreferrer" }, words);
    const { pathname, hash } = new URL(target, `file:///docs/${page}`);
    const other = pathname.match(/^\/docs\/(.*\.md)$/)?.[1];
    if (!other) return words;
    const follow = (event) => {
      event.preventDefault();
      this.#go(other, decodeURIComponent(hash.slice(1)));
      this.sheet.focus();
    };
    return html("a", { href: target, onclick: follow }, words);
  }

  #example(page, text, fileName, block) {
    const isWhole = text.startsWith("scn 1");
    if (!isWhole && !BUILT_UP.includes(page)) return block;
    const start = async () => {
      await this.#addUsedFiles(page, text);
      await this.#startFile(fileName ?? "example.scn", `${text}\n`);
    };
    const action = button("", isWhole ? start : () => this.#add(text));
    this.#examples.push({ text, isWhole, action });
    return html("figure", { class: "example" }, block, action);
  }

  /** An example may use a file that its page gives earlier. */
  async #addUsedFiles(page, example) {
    const used = [...example.matchAll(/^use (\w+)/gm)].map(([, stem]) => `${stem}.scn`);
    for (const [, name, text] of (await this.#markdown(page)).matchAll(NAMED_EXAMPLES)) {
      if (used.includes(name) && !this.studio.fileNames().includes(name)) await this.studio.addFile(name, text);
    }
  }

  async #add(example) {
    const { studio } = this;
    const file = studio.scenario;
    await studio.workspace.show(file, { focus: false });
    if (holds(studio.text(file), example)) return;
    const text = `${studio.text(file).trimEnd()}\n\n${example}\n`;
    await studio.edit([{ file, text }], { reveal: true });
    this.#markExamples();
  }

  #markExamples() {
    const { scenario } = this.studio;
    for (const { text, isWhole, action } of this.#examples) {
      const isThere = holds(this.studio.text(scenario) ?? "", text);
      const offer = isWhole ? "Start a new file with this" : `Add to ${baseOf(scenario ?? "the game")}`;
      action.textContent = isThere ? `✓ In ${baseOf(scenario)}` : offer;
      action.classList.toggle("done", isThere);
      action.disabled = !isWhole && !scenario;
    }
  }
}
