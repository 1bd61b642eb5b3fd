// Turns the pointer and the keys into gestures, in the same way for every tool.
//
// A gesture is {path, point, isErasing}: the targets that it has passed, in order, and where it began exactly.

import { fill } from "../dom.js";
import { distance, least } from "./grids.js";

const [MAIN, MIDDLE, SECOND] = [0, 1, 2];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_STEP = 80;
const STILL = 5; // Pixels that a pointer may stray in a click.

export class Hand {
  tool = null;
  isErasing = false;
  #point = null;
  #gesture = null;
  #pressed = null;

  /** `onAim` hears where the cursor is. */
  constructor(sheet, onAim) {
    Object.assign(this, { sheet, onAim });
    const listen = (name, handler) => sheet.stage.addEventListener(name, handler.bind(this), { capture: true });
    listen("pointerdown", this.#press);
    listen("pointermove", this.#move);
    listen("pointerup", this.#release);
    listen("pointercancel", this.cancel);
    listen("pointerleave", () => this.#gesture || this.#aim(null));
    listen("contextmenu", (event) => event.preventDefault());
    listen("keydown", this.#key);
    listen("blur", this.cancel);
    listen("focus", () => sheet.stage.matches(":focus-visible") && sheet.board && this.#aim(this.#start()));
  }

  get point() {
    return this.#point;
  }

  get isDrawing() {
    return this.#gesture !== null;
  }

  take(tool) {
    this.cancel();
    this.tool = tool;
    this.redraw();
  }

  cancel() {
    this.#gesture = this.#pressed = null;
    this.redraw();
  }

  get #target() {
    return this.#point && this.tool?.grid?.at(this.#point);
  }

  #aim(point, isLast = false) {
    this.#point = point;
    const [gesture, target] = [this.#gesture, this.#target];
    const last = gesture?.path.at(-1);
    // A line is not drawn into a hex whose corner the pointer only grazes.
    const isReached = target && (isLast || !this.tool.reach || distance(target, point) < this.tool.reach);
    if (gesture && isReached && target.key !== last.key) {
      for (const next of this.tool.grid.between(last, target)) {
        // Going back over a line takes it up again.
        if (this.tool.isLine && next === gesture.path.at(-2)) gesture.path.pop();
        else gesture.path.push(next);
      }
    }
    if (gesture && point) gesture.end = point;
    this.redraw();
    this.onAim(point);
  }

  redraw() {
    if (!this.tool || !this.sheet.board) return;
    const [target, isErasing] = [this.#target, this.#gesture?.isErasing ?? this.isErasing];
    const wet = this.#gesture && this.tool.preview(this.#gesture);
    fill(this.sheet.layers.cursor, wet, target && this.tool.cursor(target, this.#point, isErasing, this.isDrawing));
  }

  #begin(isErasing) {
    const target = this.#target;
    if (target) this.#gesture = { path: [target], point: this.#point, end: this.#point, isErasing };
    this.redraw();
  }

  #finish() {
    const gesture = this.#gesture;
    this.cancel();
    if (gesture) this.tool.finish(gesture);
    this.redraw();
  }

  // The pointer. Whatever is not kept from the camera moves the map.

  #press(event) {
    if (!this.sheet.board || !event.isPrimary) return this.cancel();
    this.sheet.stage.focus({ focusVisible: false, preventScroll: true });
    const isPanning = event.button === MIDDLE || event.altKey || (this.tool.pans && event.button === MAIN);
    this.#pressed = { x: event.clientX, y: event.clientY, isPanning, button: event.button };
    if (isPanning && event.button === MAIN) return;
    event.stopPropagation();
    event.preventDefault();
    this.sheet.stage.setPointerCapture(event.pointerId);
    this.#point = this.sheet.pointOf(event);
    if (!isPanning) this.#begin(this.isErasing || event.button === SECOND);
  }

  #move(event) {
    if (!this.sheet.board) return;
    if (this.#pressed?.button === MIDDLE) this.sheet.camera.pan(event.movementX, event.movementY);
    const samples = this.#gesture && event.getCoalescedEvents?.();
    for (const sample of samples?.length ? samples : [event]) this.#aim(this.sheet.pointOf(sample));
  }

  #release(event) {
    const pressed = this.#pressed;
    if (!pressed) return;
    const isClick = distance(pressed, { x: event.clientX, y: event.clientY }) < STILL;
    if (this.tool.pans && pressed.button === MAIN && isClick) {
      this.#point = this.sheet.pointOf(event);
      this.#begin(false);
    }
    if (this.#gesture && isClick) this.#gesture.path.length = 1;
    else if (this.#gesture) this.#aim(this.sheet.pointOf(event), true);
    this.#finish();
  }

  // The keys

  #start() {
    const point = this.#point ?? this.sheet.middle;
    const { grid } = this.tool;
    const nearest = () => least(this.sheet.spaces.all, (space) => distance(space, point));
    return grid?.at(point) ?? grid?.at(nearest()) ?? null;
  }

  #key(event) {
    if (!this.sheet.board || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    if (ARROWS[key] && event.altKey) this.sheet.camera.pan(...ARROWS[key].map((step) => -step * PAN_STEP));
    else if (ARROWS[key]) this.#step(ARROWS[key], event.shiftKey);
    else if (key === "Escape" && this.#gesture) this.cancel();
    else if (["Enter", " ", "Delete", "Backspace"].includes(key)) event.repeat || this.#act(key);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #step([across, down], isOther) {
    const here = this.#start();
    const next = (this.#target && this.tool.grid.step(here, across, down, isOther)) ?? here;
    if (!next) return;
    this.#aim(next);
    this.sheet.keepInSight(next);
  }

  /** Space puts the pen down or lifts it. The others are a click, but for a line, which cannot be drawn by one. */
  #act(key) {
    if (this.#gesture) return this.#finish();
    this.#point = this.#start();
    this.#begin(this.isErasing || key === "Delete" || key === "Backspace");
    if (key !== " " && !this.tool.isLine) this.#finish();
    this.onAim(this.#point);
  }
}
