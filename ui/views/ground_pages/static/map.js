"use strict";
// Shaded relief that zooms, with a scale bar and the cell under the pointer. The SVG's unit is a cell's width.
// Pictures lie on a sheet under the SVG, since a canvas inside one is not drawn reliably.

class GroundMap {
  constructor(container, ground) {
    const [rows, columns] = ground.shape;
    this.ground = ground;
    this.aspect = ground.cell_metres[0] / ground.cell_metres[1];
    this.size = [columns, rows * this.aspect];
    this.sheet = element("div", { className: "sheet" }, element("img", { src: ground.picture, alt: "" }));
    this.cells = svgElement("g", { transform: `scale(1 ${this.aspect})` }); // for what is drawn in rows and columns
    this.svg = svgElement("svg", { role: "img", "aria-label": "Map" }, this.cells);
    this.scaleBar = element("span", { className: "scale-bar" });
    this.pointed = element("span", { className: "pointed-cell" });
    this.bar = element("div", { className: "map-bar" }, this.pointed, this.scaleBar);
    container.classList.add("ground-stage");
    container.append(this.bar, element("div", { className: "ground-map" }, this.sheet, this.svg));
    for (const name of ["pointermove", "pointerdown"]) this.svg.addEventListener(name, (event) => this.point(event));
    this.view = new Zoom(this.svg, { onChange: (view) => this.refine(view), mostFactor: clamped(Math.max(rows, columns) / 6, 3, 200) });
    const margin = Math.max(...this.size) / 50;
    this.view.fit([-margin, -margin, ...this.size.map((side) => side + 2 * margin)]);
  }

  refine({ scale, visible }) {
    const [left, top, width, height] = [-visible[0], -visible[1], ...this.size].map((units) => `${units * scale}px`);
    Object.assign(this.sheet.style, { left, top, width, height });
    this.svg.style.setProperty("--pixel", 1 / scale);
    showScale(this.scaleBar, this.ground.cell_metres[1] / scale);
  }

  // Fills the view with the cells between two corners, and a few around them.
  zoomTo(first, last) {
    const [from, to] = [first, last].map((cell) => this.centre(cell));
    this.view.closeIn(from.map((value, axis) => (value + to[axis]) / 2), from.map((value, axis) => 1.1 * (to[axis] - value) + 8));
  }

  point(event) {
    const cell = pointIn(this.cells, event).reverse().map(Math.floor);
    this.pointed.textContent = this.contains(cell) ? `cell ${this.named(cell)}` : "";
  }

  contains(cell) {
    return cell.every((value, axis) => value >= 0 && value < this.ground.shape[axis]);
  }

  // As users count it: in the whole raster.
  named(cell) {
    return `(${cell.map((value, axis) => this.ground.corner[axis] + value * this.ground.stride).join(", ")})`;
  }

  centre([row, column]) {
    return [column + 0.5, (row + 0.5) * this.aspect];
  }

  // A symbol that keeps its size on the screen. Its shapes are 100 units wide, like the player's.
  pin(className, cell, ...shapes) {
    const pin = svgElement("g", { class: `pin ${className}` }, svgElement("g", {}, ...shapes));
    this.svg.append(pin);
    this.move(pin, cell);
    return pin;
  }

  move(pin, cell) {
    pin.setAttribute("transform", `translate(${this.centre(cell)})`);
  }

  stroke(className, colour, d = "") {
    return this.cells.appendChild(svgElement("path", { class: `stroke ${className}`, stroke: colour, d }));
  }
}

const through = (cells) => cells.map(([row, column], at) => `${at ? "L" : "M"}${column + 0.5} ${row + 0.5}`).join("");
