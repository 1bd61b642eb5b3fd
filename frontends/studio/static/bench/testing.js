// Runs the scenario's tests.

import { button, counted, fill, html } from "../dom.js";
import { placed } from "./places.js";
import { Tool } from "./tool.js";

const WELCOME = [
  "Tests keep your rules true",
  "A test plays a few actions with fixed dice, and checks what happens. Run them after a change, to see whether it broke anything.",
  "The quickest way to write one is to play a little under Play, and press Make a test.",
];

export class Testing extends Tool {
  constructor(studio, runner) {
    super(studio, runner, { kind: "testing", title: "Tests", order: 21, verb: "Run the tests", welcome: WELCOME });
    this.matching = html("input", {
      type: "search",
      placeholder: "Only those named…",
      "aria-label": "Only those named",
    });
    fill(this.controls, this.matching);
  }

  forgetScenario() {
    this.matching.value = "";
  }

  async fields() {
    return { matching: this.matching.value.trim() };
  }

  showNews({ tests }) {
    if (tests?.length) this.#list(tests, "So far, ");
  }

  async showStopped(news) {
    if (news?.tests?.length) this.#list(news.tests, `Stopped after ${news.done} of ${news.total}: `);
    else await super.showStopped();
  }

  show({ tests }) {
    if (tests.length) this.#list(tests, "");
    else if (this.matching.value.trim()) this.say("No test has those words in its name");
    else this.say("There are no tests yet", html("p", {}, WELCOME.at(-1)));
  }

  #list(tests, opening) {
    const [failed, passed] = [tests.filter((test) => test.failure), tests.filter((test) => !test.failure)];
    const verdict = failed.length
      ? `${counted(failed.length, "test")} failed, and ${passed.length} passed`
      : `${counted(passed.length, "test")} passed, and none failed`;
    const row = ({ name, place, failure }) =>
      html(
        "li",
        { class: failure ? "failed" : "passed" },
        html("span", { class: "mark", role: "img", "aria-label": failure ? "Failed" : "Passed" }, failure ? "✕" : "✓"),
        button(name, () => this.studio.goTo(place), { class: "link name" }),
        failure && html("div", {}, placed(this.studio, failure)),
      );
    this.say(opening + verdict, html("ul", { class: "findings tests" }, [...failed, ...passed].map(row)));
  }
}
