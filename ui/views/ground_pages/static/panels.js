"use strict";
// The side panels' parts: keys, switches, and lists that jump to a frame.

function addPanel(title, ...children) {
  const panel = element("div", { className: "film-note" }, element("h2", {}, title), ...children);
  return document.getElementById("ground-panels").appendChild(panel);
}

function swatch(background) {
  const made = element("span", { className: "symbol swatch" });
  made.style.background = background;
  return made;
}

const keySymbol = (...shapes) => svgElement("svg", { class: "symbol on-ground", viewBox: "-60 -60 120 120", "aria-hidden": "true" }, ...shapes);
const keyStroke = (className, stroke) => keySymbol(svgElement("path", { class: `stroke ${className}`, stroke, d: "M-55 0H55" }));

// Each entry is [symbol, words], or false to leave it out.
const keyList = (entries) => element("ul", { className: "film-legend" }, ...entries.filter(Boolean).map((entry) => element("li", {}, ...entry)));

function colourScale(title, background, labels) {
  return element("div", { className: "colour-scale" }, title, swatch(background), element("div", {}, ...labels.map((text) => element("span", {}, text))));
}

function heightKey({ heights, tints }) {
  if (!heights) return element("p", { className: "colour-scale" }, "The ground is flat.");
  const [low, high] = heights, labels = [low, (low + high) / 2, high].map((metres) => figure(metres, high - low < 20 ? 1 : 0));
  return colourScale("Height, m", `linear-gradient(to right, ${tints})`, labels);
}

function groundEntries({ closed, has_unknown }, closedWords) {
  return [
    closed && [swatch(`repeating-linear-gradient(135deg, ${closed[0]} 0 4px, ${closed[1]} 4px 6px)`), closedWords],
    has_unknown && [swatch("radial-gradient(#999 30%, white 35%) 0 0 / 5px 5px"), "no data"],
  ];
}

function checkbox(words, checked, onChange) {
  const box = element("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  onChange(checked);
  return element("label", { className: "ground-switch" }, box, words);
}

// Each row is [frame, the words on its button, the words beside it]. With no frame there is nowhere to go.
function jumpList(className, rows) {
  const items = rows.map(([frame, label, words]) =>
    element("li", {}, element("button", { type: "button", disabled: frame === null, onclick: () => player.stepTo(frame) }, label), element("span", {}, words)));
  return element("ul", { className: `jumps few-rows ${className}` }, ...items);
}

function quickenIfLong(film) {
  if (film.captions.length > 60) player.speed.value = film.captions.length > 600 ? 50 : 10;
}
