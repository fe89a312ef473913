"use strict";
// Draws one frame of a film (views/films/film.py) as SVG. A cell is 100 units wide.

// Every shape differs in outline as well as colour.
const SHAPES = {
  truck: (label) => [
    svgElement("path", { d: "M-44 24V0l12-20h18v-10h58v54z", fill: "#005f9e", stroke: "white", "stroke-width": 3 }),
    svgElement("path", { d: "M-37 0l8-14h11V0z", fill: "#dcefff" }),
    ...[-24, 26].map((cx) => svgElement("circle", { cx, cy: 28, r: 11, fill: "#1c2430", stroke: "white", "stroke-width": 3 })),
    svgElement("text", { x: 15, y: -6, fill: "white", "font-size": 38 }, label),
  ],
  person: (label) => [
    svgElement("circle", { cy: -27, r: 14, fill: "#00694b" }),
    svgElement("path", { d: "M-29 40V14a24 24 0 0 1 24-24h10a24 24 0 0 1 24 24v26z", fill: "#00694b" }),
    svgElement("text", { y: 18, fill: "white", "font-size": label.length > 2 ? 26 : 34 }, label),
  ],
  fire: () => [
    svgElement("rect", { x: -50, y: -50, width: 100, height: 100, fill: "#ffdfc2" }),
    svgElement("path", { d: "M2-42C8-20 30-12 30 12a30 28 0 0 1-60 0c0-12 6-20 12-26 1 8 4 11 7 13-2-16 3-30 13-41z", fill: "#c2410c" }),
    svgElement("path", { d: "M0 2c6 9 14 12 14 22a14 13 0 0 1-28 0c0-9 9-12 14-22z", fill: "#ffd166" }),
  ],
  ccv: () => [
    svgElement("path", { d: "M0-46L46 0 0 46-46 0z", fill: "#6b21a8" }),
    svgElement("text", { fill: "white", "font-size": 40 }, "C"),
  ],
  crew: () => [svgElement("circle", { r: 36, fill: "white", stroke: "#1c2430", "stroke-width": 12 })],
  goal: () => [
    svgElement("path", { d: "M0-56l14 38 40 1-32 24 12 39L0 23l-34 23 12-39-32-24 40-1z", fill: "#005f9e", stroke: "white", "stroke-width": 6 }),
  ],
};

const squares = (cells) => cells.map(([row, column]) => `M${100 * column} ${100 * row}h100v100h-100z`).join("");

function actorElement({ shape, label, note, is_left_behind }) {
  const made = svgElement("g", { class: `actor ${shape}` }, ...SHAPES[shape](label));
  if (is_left_behind) made.append(svgElement("path", { class: "left-behind", d: "M20-24l24 24m0-24l-24 24", stroke: "#9f1239", "stroke-width": 8 }));
  if (note) made.append(svgElement("text", { class: "note", y: -42, "font-size": 21 }, note));
  return made;
}

class Stage {
  // `canDrag(event)` says whether a drag pans the map.
  constructor(container, { canDrag } = {}) {
    this.svg = svgElement("svg", { "aria-hidden": "true" });
    container.classList.add("stage");
    container.append(this.svg);
    this.view = new Zoom(this.svg, { canDrag });
  }

  draw(film) {
    this.film = film;
    this.cellHeight = 100 * (film.cell_aspect ?? 1);
    const width = 100 * film.columns, height = this.cellHeight * film.rows;
    const margin = Math.max(55, Math.max(width, height) / 30);
    const room = (side, usual) => margin * (usual + (film.exits?.some(([its]) => its === side) ? 1 : 0));
    const left = room("left", 1), top = room("top", 1);
    // A small map is not blown up past the size of a map of five cells a side.
    const spareX = Math.max(0, 500 - width) / 2, spareY = Math.max(0, 300 - height) / 2;
    const box = [-left - spareX, -top - spareY, width + left + room("right", 0.25) + 2 * spareX, height + top + room("bottom", 0.25) + 2 * spareY];
    this.view.fit(box);
    // On a large map, things are drawn larger than their cells, so that their shapes still show.
    this.zoom = film.backdrop ? Math.max(width, height) / 2500 : Math.max(1, Math.max(width, height) / (film.exits?.length ? 4500 : 15000));
    this.trail = svgElement("polyline", { class: "trail" });
    this.conflicts = svgElement("path", { class: "conflicts" });
    this.marks = svgElement("g");
    this.actors = film.actors.map(actorElement);
    const ground = film.backdrop
      ? [svgElement("image", { href: film.backdrop, width, height, preserveAspectRatio: "none" })]
      : this.grid(width, height, margin);
    this.svg.replaceChildren(...ground, this.trail, this.conflicts, ...this.actors, this.marks);
    this.show(0);
  }

