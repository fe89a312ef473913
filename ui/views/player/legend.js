"use strict";
// The key to a film's map. It names only what the film shows.

function filmLegend(film) {
  const actors = film.actors ?? [], has = (shape) => actors.some((actor) => actor.shape === shape);
  const square = (name) => svgElement("rect", { class: name, x: -44, y: -44, width: 88, height: 88 });
  const bar = () => svgElement("path", { d: "M0-50v100" });
  const hasZone = (shape) => film.zones?.some((zone) => zone.shape === shape);
  const entries = [
    [has("person"), "person", () => SHAPES.person("")],
    [actors.some((actor) => actor.is_left_behind), "left behind", () => [...SHAPES.person(""), leftBehindCross()]],
    [film.fires?.length || film.later_fires?.length, "fire", SHAPES.fire],
    [film.later_fires?.length, "burns from the turn shown", () => [square("threatened"), square("cell")]],
    [film.walls?.length, "wall", SHAPES.wall],
    [film.exits?.length, "exit", () => [svgElement("g", { class: "exit" }, bar())]],
    [hasZone("closed"), "closed on the turns shown", () => [svgElement("g", { transform: "translate(-50 -50)" }, FilmZones.hatch())]],
    [hasZone("limited"), "at most so many trucks", () => [svgElement("g", { class: "zone limited" }, square("inside"), square("outline"))]],
    [film.orders?.length, "first, then", () => [FilmZones.arrow([-50, 0], [50, 0], 0)]],
    [film.faults?.length, "the cause", () => [square("mark fault")]],
    [has("ccv"), "CCV", SHAPES.ccv],
    [film.conflicts?.length, "in conflict", () => [svgElement("path", { class: "conflict", d: "M-50 50L50-50" }), svgElement("g", { class: "conflicted" }, ...SHAPES.ccv())]],
    [film.outlines_moves, "has just moved", () => [square("mark moved")]],
  ];
  const items = entries.filter(([isShown]) => isShown).map(([, words, shapes]) =>
    element("li", {}, svgElement("svg", { class: "symbol", viewBox: "-50 -50 100 100", "aria-hidden": "true" }, ...shapes()), words));
  if (actors.some((actor) => actor.note)) items.push(element("li", {}, element("b", {}, "×3 by 12"), "priority 3, deadline 12"));
  if (actors.some((actor) => actor.seats)) items.push(element("li", {}, element("b", {}, "1/2"), "1 on board, 2 seats"));
  return items.length ? element("ul", { className: "film-legend" }, ...items) : null;
}
