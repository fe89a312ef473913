"use strict";
// A film's constraints: closed cells, limited areas, and who comes first.

class FilmZones {
  static made = 0;

  constructor(film) {
    const { zones = [], orders = [], signs = [] } = film, id = `hatch${++FilmZones.made}`;
    this.film = film;
    this.zones = zones;
    this.orders = orders;
    const corner = ([row, column]) => `${100 * column} ${100 * row}`;
    this.areas = zones.map(({ shape, cells, outline }) => svgElement("g", { class: `zone ${shape}` },
      svgElement("path", { class: "inside", d: FilmGrid.strips(cells), fill: `url(#${id})` }),
      svgElement("path", { class: "outline", d: outline.map((ends) => `M${ends.map(corner).join("L")}`).join("") })));
    this.arrows = orders.map((cells) => FilmZones.arrow(...cells.map(([row, column]) => [100 * column + 50, 100 * row + 50])));
    const words = signs.map(([row, column, text]) => svgElement("text", { x: 100 * column + 5, y: 100 * row + 94 }, text));
    this.layer = svgElement("g", {},
      svgElement("pattern", { id, width: 100, height: 100, patternUnits: "userSpaceOnUse" }, FilmZones.hatch()), ...this.areas, ...this.arrows);
    this.signs = svgElement("g", { class: "signs" }, ...words);
  }

  static hatch() {
    return svgElement("path", { class: "hatch", d: "M0 33L33 0M0 67L67 0M0 100L100 0M33 100L100 33M67 100L100 67" });
  }

  // It bows, so that it does not lie along a truck's path.
  static arrow([x, y], [toX, toY], gap = 36) {
    const length = Math.hypot(toX - x, toY - y), end = length - gap, turn = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    return svgElement("g", { class: "order", transform: `translate(${x} ${y}) rotate(${turn})` },
      svgElement("path", { d: `M${gap} 0Q${length / 2} ${(end - gap) / 5} ${end - 10} 4` }),
      svgElement("path", { class: "head", d: "M0 0l-24-10v20z", transform: `translate(${end} 0) rotate(-20)` }));
  }

  show(frame) {
    this.zones.forEach(({ first, last }, at) => {
      this.areas[at].classList.toggle("to-come", frame < first);
      this.areas[at].classList.toggle("over", last !== null && frame > last);
    });
    const waits = (cell) => this.film.actors.some(({ shape, cells, last = null }) =>
      shape === "person" && String(cells[0]) === String(cell) && (last === null || frame <= last));
    this.orders.forEach(([first], at) => this.arrows[at].classList.toggle("over", !waits(first)));
  }
}
