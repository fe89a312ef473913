"use strict";
// The stage of a route's page (ground_pages/route.py). The whole route is always drawn, and the crew walks along it.

const MOST_STEEP_PARTS_LISTED = 10;
const percent = (slope) => `${figure(100 * slope, 1)}%`;
const crewShape = () => [svgElement("path", { d: "M0-44L44 0 0 44-44 0z", fill: "#ffd166", stroke: "#1c2430", "stroke-width": 10 })];

class RouteStage {
  constructor(container) {
    this.container = container;
  }

  draw(film) {
    this.film = film;
    this.map = new GroundMap(this.container, film.ground);
    const hasRoute = film.cells.length > 0;
    if (hasRoute) this.drawRoute();
    this.map.pin("start", film.start, ...SHAPES.crew());
    this.map.pin("goal", film.finish, ...SHAPES.goal());
    this.crew = hasRoute ? this.map.pin("crew", film.start, ...crewShape()) : null;
    this.addKey(hasRoute);
    if (hasRoute) this.listSteepParts();
    quickenIfLong(film);
  }

  drawRoute() {
    const { map, film: { cells, colours, steep, profile } } = this;
    map.stroke("halo", "white", through(cells));
    map.stroke("route", colours.route, through(cells));
    for (const way of ["climb", "descent"]) {
      const parts = steep.filter((part) => part.way === way).map(({ steps: [first, last] }) => through(cells.slice(first, last + 1)));
      map.stroke(`steep ${way}`, colours[way], parts.join(""));
    }
    const spans = steep.map(({ metres, way }) => [...metres, colours[way]]);
    this.chart = new FrameChart(this.container, { title: "Height along the route", unit: { x: "m", y: "m" }, points: profile, colour: colours.route, spans });
  }

  addKey(hasRoute) {
    const { ground, colours, cliffs, steep = [], easy_slope, max_slope } = this.film;
    const steepEntry = (way) => steep.some((part) => part.way === way) && [keyStroke("steep", colours[way]), `${way} over ${percent(easy_slope)}`];
    const panel = addPanel("Key", heightKey(ground), keyList([
      [keySymbol(...SHAPES.crew()), "start"], [keySymbol(...SHAPES.goal()), "goal"],
      hasRoute && [keySymbol(...crewShape()), "crew"], hasRoute && [keyStroke("route", colours.route), "route"],
      steepEntry("climb"), steepEntry("descent"), ...groundEntries(ground, "closed"),
    ]));
    if (!cliffs) return;
    const picture = this.map.sheet.appendChild(element("img", { src: cliffs, alt: "", className: "cliffs" }));
    const label = checkbox(`too steep to cross: over ${percent(max_slope)}`, true, (isOn) => (picture.hidden = !isOn));
    label.firstChild.after(swatch(`${colours.cliff}99`));
    panel.append(label);
  }

  listSteepParts() {
    const { steep, steps, easy_slope } = this.film;
    if (!steep.length) return addPanel("Steep parts", `No step is steeper than ${percent(easy_slope)}.`);
    const listed = new Set([...steep].sort((one, two) => two.slope - one.slope).slice(0, MOST_STEEP_PARTS_LISTED));
    const rows = steep.filter((part) => listed.has(part)).map(({ way, slope, metres: [from, to], steps: [first] }) =>
      [steps.findIndex((step) => step >= first), `at ${figure(from, 0)} m`, `${way} for ${figure(to - from, 0)} m, up to ${percent(slope)}`]);
    addPanel(listed.size < steep.length ? `The ${listed.size} steepest of ${figure(steep.length)} steep parts` : "Steep parts", jumpList("steep-parts", rows));
  }

  show(frame) {
    if (!this.crew) return;
    const cell = this.film.cells[this.film.steps[frame]];
    this.map.move(this.crew, cell);
    this.map.view.reveal(...this.map.centre(cell));
    this.chart.show(frame);
  }
}
