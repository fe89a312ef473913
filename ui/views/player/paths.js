"use strict";
// Each truck's path: faint where it has yet to go, and bold where it has been. Its number marks its start.

function truckLine(number, attributes) {
  const dashes = truckDashes(number).map((length) => 3 * length).join(" ");
  return paintedShape("polyline", attributes, { stroke: truckColour(number), strokeDasharray: dashes });
}

class TruckPaths {
  constructor(stage) {
    const trucks = stage.film.has_paths ? stage.film.actors.filter(({ shape }) => shape === "truck") : [];
    this.paths = trucks.map((truck, at) => {
      const { cells, leaves_by, label } = truck, number = Number(label);
      const way = [...cells, cells.at(-1).map((value, axis) => value + 0.8 * leaves_by[axis])];
      // Each truck has a lane, and drifts across it, so that a way there and back shows twice.
      const points = way.map((cell, step) => stage.centre(cell).map((value, axis) => (value + (axis ? -60 : 60) * ((at + step / way.length) / trucks.length - 0.5)).toFixed(1)));
      const driven = truckLine(number, { class: "driven" });
      const start = svgElement("g", { class: "start" }, paintedShape("circle", { r: 7 }, { stroke: truckColour(number) }), svgElement("text", {}, label));
      const root = svgElement("g", { class: "truck-path" },
        truckLine(number, { class: "ahead", points: points.join(" ") }), driven, svgElement("g", { transform: `translate(${points[0]})` }, start));
      return { truck, points, driven, root };
    });
    this.layer = svgElement("g", {}, ...this.paths.map(({ root }) => root));
  }

  show(frame) {
    for (const { points, driven } of this.paths) driven.setAttribute("points", points.slice(0, frame + 1).join(" "));
  }

  single(chosen) {
    for (const { truck, root } of this.paths) root.classList.toggle("muted", chosen !== null && truck !== chosen);
  }
}
