// Shows a report or a kit. They hold a designer's words, so their frame may run no script and go nowhere.

import { html } from "../dom.js";

const LEAST_WIDTH = 920; // In a narrower frame, the page is shown smaller.

export class Viewer {
  constructor(title, page) {
    // The studio can reach into the frame to print it, but without allow-scripts nothing there can reach out.
    this.frame = html("iframe", { title, sandbox: "allow-same-origin allow-modals", class: "viewer" });
    this.frame.srcdoc = page;
    this.frame.addEventListener("load", () => this.#settle());
  }

  #settle() {
    const page = this.frame.contentDocument;
    page.addEventListener("click", (event) => {
      const link = event.target.closest("a[href]");
      if (!link) return;
      event.preventDefault();
      page.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
    });
    const fitting = page.head.appendChild(html("style"));
    new ResizeObserver(() => {
      fitting.textContent = `@media screen { body { zoom: ${Math.min(1, this.frame.clientWidth / LEAST_WIDTH)} } }`;
    }).observe(this.frame);
  }

  /** One of the body's parts, by its id. With none, all of them. */
  showOnly(id) {
    for (const part of this.frame.contentDocument.querySelectorAll("body > :not(svg)")) {
      part.style.display = id && part.id !== id ? "none" : "";
    }
    this.frame.contentWindow.scrollTo(0, 0);
  }

  print() {
    this.frame.contentWindow.print();
  }
}
