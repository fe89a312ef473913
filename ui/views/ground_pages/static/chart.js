"use strict";
// A strip under the map with a point for each frame. It marks the frame on show, and a click or a drag picks another.

class FrameChart {
  // `points` and the dotted `compared` are [x, y] by frame. `spans` are [from x, to x, colour], filled under the line.
  constructor(container, { title, unit, points, colour, compared = [], spans = [] }) {
    const ys = [...points, ...compared].map(([, y]) => y), low = Math.min(...ys), high = Math.max(...ys);
    const end = points.at(-1)[0] || 1;
    this.places = points.map(([x]) => x / end);
    const line = (all) => all.map(([x, y], at) => `${at ? "L" : "M"}${x / end} ${high > low ? (high - y) / (high - low) : 0.5}`).join("");
    const floor = `${line(points)}V1.1H0z`, path = (className, d, more) => svgElement("path", { class: className, d, ...more });
    const bands = [...new Set(spans.map(([, , fill]) => fill))].map((fill) =>
      path("span", spans.filter((span) => span[2] === fill).map(([from, to]) => `M${from / end} 0H${to / end}V1.1H${from / end}z`).join(""), { fill, "clip-path": "url(#under-line)" }));
    this.cursor = path("cursor", "");
    this.svg = svgElement("svg", { viewBox: "0 -0.05 1 1.15", preserveAspectRatio: "none", role: "img", "aria-label": title },
      svgElement("clipPath", { id: "under-line" }, path("", floor)), path("floor", floor), ...bands,
      path("compared", line(compared)), path("curve", line(points), { stroke: colour }), this.cursor);
    this.svg.onpointerdown = this.svg.onpointermove = (event) => event.buttons === 1 && this.pick(event);
    const labels = (className, ...words) => element("div", { className }, ...words.map((text) => element("span", {}, text)));
    const amounts = [high, low].map((value) => `${figure(value, high - low < 20 ? 2 : 0)} ${unit.y}`);
    container.append(element("div", { className: "frame-chart" },
      labels("y-labels", ...amounts), this.svg, labels("x-labels", "0", title, `${figure(points.at(-1)[0], end < 1000 ? 1 : 0)} ${unit.x}`)));
  }

  pick({ clientX }) {
    const { left, width } = this.svg.getBoundingClientRect();
    const gaps = this.places.map((place) => Math.abs(place - (clientX - left) / width));
    player.stepTo(gaps.indexOf(Math.min(...gaps)));
  }

  show(frame) {
    this.cursor.setAttribute("d", `M${this.places[frame]} -0.05V1.1`);
  }
}
