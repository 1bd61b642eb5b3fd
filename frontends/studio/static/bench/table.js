// The browser table, in a frame. Its calls go by way of the studio, and its reasons and numbers lead to their lines.

import { base64, contentOf } from "../bytes.js";
import { html } from "../dom.js";

const SOURCED = "[data-line]";
const STYLE = `
  #rules { display: none; }
  ${SOURCED} { border-radius: 4px; cursor: pointer; }
  ${SOURCED}:hover:not(:has(${SOURCED}:hover)) { background: #2f6b5522; }
`;

export class TableFrame {
  /**
   * The listeners are onStanding(standing), onPlace({ file, line }), onRefused({ seat, actions }) and onLost(), which
   * must set the table again.
   */
  constructor(studio, listeners) {
    Object.assign(this, { studio, listeners, scenario: studio.scenario });
    this.element = html("iframe", { title: "The table", onload: () => this.#settle() });
    this.element.transport = (...request) => this.#carry(...request);
  }

  async open() {
    if (this.studio.inBrowser) this.element.srcdoc = (await this.studio.call("play.page")).html;
    else this.element.src = "table/index.html";
  }

  async #carry(name, content, signal) {
    const request = { scenario: this.scenario, name, body: base64(await contentOf(content ?? "")) };
    const { Response } = this.element.contentWindow;
    let wasLost = false;
    while (this.element.isConnected) {
      const { standing, status, text } = await this.studio.backend.call("play.table", request);
      if (!this.element.isConnected) break;
      if (standing) this.listeners.onStanding(standing);
      signal?.throwIfAborted();
      if (status) return new Response(text, { status });
      if (!standing && wasLost) break;
      wasLost = !standing;
      if (wasLost) await this.listeners.onLost();
    }
    throw new Error("The table has been put away");
  }

  #settle() {
    const page = this.element.contentDocument;
    if (!page.querySelector("aside")) return; // The empty page that a frame starts with.
    page.head.append(html("style", {}, STYLE));
    const lead = ({ target }) => {
      const { file, line } = target.closest(SOURCED)?.dataset ?? {};
      if (file) this.listeners.onPlace({ file, line: Number(line) });
    };
    page.addEventListener("click", lead);
    page.addEventListener("refused", ({ detail }) => this.listeners.onRefused(detail));
    page.addEventListener("keydown", (event) => {
      if (event.key === "Enter") lead(event);
      if (event.key !== "F6" && !(event.key === "s" && (event.ctrlKey || event.metaKey))) return;
      event.preventDefault();
      this.element.dispatchEvent(new KeyboardEvent("keydown", event)); // These keys are the studio's.
    });
    const makeReachable = () => {
      for (const line of page.querySelectorAll(`${SOURCED}:not([tabindex])`)) line.tabIndex = 0;
    };
    new MutationObserver(makeReachable).observe(page.querySelector("aside"), { childList: true, subtree: true });
  }
}
