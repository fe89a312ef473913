// Turns a pointer's movements on the stage into strokes. Points are [row, column], with fractions.
// A stroke is only inked until the pointer lifts. So a large map is redrawn once, and a second finger can call it off.

const CLICK_SLACK = 4; // pixels that a hand may slip without dragging

export const cellUnder = (point) => point.map(Math.floor);

export class Strokes {
  current = null;

  // `begin(point)` gives `{ colour, cellAt(point), finish(cells, hasDragged) }`. With no colour, a drag is left to pan or scroll.
  constructor(stage, { begin, hover }) {
    this.stage = stage;
    this.begin = begin;
    this.hover = hover;
    this.ink = element("canvas", { className: "ink", hidden: true });
    stage.svg.after(this.ink);
    stage.svg.addEventListener("pointerdown", (event) => this.onDown(event));
    stage.svg.addEventListener("pointermove", (event) => this.onMove(event));
    stage.svg.addEventListener("pointerup", (event) => this.onUp(event));
    stage.svg.addEventListener("pointercancel", () => this.cancel());
    stage.svg.addEventListener("touchstart", (event) => this.keepsTouch(event) && event.preventDefault(), { passive: false });
  }

  // A touch that neither paints, pans nor pinches scrolls the page.
  keepsTouch({ touches }) {
    return touches.length > 1 || (this.current?.cells.size > 0 && (this.current.colour || this.stage.view.factor > 1));
  }

  pointOf(event) {
    const [x, y] = pointIn(this.stage.svg, event);
    return [y / 100, x / 100];
  }

  onDown(event) {
    this.cancel();
    if (event.button !== 0 || !event.isPrimary) return;
    const point = this.pointOf(event), view = String(this.stage.view.whole);
    this.stage.svg.parentElement.focus({ preventScroll: true }); // a value that is being typed takes effect first
    const hasMapMoved = view !== String(this.stage.view.whole);
    this.stage.svg.setPointerCapture(event.pointerId);
    this.current = { ...this.begin(point), press: event, point, cells: new Map(), hasDragged: false, hasMapMoved };
    if (event.pointerType !== "mouse" && !this.current.cellAt(point)) this.current.colour = null; // only a mouse paints from beside the map
    const { width, height } = this.stage.svg.getBoundingClientRect();
    Object.assign(this.ink, { width, height, hidden: false });
    this.ink.getContext("2d").fillStyle = getComputedStyle(this.ink).getPropertyValue(this.current.colour ?? "--ink");
    this.add([point]);
  }

  onMove(event) {
    const stroke = this.current;
    if (!stroke) return this.hover(this.pointOf(event));
    if (event.pointerId !== stroke.press.pointerId || stroke.hasMapMoved) return;
    stroke.hasDragged ||= Math.hypot(event.clientX - stroke.press.clientX, event.clientY - stroke.press.clientY) >= CLICK_SLACK;
    if (!stroke.hasDragged || !stroke.colour) return;
    const [left, top, width, height] = this.stage.view.visible.map((units) => units / 100);
    const isInSight = ([y, x]) => y >= top && y <= top + height && x >= left && x <= left + width;
    for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const from = stroke.point;
      stroke.point = this.pointOf(step);
      this.add(pointsBetween(from, stroke.point).filter(isInSight));
    }
    this.hover(stroke.point);
  }

  onUp(event) {
    const stroke = this.current;
    if (event.pointerId !== stroke?.press.pointerId) return;
    this.cancel();
    stroke.finish([...stroke.cells.values()], stroke.hasDragged);
  }

  cancel() {
    this.current = null;
    this.ink.hidden = true;
  }

  add(points) {
    const { cells, cellAt, colour, hasMapMoved } = this.current, pen = this.ink.getContext("2d");
    const { a: scale, e, f } = this.stage.svg.getScreenCTM(), { left, top } = this.ink.getBoundingClientRect(), side = 100 * scale;
    for (const cell of points.map(cellAt)) {
      if (!cell) continue;
      cells.delete(String(cell)); // so that the last is where the pointer is
      cells.set(String(cell), cell);
      if (colour && !hasMapMoved) pen.fillRect(e - left + side * cell[1], f - top + side * cell[0], side, side);
    }
  }
}

// A quick drag skips cells, so this gives a point in each one on the way.
function pointsBetween(from, to) {
  const steps = Math.max(1, ...to.map((value, axis) => Math.abs(Math.floor(value) - Math.floor(from[axis]))));
  return Array.from({ length: steps }, (_, step) => from.map((value, axis) => value + ((to[axis] - value) * (step + 1)) / steps));
}
