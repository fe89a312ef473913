"use strict";
// The search tree so far, with the start at the top. A click on an expanded node goes to its step.

const MOST_NODES_WITH_LEAVES = 4000;

class SearchTree {
  constructor(container, goTo) {
    this.svg = svgElement("svg", { "aria-hidden": "true" });
    container.classList.add("tree");
    container.append(this.svg);
    this.view = new Zoom(this.svg, { mostFactor: 500, onChange: () => this.moment && this.paint() });
    new ResizeObserver(() => this.moment && this.show(this.moment)).observe(container);
    this.svg.onclick = (event) => {
      const [x, y] = pointIn(this.svg, event);
      const away = (node) => this.view.factor * Math.hypot(this.x(node) - x, this.y(node) - y);
      const near = this.moment.groups.expanded.filter((node) => away(node) < 20);
      if (near.length) goTo(near.reduce((best, node) => (away(node) < away(best) ? node : best)).takenOn);
    };
  }

  show(moment) {
    this.moment = moment;
    this.hasLeaves = moment.nodes.length <= MOST_NODES_WITH_LEAVES;
    this.nodes = this.hasLeaves ? moment.nodes : moment.nodes.filter((node) => node.takenOn <= moment.step);
    const { width, height } = this.svg.getBoundingClientRect(), size = [width || 100, height || 100];
    this.room = this.layOut(this.nodes, moment.nodes.length, ...size);
    this.view.fit([0, 0, ...size]);
  }

  // Dots and names keep their size on the screen, so zooming makes room for them.
  paint() {
    const { moment, nodes } = this, { factor, visible: [left, top, width, height] } = this.view;
    const { expanded, open, replaced } = this.hasLeaves ? moment.groups : { ...moment.groups, open: [], replaced: [] };
    const room = this.room * factor, size = clamped(0.8 * room, 2, 12);
    const at = (node) => `${this.x(node).toFixed(3)} ${this.y(node).toFixed(3)}`;
    const stroke = (name, pixels, some, piece) => svgElement("path", { class: name, "stroke-width": pixels / factor, d: some.map(piece).join("") });
    const edge = (node) => (node.parent === null ? "" : `M${at(moment.nodes[node.parent])}L${at(node)}`), dot = (node) => `M${at(node)}h0`;
    const isInSight = (node) => Math.abs(this.x(node) - left - width / 2) < width && Math.abs(this.y(node) - top - height / 2) < height;
    const label = (node) => svgElement("text", { x: 9, y: 4, "font-size": 11, transform: `translate(${at(node)}) scale(${1 / factor})` }, `#${node.id}`);
    this.svg.replaceChildren(
      stroke("edges", 1, nodes, edge), stroke("replaced", size, replaced, dot),
      stroke("open", size, open, dot), stroke("hollow", size > 5 ? size - 4 : 0, open, dot), stroke("expanded", size, expanded, dot),
      stroke("current", 3, moment.path, edge), stroke("current", Math.max(size, 8), moment.path.slice(-1), dot),
      ...(room > 42 ? nodes.filter(isInSight).map(label) : []));
  }

  // Each leaf gets a column, and a node stands over the middle of its leaves. Parents come before their children.
  layOut(nodes, count, width, height) {
    const leaves = new Uint32Array(count), first = new Uint32Array(count), given = new Uint32Array(count);
    let depth = 1;
    for (const node of [...nodes].reverse()) {
      leaves[node.id] ||= 1;
      if (node.parent !== null) leaves[node.parent] += leaves[node.id];
      depth = Math.max(depth, node.depth);
    }
    for (const { id, parent } of nodes.slice(1)) {
      first[id] = first[parent] + given[parent];
      given[parent] += leaves[id];
    }
    const column = (width - 40) / (leaves[0] || 1), row = Math.min(70, (height - 20) / depth);
    this.x = ({ id }) => 10 + column * (first[id] + leaves[id] / 2);
    this.y = (node) => 10 + row * node.depth;
    return Math.min(column, 3 * row);
  }
}
