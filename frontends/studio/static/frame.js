// The panels beside the editor, and the divider between the two.

import { arrowsWithin, button, byId, html } from "./dom.js";

const [NARROWEST, USUAL, WIDEST, KEY_STEP] = [15, 47, 85, 4]; // The text's share of the width, in hundredths.

export class Frame {
  #panels = [];
  #shown = null;

  constructor(memory) {
    this.memory = memory;
    arrowsWithin(byId("tabs"), (tab) => tab.click());
    this.#makeDividerMovable();
  }

  addPanel({ id, title, order, onShow, onHide }) {
    const element = html("div", { id: `panel-${id}`, role: "tabpanel", "aria-labelledby": `tab-${id}`, hidden: true });
    const attributes = { id: `tab-${id}`, role: "tab", "aria-controls": element.id, "aria-selected": "false" };
    const tab = button(title, () => this.show(id), { ...attributes, tabindex: -1 });
    this.#panels.push({ id, order, tab, element, onShow, onHide });
    this.#panels.sort((one, other) => one.order - other.order);
    byId("tabs").replaceChildren(...this.#panels.map((panel) => panel.tab));
    byId("panels").append(element);
    return {
      element,
      show: () => this.show(id),
      get isShown() {
        return !element.hidden;
      },
    };
  }

  /** The panel with this id. With none, it is the one that was last used, or else the first. */
  show(id = this.memory.get("panel")) {
    const panel = this.#panels.find((panel) => panel.id === id) ?? this.#panels[0];
    const earlier = this.#shown;
    if (panel === earlier) return;
    this.#shown = panel;
    for (const { tab, element } of this.#panels) {
      element.hidden = element !== panel.element;
      tab.ariaSelected = !element.hidden;
      tab.tabIndex = element.hidden ? -1 : 0;
    }
    this.memory.set("panel", panel.id);
    earlier?.onHide?.();
    panel.onShow?.();
  }

  showFirst() {
    this.show(this.#panels[0].id);
  }

  focusTab() {
    this.#shown?.tab.focus();
  }

  #makeDividerMovable() {
    const divider = byId("divider");
    let share;
    const place = (wanted) => {
      share = Math.min(WIDEST, Math.max(NARROWEST, wanted));
      byId("desk").style.setProperty("--text-width", `${share}%`);
      divider.ariaValueNow = Math.round(share);
      this.memory.set("divider", share);
    };
    place(this.memory.get("divider") ?? USUAL);
    divider.onpointerdown = (event) => {
      event.preventDefault();
      divider.setPointerCapture(event.pointerId);
    };
    divider.onpointermove = (event) => {
      if (divider.hasPointerCapture(event.pointerId)) place((100 * event.clientX) / innerWidth);
    };
    divider.ondblclick = () => place(USUAL);
    divider.onkeydown = ({ key }) => place(share + ({ ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key] ?? 0));
  }
}
