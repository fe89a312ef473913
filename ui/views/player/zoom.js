"use strict";
// Zoom and pan for any SVG, through its viewBox: wheel, drag, pinch, keys (+ - 0, Shift+arrows) and three buttons.
// The buttons go into the SVG's parent, so the SVG needs one. `onChange` follows every change of the view or its size.

const ZOOM_STEP = 1.5, DRAG_SLACK = 4;
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class Zoom {
  static latest = null; // of several on a page, the keys go to the one that was last pointed at
  whole = null;
  factor = 1;
  followed = null;
  pointers = new Map();
  isGesturing = false;

  constructor(svg, { onChange = (_zoom) => {}, canDrag = (_event) => true, mostFactor = 200 } = {}) {
    this.svg = svg;
    this.onChange = onChange;
    this.canDrag = canDrag;
    this.mostFactor = mostFactor;
    svg.classList.add("zoomable");
    svg.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    svg.addEventListener("pointerenter", () => (Zoom.latest = this));
    svg.addEventListener("pointerdown", (event) => this.onDown(event));
    svg.addEventListener("click", (event) => this.hasDragged && event.stopImmediatePropagation(), true);
    addEventListener("pointermove", (event) => this.onMove(event));
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => this.onUp(event));
    addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.whole && this.apply()).observe(svg);
    this.addButtons();
  }

  // Sets the whole view. The user's zoom is kept if the box is the same as before.
  fit(box) {
    const isNew = String(box) !== String(this.whole);
    this.whole = box;
    if (isNew) this.reset();
    else this.apply();
  }

  reset() {
    const [x, y, width, height] = this.whole;
    this.factor = 1;
    this.centre = [x + width / 2, y + height / 2];
    this.apply();
  }

  // Screen pixels for each unit.
  get scale() {
    const { width, height } = this.svg.getBoundingClientRect();
    return (this.whole && this.factor * Math.min(width / this.whole[2], height / this.whole[3])) || 1;
  }

  // The part in sight, as [x, y, width, height].
  get visible() {
    const { width, height } = this.svg.getBoundingClientRect(), { scale } = this;
    return [this.centre[0] - width / scale / 2, this.centre[1] - height / scale / 2, width / scale, height / scale];
  }

  // Pans just enough to bring a point well into sight.
  reveal(...point) {
    if (this.factor === 1) return;
    const reach = this.visible.slice(2).map((side) => 0.38 * side);
    const centre = this.centre.map((value, axis) => clamped(value, point[axis] - reach[axis], point[axis] + reach[axis]));
    if (String(centre) === String(this.centre)) return;
    this.centre = centre;
    this.apply();
  }

  // Reveals a point, which zooming then keeps in sight. Null lets go.
  follow(point) {
    this.followed = point;
    if (point) this.reveal(...point);
  }

  // What lies under `screenPoint` stays there, unless that would lose the followed point. One that was panned away from may stay away.
  zoomBy(ratio, screenPoint) {
    const { followed, visible } = this, isInSight = followed?.every((value, axis) => Math.abs(value - this.centre[axis]) <= visible[axis + 2] / 2);
    this.scaleBy(ratio, screenPoint);
    if (isInSight) this.reveal(...followed);
  }

  scaleBy(ratio, screenPoint) {
    const { left, top, width, height } = this.svg.getBoundingClientRect(), before = this.scale;
    const offset = screenPoint ? [screenPoint[0] - left - width / 2, screenPoint[1] - top - height / 2] : [0, 0];
    this.factor = clamped(this.factor * ratio, 1, this.mostFactor);
    if (this.factor < 1.001) this.factor = 1;
    this.centre = this.centre.map((value, axis) => value + offset[axis] * (1 / before - 1 / this.scale));
    this.apply();
  }

  // Fills the view with a box of this size about this centre.
  closeIn(centre, size) {
    this.centre = centre;
    this.scaleBy(Math.min(...this.visible.slice(2).map((side, axis) => side / size[axis])));
  }

  panBy(...pixels) {
    this.centre = this.centre.map((value, axis) => value - pixels[axis] / this.scale);
    this.apply();
  }

  apply() {
    const { whole, factor } = this, sight = this.visible.slice(2), size = whole.slice(2).map((side) => side / factor);
    this.centre = this.centre.map((value, axis) => {
      // The view stays within what "Fit" shows, and its centre on the drawing.
      const middle = whole[axis] + whole[axis + 2] / 2, play = Math.min((factor - 1) * sight[axis], whole[axis + 2]) / 2;
      return clamped(value, middle - play, middle + play);
    });
    this.svg.setAttribute("viewBox", [this.centre[0] - size[0] / 2, this.centre[1] - size[1] / 2, ...size].join(" "));
    this.svg.classList.toggle("zoomed", factor > 1);
    this.buttons.forEach((button, at) => (button.ariaDisabled = factor === (at ? 1 : this.mostFactor)));
    this.onChange(this);
  }

  addButtons() {
    const button = (text, ariaLabel, key) =>
      element("button", { type: "button", ariaLabel, title: `${ariaLabel} (${key})`, onclick: () => this.whole && this.command(key)() }, text);
    this.buttons = [button("+", "Zoom in", "+"), button("−", "Zoom out", "-"), button("Fit", "Fit", "0")];
    const bar = element("div", { className: "zoom-buttons", onpointerdown: (event) => event.stopPropagation() }, ...this.buttons);
    bar.onclick = (event) => event.detail && event.target.blur(); // or Space would press what the pointer left focused
    bar.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && event.stopPropagation());
    this.svg.parentElement.classList.add("zoom-frame");
    this.svg.after(bar);
  }

  command(key) {
    const closer = () => this.zoomBy(ZOOM_STEP);
    return { "+": closer, "=": closer, "-": () => this.zoomBy(1 / ZOOM_STEP), 0: () => this.reset() }[key];
  }

  onKey(event) {
    if (!this.whole || !isShortcut(event) || !isOnShow(this.svg)) return;
    if (Zoom.latest && Zoom.latest !== this && isOnShow(Zoom.latest.svg)) return;
    if (event.shiftKey && event.key in PANS) this.panBy(...PANS[event.key].map((way) => 80 * way));
    else if (this.command(event.key)) this.command(event.key)();
    else return;
    event.preventDefault();
  }

  onWheel(event) {
    if (!this.whole || (this.factor === 1 && event.deltaY >= 0 && !event.ctrlKey)) return; // the page may scroll
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1); // a touchpad's pinch comes with Ctrl
    this.zoomBy(Math.exp(-clamped(pixels, -200, 200) / 400), [event.clientX, event.clientY]);
  }

  onDown(event) {
    if (!this.whole) return;
    if (event.isPrimary) this.pointers.clear(); // in case a lift went unseen
    if (event.button === 1) event.preventDefault();
    const drags = event.button === 1 || (event.button === 0 && this.canDrag(event));
    this.pointers.set(event.pointerId, { at: [event.clientX, event.clientY], drags });
    this.hasDragged = this.isGesturing = this.pointers.size > 1;
  }

  onMove(event) {
    const pointer = this.pointers.get(event.pointerId);
    if (!pointer || !(pointer.drags || this.isGesturing)) return;
    const from = pointer.at, to = [event.clientX, event.clientY], apart = (one, two) => Math.hypot(one[0] - two[0], one[1] - two[1]);
    if (!this.hasDragged && apart(from, to) < DRAG_SLACK) return;
    this.hasDragged = true;
    pointer.at = to;
    const other = [...this.pointers.values()].find((its) => its !== pointer)?.at;
    // Zoom first: a map that fits has no room to pan.
    if (other && apart(from, other)) this.zoomBy(apart(to, other) / apart(from, other), from.map((value, axis) => (value + other[axis]) / 2));
    this.panBy(...to.map((value, axis) => (value - from[axis]) / this.pointers.size));
  }

  onUp(event) {
    this.pointers.delete(event.pointerId);
    this.isGesturing &&= this.pointers.size > 0;
  }
}
