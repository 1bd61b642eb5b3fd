// The tool that names a space, or makes it an objective.

import { html } from "../dom.js";
import { placeQuestion } from "./rows.js";
import { Tool } from "./tool.js";

export class Places extends Tool {
  title = "Places";
  letter = "n";
  picture = "M6 21V4M6 4h13l-3.5 4.5L19 13H6";
  hint = "Click a space to name it, or to make it an objective. The right button erases.";

  palette() {
    return html("p", { class: "faint" }, "Click a village, a bridge or any other space, and say what it is.");
  }

  preview({ path, isErasing }) {
    return isErasing ? this.rubbedOut(path.slice(-1)) : null;
  }

  async finish(gesture) {
    const { desk } = this;
    const space = gesture.path.at(-1);
    if (space.terrain === null) return;
    const at = this.spot(space);
    if (gesture.isErasing) return desk.writeAndShow("Place", { at }, this.preview(gesture), { inFull: true });
    await desk.askAndWrite("Place", async () => placeQuestion(at, await desk.studio.call("paint.place_form", at)));
  }
}