  grid(width, height, margin) {
    const { rows, columns, later_fires = [], walls = [], exits = [] } = this.film;
    const tile = (id, ...children) => svgElement("pattern", { id, width: 100, height: 100, patternUnits: "userSpaceOnUse" }, ...children);
    const every = Math.ceil(margin / 75);
    const index = (count, place) =>
      Array.from({ length: Math.ceil(count / every) }, (_, at) =>
        svgElement("text", { class: "index", "font-size": margin * 0.42, ...place(100 * at * every + 50) }, String(at * every)));
    const exit = ([side, at]) => {
      const isUpright = side === "left" || side === "right", edge = { right: width, bottom: height }[side] ?? 0;
      const [from, length] = at === null ? [0, isUpright ? height : width] : [100 * at, 100];
      const out = edge ? edge + 0.6 * margin : -1.45 * margin, middle = from + length / 2, arrow = side === "bottom" ? "↓" : "↑";
      const transform = isUpright ? `translate(${out} ${middle}) rotate(${edge ? 90 : -90})` : `translate(${middle} ${out})`;
      return svgElement("g", { class: `exit ${side}` },
        svgElement("path", { d: isUpright ? `M${edge} ${from}v${length}` : `M${from} ${edge}h${length}`, stroke: "#00a878", "stroke-width": margin / 4 }),
        svgElement("text", { transform, "font-size": margin * 0.45, fill: "#00694b" }, at === null ? `${arrow} EXIT ${arrow}` : `${arrow}EXIT`));
    };
    const burnTurn = ([row, column, turn]) => svgElement("text", { x: 100 * column + 22, y: 100 * row + 86, "font-size": 19, fill: "#9a3412" }, String(turn));
    this.fires = svgElement("path", { class: "fires", fill: Math.max(rows, columns) <= 150 ? "url(#flame)" : "#f0a878" });
    this.firesShown = null;
    return [
      tile("cell", svgElement("rect", { width: 100, height: 100, fill: "none", stroke: "#aab3c0", "stroke-width": 3 })),
      tile("flame", svgElement("g", { transform: "translate(50 50)" }, ...SHAPES.fire())),
      svgElement("rect", { width, height, fill: "#fbfcf8" }),
      svgElement("path", { d: squares(later_fires), fill: "#fff8dc" }),
      ...(Math.max(rows, columns) <= 30 ? later_fires.map(burnTurn) : []),
      this.fires,
      svgElement("path", { class: "walls", d: squares(walls), fill: "#4b5563" }),
      svgElement("rect", { class: "grid", width, height, fill: Math.max(rows, columns) <= 150 ? "url(#cell)" : "none" }),
      svgElement("path", { d: `M0 0H${width}V${height}H0z`, fill: "none", stroke: "#1c2430", "stroke-width": margin / 10 }),
      ...index(columns, (x) => ({ x, y: -margin / 2 })),
      ...index(rows, (y) => ({ x: -margin / 2, y })),
      ...exits.map(exit),
    ];
  }

  show(frame, glideSeconds = 0) {
    this.svg.style.setProperty("--glide", `${glideSeconds}s`);
    const { fires = [], later_fires = [] } = this.film, caught = later_fires.filter(([, , turn]) => turn <= frame);
    if (caught.length !== this.firesShown) this.fires?.setAttribute("d", squares(fires) + squares(caught));
    this.firesShown = caught.length;
    const place = (actor) => this.centre(this.film.actors[actor].cells[frame]);
    this.conflicts.setAttribute("d", (this.film.conflicts?.[frame] ?? []).map((pair) => `M${pair.map(place).join("L")}`).join(""));
    this.film.actors.forEach(({ shape, cells, first = 0, last = null, leaves_by = [0, 0] }, number) => {
      const isGone = last !== null && frame > last;
      const steps = Math.max(0, Math.min(frame - first, cells.length - 1));
      const [x, y] = this.centre(cells[steps].map((value, axis) => value + (isGone ? leaves_by[axis] : 0)));
      const style = this.actors[number].style;
      style.transform = `translate(${x}px, ${y}px) scale(${this.zoom})`;
      style.opacity = isGone || frame < first ? 0 : 1;
      if (shape === "crew") this.trail.setAttribute("points", cells.slice(0, steps + 1).map((cell) => this.centre(cell)).join(" "));
    });
  }

  centre([row, column]) {
    return [100 * column + 50, this.cellHeight * (row + 0.5)];
  }

  // Outlines cells, in place of the earlier marks of this class.
  mark(name, cells) {
    for (const old of this.marks.querySelectorAll(`.${name}`)) old.remove();
    for (const [row, column] of cells) {
      this.marks.append(svgElement("rect", { class: `mark ${name}`, x: 100 * column + 3, y: 100 * row + 3, width: 94, height: 94 }));
    }
  }

  cellAt(pointer) {
    const point = new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const row = Math.floor(point.y / this.cellHeight), column = Math.floor(point.x / 100);
    return row >= 0 && row < this.film.rows && column >= 0 && column < this.film.columns ? [row, column] : null;
  }
}
