"use strict";
// What every page builds with. Text goes in as text, never as markup.

function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function svgElement(name, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

const clamped = (value, least, most) => Math.max(least, Math.min(value, most));
const isOnShow = (node) => node.getClientRects().length > 0;
const figure = (value, places = 2) => value.toLocaleString("en", { maximumFractionDigits: places });

// Where a pointer is, as [x, y] in an SVG element's own units.
function pointIn(node, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(node.getScreenCTM().inverse());
  return [x, y];
}

// Whether a key press is left for the page's shortcuts: nothing has taken it, and nobody is typing.
function isShortcut(event, evenInField = false) {
  const fields = "textarea, select, [contenteditable], input:not([type=range], [type=radio], [type=checkbox])";
  return !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || (!evenInField && event.target.matches?.(fields)));
}

// Trucks count from 1. Colours and dashes repeat at different lengths, so 40 trucks' paths all differ.
const truckColour = (number) => `var(--truck-${1 + ((number - 1) % 8)})`;
const truckDashes = (number) => [[], [3, 2], [0, 2], [4, 2, 0, 2], [7, 3]][(number - 1) % 5];
