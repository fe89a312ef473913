"use strict";
// What stands on a cell, drawn 100 units wide about its middle. Every shape differs in outline as well as colour.

// Through the style, where the theme's variables are allowed.
function paintedShape(name, attributes, style, ...children) {
  const made = svgElement(name, attributes, ...children);
  Object.assign(made.style, style);
  return made;
}

const SHAPES = (() => {
  const path = (d, fill, more) => paintedShape("path", { d }, { fill, ...more });
  const disc = (cx, cy, r, fill, more) => paintedShape("circle", { cx, cy, r }, { fill, ...more });
  const letters = (x, y, size, text) => svgElement("text", { class: "label", x, y, "font-size": size }, text);
  const halo = { stroke: "var(--card)", strokeWidth: 3 };
  return {
    truck: (label) => [
      path("M-44 24V0l12-20h18v-14h60v58z", truckColour(Number(label) || 1), halo),
      path("M-37 0l8-14h11V0z", "var(--chosen)"),
      ...[-24, 26].map((x) => disc(x, 29, 10, "var(--ink)", halo)),
      letters(15, -7, label.length > 1 ? 42 : 50, label),
    ],
    person: (label) => [
      disc(0, -27, 14, "var(--green)"),
      path("M-29 40V14a24 24 0 0 1 24-24h10a24 24 0 0 1 24 24v26z", "var(--green)"),
      letters(0, 17, [42, 42, 38, 27][label.length], label),
    ],
    fire: () => [
      path("M-50-50h100v100h-100z", "var(--burning)"),
      path("M2-42C8-20 30-12 30 12a30 28 0 0 1-60 0c0-12 6-20 12-26 1 8 4 11 7 13-2-16 3-30 13-41z", "var(--fire)"),
      path("M0 2c6 9 14 12 14 22a14 13 0 0 1-28 0c0-9 9-12 14-22z", "#ffd166"),
    ],
    wall: () => [path("M-50-50h100v100h-100z", "var(--wall)")],
    ccv: () => [path("M0-46L46 0 0 46-46 0z", "var(--purple)"), letters(0, 0, 40, "C")],
    // These two stand on a picture of the ground, which is the same in both themes.
    crew: () => [disc(0, 0, 36, "white", { stroke: "#1c2430", strokeWidth: 12 })],
    goal: () => [path("M0-56l14 38 40 1-32 24 12 39L0 23l-34 23 12-39-32-24 40-1z", "#005f9e", { stroke: "white", strokeWidth: 6 })],
  };
})();

const squares = (cells) => cells.map(([row, column]) => `M${100 * column} ${100 * row}h100v100h-100z`).join("");
const leftBehindCross = () => svgElement("path", { class: "cross", d: "M18-34l28 28m0-28l-28 28" });

// The outer group glides from cell to cell, and the inner one grows when cells are small.
function actorElement({ shape, label, note, seats, is_left_behind }) {
  const figure = svgElement("g", { class: "figure" }, ...SHAPES[shape](label));
  if (is_left_behind) figure.append(svgElement("g", { class: "left-behind" }, leftBehindCross()));
  if (note || seats) figure.append(svgElement("text", { class: "note", y: -40, dy: "-0.3em" }, note));
  return svgElement("g", { class: `actor ${shape}` }, figure);
}
