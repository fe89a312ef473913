"use strict";
// Draws one frame of a film (views/films/film.py) as SVG. A cell is 100 units wide.

class Stage {
  // `canDrag(event)` says whether a drag pans the map.
  constructor(container, { canDrag = undefined } = {}) {
    this.svg = svgElement("svg", { "aria-hidden": "true" });
    container.classList.add("stage");
    container.append(this.svg);
    this.view = new Zoom(this.svg, { canDrag, onChange: () => this.refine() });
  }

  draw(film) {
    this.film = film;
    if (this.followed) this.view.follow(null);
    this.followed = null;
    this.cellHeight = 100 * (film.cell_aspect ?? 1);
    const width = 100 * film.columns, height = this.cellHeight * film.rows;
    const margin = Math.max(55, Math.max(width, height) / 24);
    this.grid = film.backdrop ? null : new FilmGrid(film, margin);
    this.zones = new FilmZones(film);
    this.paths = new TruckPaths(this);
    this.trail = svgElement("polyline", { class: "trail" });
    this.conflicts = svgElement("path", { class: "conflicts" });
    this.marks = svgElement("g");
    this.actors = film.actors.map(actorElement);
    const ground = this.grid?.layers ?? [svgElement("image", { href: film.backdrop, width, height, preserveAspectRatio: "none" })];
    this.svg.replaceChildren(...ground, this.zones.layer, this.paths.layer, this.trail, this.conflicts, ...this.actors, this.zones.signs, this.marks, this.grid?.indices ?? "");
    this.view.mostFactor = Math.max(4, film.rows / 3, film.columns / 3);
    this.view.fit(this.boxAround(width, height, margin));
    this.mark("fault", film.faults ?? []);
    this.show(0);
  }

  boxAround(width, height, margin) {
    const room = (side, usual) => margin * (usual + (this.needsRoomOn(side) ? 1 : 0));
    const left = room("left", this.film.rows > 100 ? 1.8 : 1), top = room("top", 1);
    // A small map is not blown up past the size of a map of five cells a side.
    const spareX = Math.max(0, 500 - width) / 2, spareY = Math.max(0, 300 - height) / 2;
    return [-left - spareX, -top - spareY, width + left + room("right", 0.25) + 2 * spareX, height + top + room("bottom", 0.25) + 2 * spareY];
  }

  // For the label of an exit.
  needsRoomOn(side) {
    return this.film.exits?.some(([its]) => its === side);
  }

  // Where cells are small, things are drawn larger than their cells, so that their shapes still show.
  refine() {
    const { scale } = this.view, cellPixels = 100 * scale, isCrowded = this.actors.length > 60;
    const leastPixels = this.film.actors[0]?.shape === "ccv" ? 6 : isCrowded ? 14 : 24;
    this.zoom = this.grid ? Math.max(1, leastPixels / cellPixels) : 28 / cellPixels;
    this.svg.style.setProperty("--grow", this.zoom);
    this.svg.style.setProperty("--pixel", 1 / scale);
    this.svg.classList.toggle("distant", cellPixels * this.zoom < 18);
    this.grid?.refine(this.view);
  }

  show(frame, glideSeconds = 0) {
    const { film } = this, moved = [], pairs = film.conflicts?.[frame] ?? [], conflicted = new Set(pairs.flat());
    this.frame = frame;
    this.svg.style.setProperty("--glide", `${glideSeconds}s`);
    this.grid?.show(frame);
    this.zones.show(frame);
    this.paths.show(frame);
    const place = (actor) => this.centre(film.actors[actor].cells[frame]);
    this.conflicts.setAttribute("d", pairs.map((pair) => `M${pair.map(place).join("L")}`).join(""));
    film.actors.forEach((actor, number) => {
      const { shape, cells, first = 0, last = null, leaves_by = [0, 0] } = actor, isGone = last !== null && frame > last;
      const steps = clamped(frame - first, 0, cells.length - 1);
      const [x, y] = this.centre(cells[steps].map((value, axis) => value + (isGone ? leaves_by[axis] : 0)));
      const { style, classList } = this.actors[number];
      style.transform = `translate(${x}px, ${y}px)`;
      style.opacity = isGone || frame < first ? 0 : 1;
      classList.toggle("conflicted", conflicted.has(number));
      if (actor.seats) this.actors[number].querySelector(".note").textContent = `${(actor.boardings ?? []).filter((on) => on <= frame).length}/${actor.seats}`;
      if (film.outlines_moves && steps && String(cells[steps]) !== String(cells[steps - 1])) moved.push(cells[steps]);
      if (shape === "crew") this.trail.setAttribute("points", cells.slice(0, steps + 1).map((cell) => this.centre(cell)).join(" "));
      if (actor === this.followed) this.view.follow([x, y]);
    });
    this.mark("moved", moved);
  }

  // Comes close to one of the film's actors, and keeps it in sight. Null lets go.
  follow(actor) {
    this.followed = actor;
    this.view.follow(null);
    this.paths.single(actor?.shape === "truck" ? actor : null);
    if (actor) this.view.zoomBy(Math.max(1, 0.26 / this.view.scale));
    this.show(this.frame);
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
}
