"use strict";
// The ground of a film: cells, walls, fires, exits, and the numbers of rows and columns. Detail appears as cells grow.

class FilmGrid {
  static made = 0; // patterns are found by an id, and a page may hold several grids
  static LEAST_PIXELS = { lines: 6, flames: 11, burnTurns: 24 };

  constructor(film, margin) {
    const { rows, columns, later_fires = [], walls = [], exits = [] } = film, width = 100 * columns, height = 100 * rows;
    this.film = film;
    this.margin = margin;
    this.width = width;
    this.height = height;
    this.id = ++FilmGrid.made;
    const tile = (name, ...children) => svgElement("pattern", { id: name + this.id, width: 100, height: 100, patternUnits: "userSpaceOnUse" }, ...children);
    this.fires = svgElement("path", { class: "fires" });
    this.lines = svgElement("rect", { class: "grid", width, height });
    this.burnTurns = svgElement("g", { class: "burn-turns" });
    this.indices = svgElement("g", { class: "index" });
    this.layers = [
      tile("cell", svgElement("rect", { class: "cell", width: 100, height: 100 })),
      tile("flame", svgElement("g", { transform: "translate(50 50)" }, ...SHAPES.fire())),
      svgElement("rect", { class: "earth", width, height }),
      svgElement("path", { class: "threatened", d: FilmGrid.strips(later_fires) }),
      this.burnTurns, this.fires,
      svgElement("path", { class: "walls", d: FilmGrid.strips(walls) }),
      this.lines,
      svgElement("path", { class: "border", d: `M0 0H${width}V${height}H0z` }),
      ...exits.map((exit) => this.exit(exit)),
    ];
  }

  // Neighbours in a row make one strip, which keeps a large fire quick to draw.
  static strips(cells) {
    const places = Uint32Array.from(cells, ([row, column]) => (row << 16) | column).sort(), pieces = [];
    for (let first = 0, end = 1; first < places.length; first = end++) {
      while (places[end] - places[end - 1] <= 1) end++;
      const length = 100 * (places[end - 1] - places[first] + 1);
      pieces.push(`M${100 * (places[first] & 0xffff)} ${100 * (places[first] >> 16)}h${length}v100h${-length}z`);
    }
    return pieces.join("");
  }

  exit([side, at]) {
    const { width, height, margin } = this;
    const isUpright = side === "left" || side === "right", edge = { right: width, bottom: height }[side] ?? 0;
    const [from, length] = at === null ? [0, isUpright ? height : width] : [100 * at, 100];
    const out = edge ? edge + 0.6 * margin : -1.65 * margin, middle = from + length / 2, arrow = side === "bottom" ? "↓" : "↑";
    const transform = isUpright ? `translate(${out} ${middle}) rotate(${edge ? 90 : -90})` : `translate(${middle} ${out})`;
    return svgElement("g", { class: `exit ${side}` },
      svgElement("path", { d: isUpright ? `M${edge} ${from}v${length}` : `M${from} ${edge}h${length}` }),
      svgElement("text", { transform, "font-size": margin * 0.5 }, at === null ? `${arrow} EXIT ${arrow}` : `${arrow}EXIT`));
  }

  show(frame) {
    const { fires = [], later_fires = [] } = this.film, caught = later_fires.filter(([, , turn]) => turn <= frame);
    if (caught.length !== this.caught) this.fires.setAttribute("d", FilmGrid.strips(fires.concat(caught)));
    this.caught = caught.length;
  }

  refine({ scale, visible }) {
    const [left, top, width, height] = visible;
    const has = (detail) => 100 * scale >= FilmGrid.LEAST_PIXELS[detail];
    this.lines.style.fill = has("lines") ? `url(#cell${this.id})` : "none";
    this.fires.style.fill = has("flames") ? `url(#flame${this.id})` : "var(--burnt)";
    const within = (from, length, count) => [Math.max(0, Math.floor(from / 100)), Math.min(count, Math.ceil((from + length) / 100))];
    const rows = within(top, height, this.film.rows), columns = within(left, width, this.film.columns);
    const isInSight = ([row, column]) => row >= rows[0] && row < rows[1] && column >= columns[0] && column < columns[1];
    const burnTurn = ([row, column, turn]) => svgElement("text", { x: 100 * column + 5, y: 100 * row + 30 }, String(turn));
    this.burnTurns.replaceChildren(...(has("burnTurns") ? (this.film.later_fires ?? []).filter(isInSight).map(burnTurn) : []));
    // The numbers stay at the edge of the view once the map's own edge has left it.
    const every = [1, 2, 5, 10, 20, 50, 100, 200].find((step) => 100 * step * scale >= 26) ?? 500;
    const gap = clamped(this.margin / 2, 11 / scale, 16 / scale), widest = (4 + 11 * String(rows[1] - 1).length) / scale;
    const numbers = (range, place) => Array.from({ length: range[1] - range[0] }, (_, at) => range[0] + at)
      .filter((index) => index % every === 0).map((index) => svgElement("text", place(100 * index + 50), String(index)));
    this.indices.replaceChildren(
      ...numbers(columns, (x) => ({ x, y: Math.max(-gap, top + 8 / scale) })),
      ...numbers(rows, (y) => ({ x: Math.max(4 / scale - gap, left + widest), y, class: "of-row" })));
  }
}
