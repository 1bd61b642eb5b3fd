// Makes the kit, and prints it.

import { button, counted, fill, html } from "../dom.js";
import { withLinks } from "./places.js";
import { Tool } from "./tool.js";
import { Viewer } from "./viewer.js";

const WELCOME = [
  "Put it on the table",
  "The kit is your game on paper: the rules, a player aid, the counters, any cards, and the map at playing size.",
  "Print it on A4 or Letter paper, or choose Save as PDF when you print.",
];
const WHOLE = { id: "", title: "The whole kit", printing: "Print at 100%, not “fit to page”" };

export class Printing extends Tool {
  constructor(studio, runner) {
    super(studio, runner, { kind: "printing", title: "Print", order: 23, verb: "Make the kit", welcome: WELCOME });
  }

  show(kit) {
    const [viewer, parts] = [new Viewer("The kit", kit.html), [WHOLE, ...kit.parts]];
    const advice = html("span", { class: "faint advice" }, WHOLE.printing);
    const onchange = ({ target }) => {
      viewer.showOnly(parts[target.selectedIndex].id);
      advice.textContent = parts[target.selectedIndex].printing;
    };
    const choice = html(
      "select",
      { "aria-label": "What to print", onchange },
      parts.map(({ title }) => html("option", {}, title)),
    );
    const actions = [
      button("Print", () => viewer.print(), { class: "primary" }),
      this.downloadButton("Download the kit", kit),
    ];
    const notices = kit.notices.map((words) => html("li", {}, withLinks(this.studio, words, kit.files)));
    fill(
      this.result,
      html("div", { class: "toolbar" }, choice, advice, actions),
      notices.length > 0 &&
        html(
          "details",
          { class: "caution" },
          html("summary", {}, `${counted(notices.length, "thing")} to look at before you print`),
          html("ul", {}, notices),
        ),
      viewer.frame,
    );
  }
}
