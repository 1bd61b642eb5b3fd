// Pans and zooms by moving one element, so that nothing is drawn again.

const DRAG = 5;
const CLOSEST = 4;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  #pointers = new Map();
  #dragged = false;
  #resting;
  #framed = null;

  constructor(stage, world, { onClick, onHover, onRest }) {
    Object.assign(this, { stage, world, onRest });
    this.extent = { x: 0, y: 0, width: 1, height: 1 };
    stage.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      if (!this.#pointers.size) this.#dragged = false;
      this.#pointers.set(event.pointerId, this.#local(event));
    });
    stage.addEventListener("pointermove", (event) =>
      this.#pointers.has(event.pointerId) ? this.#drag(event) : onHover(event),
    );
    stage.addEventListener("pointerleave", () => onHover(null));
    for (const name of ["pointerup", "pointercancel"])
      addEventListener(name, (event) => this.#pointers.delete(event.pointerId));
    stage.addEventListener("click", (event) => this.#dragged || onClick(event));
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    stage.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.#resized()).observe(stage);
  }

  get isHidden() {
    return !this.stage.clientWidth;
  }

  #resized() {
    if (this.isHidden) return;
    if (this.#framed) this.frame(this.#framed);
    else this.#show();
  }

  #local(event) {
    const box = this.stage.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  get middle() {
    const { clientWidth, clientHeight } = this.stage;
    return { x: (clientWidth / 2 - this.x) / this.scale, y: (clientHeight / 2 - this.y) / this.scale };
  }

  toWorld(event) {
    const { x, y } = this.#local(event);
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }

  #drag(event) {
    const [last, now] = [this.#pointers.get(event.pointerId), this.#local(event)];
    if (!this.#dragged && Math.hypot(now.x - last.x, now.y - last.y) < DRAG) return;
    this.#dragged = true;
    this.stage.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const reach = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    if (other) this.zoom(reach(now) / reach(last), other);
    else this.pan(now.x - last.x, now.y - last.y);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0018)), this.#local(event));
  }

  #key(event) {
    const step = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] }[event.key];
    const factor = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 }[event.key];
    if (event.ctrlKey || event.metaKey || !(step || factor)) return;
    event.preventDefault();
    if (step) this.pan(...step);
    else this.zoom(factor);
  }

  pan(across, down) {
    this.#framed = null;
    this.x += across;
    this.y += down;
    this.#show();
  }

  zoom(factor, about = { x: this.stage.clientWidth / 2, y: this.stage.clientHeight / 2 }) {
    const scale = Math.min(CLOSEST, Math.max(this.scaleFor(this.extent) / 2, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - about.x) * growth, (this.y - about.y) * growth);
  }

  scaleFor({ width, height }) {
    const fit = Math.min((this.stage.clientWidth - 28) / width, (this.stage.clientHeight - 28) / height);
    return Math.max(0.01, Math.min(1.7, fit));
  }

  // Fills the window with a rectangle, and keeps it so until the player moves the map.
  frame(bounds) {
    this.#framed = bounds;
    this.scale = this.scaleFor(bounds);
    this.x = this.stage.clientWidth / 2 - (bounds.x + bounds.width / 2) * this.scale;
    this.y = this.stage.clientHeight / 2 - (bounds.y + bounds.height / 2) * this.scale;
    this.#show();
  }

  sees({ x, y }, margin = 0) {
    const [left, top, slack] = [x * this.scale + this.x, y * this.scale + this.y, margin * this.scale];
    return (
      left > -slack && top > -slack && left < this.stage.clientWidth + slack && top < this.stage.clientHeight + slack
    );
  }

  #show() {
    // Some of the table always stays in the window.
    const kept = (at, size, room) => Math.min(room - 80, Math.max(80 - size * this.scale, at));
    this.x = kept(this.x, this.extent.width, this.stage.clientWidth);
    this.y = kept(this.y, this.extent.height, this.stage.clientHeight);
    this.world.style.transform = `translate(${Math.round(this.x)}px, ${Math.round(this.y)}px) scale(${this.scale})`;
    // While it moves the browser slides a picture of the map; at rest it draws it sharp again.
    this.world.classList.add("moving");
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.world.classList.remove("moving");
      this.onRest();
    }, 140);
  }
}
